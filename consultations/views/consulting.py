"""The pages under a consultation's secret links, and under a shared knowledge base's."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.views.decorators.csrf import csrf_protect

from beliefcore.errors import InputError
from consultations import consulting
from consultations.catalogue import look_up, node_for
from consultations.forms.consulting import SettingsForm, answer_in, user_kinds
from consultations.models import Consultation, KnowledgeBase
from consultations.page import answer_words, page_of
from consultations.selectors import consultation_for, contents_of, engine_of, latest_version
from consultations.services import StaleError
from consultations.views.files import transcript_file
from elicitation.pages import subject_view
from studies.models import secret_token


def _page(request: HttpRequest, name: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    response = HttpResponse(render_to_string(f"consultations/{name}.html", context, request), status=status)
    response["X-Robots-Tag"] = "noindex"
    add_never_cache_headers(response)
    return response


def _by_link(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @subject_view
    @wraps(view)
    def found(request: HttpRequest, token: str, **arguments: str) -> HttpResponse:
        try:
            if consultation := consultation_for(token, request.user):
                frame = {
                    "consultation": consultation,
                    "title": contents_of(consultation.version).network.name,
                    "token": token,
                    "can_answer": token == consultation.token,
                    "is_owner": consultation.knowledge_base.owner_id == request.user.pk,
                }
                # The owner's session opens more than the link does, so their forms carry a token.
                guarded = csrf_protect(view) if frame["is_owner"] else view
                return guarded(request, consultation, frame, **arguments)
        except Consultation.DoesNotExist:
            pass
        return _page(request, "unknown_link", {}, 404)

    return found


@subject_view
def ask(request: HttpRequest, token: str) -> HttpResponse:
    if not (knowledge_base := KnowledgeBase.objects.filter(token=token, is_shared=True).first()):
        return _page(request, "unknown_link", {}, 404)
    refusal = None
    if request.method == "POST":
        fields = {key: request.POST.get(key, "") for key in ("user_kind", "attempt")}
        try:
            return redirect(consulting.start(knowledge_base, by_visitor=True, **fields))
        except InputError as refused:
            refusal = refused
    network = contents_of(latest_version(knowledge_base)).network
    context = {"knowledge_base": knowledge_base, "network": network, "user_kinds": user_kinds(network)}
    return _page(request, "ask", context | {"attempt": secret_token(), "error": refusal}, 400 if refusal else 200)


@_by_link
def consultation_page(request: HttpRequest, consultation: Consultation, frame: dict[str, Any]) -> HttpResponse:
    network, refusal, status = contents_of(consultation.version).network, None, 200
    settings = SettingsForm(consultation, network, request.POST if "strategy" in request.POST else None)
    # A browser posts a line break as two characters.
    posted = request.POST.get("node", "").replace("\r\n", "\n")
    if request.method == "POST":
        try:
            return _act(request, consultation, frame, posted, settings)
        except InputError as refused:
            refusal, status = refused, 409 if isinstance(refused, StaleError) else 400
            consultation.refresh_from_db()
    wanted = [posted, request.GET.get("answer")] if frame["can_answer"] and status != 409 else []
    context = page_of(consultation, wanted, request.GET)
    choices = context["asked"].question.choices if context["name"] in network.questions else {}
    context["shares"] = [(label, request.POST.get(f"share_{n}", "")) for n, label in enumerate(choices.values())]
    return _page(request, "consultation", frame | context | {"settings": settings, "error": refusal}, status)


def _act(
    request: HttpRequest, consultation: Consultation, frame: dict[str, Any], name: str, settings: SettingsForm
) -> HttpResponse:
    fields, anchor = request.POST, ""
    if not frame["can_answer"]:
        raise InputError("This link is only for reading.")
    if "delete" in fields and (frame["is_owner"] or consultation.by_visitor):
        home = consultation.knowledge_base
        consultation.delete()
        return redirect("consultations", home.pk) if frame["is_owner"] else _page(request, "deleted", {})
    if "share" in fields and frame["is_owner"]:
        consulting.share_consultation(consultation, fields["share"] == "yes")
        anchor = "#keep"
    elif "replace" in fields and frame["is_owner"]:
        consulting.replace_links(consultation)
        messages.success(request, "This consultation has new links, and the old ones no longer open.")
    elif settings.is_bound:
        if not settings.is_valid():
            raise InputError("The settings were not changed. See the note under “How questions are chosen”.")
        consulting.adjust(consultation, **settings.cleaned_data)
    elif "withdraw" in fields:
        consulting.withdraw(consultation, name, seen=fields.get("seen", ""))
    else:
        given = answer_in(fields, node_for(contents_of(consultation.version).network, name))
        consulting.answer(consultation, name, given, seen=fields.get("seen", ""))
    return redirect(consultation.get_absolute_url() + anchor)


@_by_link
def volunteer(request: HttpRequest, consultation: Consultation, frame: dict[str, Any]) -> HttpResponse:
    engine = engine_of(consultation)
    page, merits = look_up(engine.network, request.GET, tops_first=False), engine.merits()
    rows = [
        (entry, answer_words(engine, entry.name) if entry.name in engine.answers else "", merits.get(entry.name))
        for entry in page
    ]
    return _page(request, "volunteer", frame | {"page": page, "rows": rows})


@_by_link
def transcript(request: HttpRequest, consultation: Consultation, frame: dict[str, Any], ending: str) -> HttpResponse:
    return transcript_file(consultation, ending)
