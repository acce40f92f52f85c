"""The pages under a subject's personal link."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from beliefcore.errors import InputError
from elicitation import enrolment, pages, path, services
from elicitation.models import Subject
from elicitation.steps.scale import Scale
from elicitation.views.joining import roster_page
from elicitation.views.workbench import workbench_response
from elicitation.visits import Visit
from elicitation.workbench import Workbench
from studies.models import Contact
from studies.selectors import design_of

FeedbackFor = Callable[[Subject], dict[str, Any] | None]


@pages.subject_view
def personal_page(request: HttpRequest, token: str, feedback_for: FeedbackFor) -> HttpResponse:
    """A post is answered with the next page itself. That halves the round trips, and sending it again is harmless."""
    if not (visit := Visit.by_token(token)):
        return roster_page(request, token)
    subject, design, fields, refusal = visit.subject, visit.design, pages.fields_of(request), None
    if request.method == "POST":
        try:
            services.submit(subject, fields)
        except InputError as refused:
            refusal = refused
        except Subject.DoesNotExist:
            return pages.unknown_link()
    status, step = pages.status_of(refusal), visit.step()
    context: dict[str, Any] = {
        "can_withdraw": not visit.is_guest,
        "way_back": visit.way_back(),
        "corrections": visit.corrections(),
        "has_records": visit.waves_seen() > 0,
    }
    if step is None:
        return pages.page(
            design,
            "elicitation/finished.html",
            context | _closing(visit, feedback_for) | {"error": refusal},
            status=status,
        )
    try:
        services.require_open(visit.study)
    except services.UnavailableError as unavailable:
        return pages.notice_page(design, str(unavailable), status=status, can_withdraw=not visit.is_guest)
    if moment := path.opens_at(step, subject):
        context["notice"] = services.waiting_notice(design, moment)
        return pages.page(design, "elicitation/waiting.html", context, status=status)
    if isinstance(step, Scale) and not refusal:
        return pages.scale_page(step, subject.step, can_withdraw=not visit.is_guest)
    # Only an answer to this very step may be put back in its form.
    typed = fields if fields.get("step") == str(subject.step) else None
    return pages.step_page(step, subject.step, fields=typed, status=status, error=refusal, **context)


def _closing(visit: Visit, feedback_for: FeedbackFor) -> dict[str, Any]:
    shows_feedback = pages.is_feedback_due(visit)
    return {
        "completion_code": visit.subject.completion_code,
        "promises_feedback": not visit.is_guest,
        "shows_feedback": shows_feedback,
        "feedback": feedback_for(visit.subject) if shows_feedback else None,
    }


@pages.subject_view
def records(request: HttpRequest, token: str, form: str) -> HttpResponse:
    if not (visit := Visit.by_token(token)):
        return pages.unknown_link()
    if not (workbench := Workbench.open_to(visit)):
        return redirect("personal", token)
    return workbench_response(request, workbench, form)


@pages.subject_view
def withdraw(request: HttpRequest, token: str) -> HttpResponse:
    """Two posts are needed, the second with a ticked box, so that no link scanner can withdraw anyone."""
    visit = Visit.by_token(token)
    contact = Contact.objects.filter(token=token).first()
    study = visit.study if visit and not visit.is_guest else contact.study if contact else None
    if study is None:
        return pages.unknown_link()
    design = design_of(study)
    if request.POST.get("erase") == "yes":
        enrolment.erase(study, token)
        return pages.notice_page(design, design.words["withdrawn"])
    return pages.page(design, "elicitation/withdraw.html", {"is_confirming": request.method == "POST"})
