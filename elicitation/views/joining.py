"""The ways in: the open link, a roster's personal link, and a recruiter's link for a later sitting."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare

from beliefcore.errors import InputError
from elicitation import enrolment, pages, path
from elicitation.models import FINISHED, Subject
from elicitation.services import UnavailableError, require_open
from elicitation.step_queries import launched_study
from elicitation.steps import CONSENT, step_for
from elicitation.visits import guest_token
from studies.models import TOKEN_LENGTH, Contact, Study, secret_token
from studies.recruiters import RECRUITERS, sitting_key
from studies.selectors import design_of

RESUME_COOKIE = "resume"


def _consent_page(request: HttpRequest, study: Study, refusal: InputError | None, **context: object) -> HttpResponse:
    design, status = design_of(study), pages.status_of(refusal) if request.method == "POST" else 200
    if isinstance(refusal, UnavailableError):
        return pages.notice_page(design, str(refusal), status=status, **context)
    return pages.step_page(step_for(design, 0, CONSENT), 0, fields=None, status=status, error=refusal, **context)


@pages.subject_view
def join_page(request: HttpRequest, code: str) -> HttpResponse:
    if not (study := launched_study(code)):
        return pages.unknown_link()
    refusal = None
    try:
        if request.method == "POST":
            return _join(request, study)
        enrolment.admit(study, request.GET)
    except InputError as refused:
        refusal = refused
    return _consent_page(request, study, refusal, ticket=secret_token(), started=_unfinished_here(request, study))


def _join(request: HttpRequest, study: Study) -> HttpResponse:
    ticket = request.POST.get("ticket", "")
    if len(ticket) != TOKEN_LENGTH:
        raise InputError(design_of(study).words["unknown_step"])
    # The personal link comes from the form's ticket, so a double click or a retry makes one subject.
    token = study.token_for(f"ticket:{ticket}")
    subject = enrolment.join(study, token, request.POST, query=request.GET)
    response = HttpResponseRedirect(subject.get_absolute_url(), status=303)
    response.set_cookie(
        RESUME_COOKIE,
        token,
        max_age=timedelta(days=180),
        path=request.path,
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )
    return response


def _unfinished_here(request: HttpRequest, study: Study) -> Subject | None:
    """Who started in this browser. Not if they finished, since the next user of a lab computer would see results."""
    if not (token := request.COOKIES.get(RESUME_COOKIE, "")).isalnum():
        return None
    return Subject.objects.filter(token=token, cohort__study=study).exclude(stage=FINISHED).first()


def roster_page(request: HttpRequest, token: str) -> HttpResponse:
    """A personal link whose holder has not consented yet, and so is not a subject."""
    contact = (
        Contact.objects.select_related("study").exclude(study__state=Study.State.DRAFT).filter(token=token).first()
    )
    if contact is None:
        return pages.unknown_link()
    refusal = None
    try:
        require_open(contact.study)
        if request.method == "POST":
            enrolment.join(contact.study, token, request.POST)
            return HttpResponseRedirect(request.path, status=303)
    except InputError as refused:
        refusal = refused
    except Contact.DoesNotExist:
        return pages.unknown_link()
    return _consent_page(request, contact.study, refusal, can_withdraw=True)


@pages.subject_view
def return_page(request: HttpRequest, code: str, key: str) -> HttpResponse:
    if not (study := launched_study(code)) or not (recruiter := RECRUITERS.get(study.recruiter)):
        return pages.unknown_link()
    design = design_of(study)
    later_sittings = range(1, len(path.sitting_starts(design)) + 1)
    if not any(constant_time_compare(key, sitting_key(study, sitting)) for sitting in later_sittings):
        return pages.unknown_link()
    if (identity := recruiter.identify(request.GET)) is None:
        return pages.notice_page(design, design.say("id_missing", recruiter=recruiter.title), status=400)
    recruited = study.contacts.filter(outside_id=identity[0], recruiter_values__isnull=False)
    if not (subject := Subject.objects.filter(token__in=recruited.values("token")).first()):
        return pages.notice_page(design, design.words["id_unknown"], status=404)
    return HttpResponseRedirect(reverse("personal", args=[guest_token(subject)]))
