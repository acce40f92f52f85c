"""Drawing a subject's pages."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from beliefcore.errors import InputError
from elicitation import path
from elicitation.services import StaleStepError, UnavailableError
from elicitation.steps.base import Fields, Step
from elicitation.steps.scale import Scale
from elicitation.visits import Visit
from studies.design import Design
from studies.models import Study


def page(design: Design, template: str, context: dict[str, Any], *, status: int = 200) -> HttpResponse:
    # Drawn without the request, so that nothing of a signed-in researcher can reach a subject's page.
    return _response(render_to_string(template, {"design": design, "words": design.words, **context}), status)


def _response(content: str | bytes, status: int) -> HttpResponse:
    return HttpResponse(content, status=status, headers={"Cache-Control": "no-store", "X-Robots-Tag": "noindex"})


def step_page(
    step: Step, number: int, *, fields: Fields | None = None, status: int = 200, **context: Any
) -> HttpResponse:
    total = path.step_count(step.design)
    progress = {"number": number, "total": total, "text": step.design.say("progress", number=number + 1, total=total)}
    return page(
        step.design, step.template, step.context(fields or {}) | {"progress": progress} | context, status=status
    )


def scale_page(step: Scale, number: int, *, can_withdraw: bool) -> HttpResponse:
    """Most pages are scales, which hold nothing of one subject, so each is drawn once for all who meet it."""
    return _response(_drawn_scale(replace(step, seed=0), number, can_withdraw), 200)


@lru_cache(maxsize=2048)
def _drawn_scale(step: Scale, number: int, can_withdraw: bool) -> bytes:
    return step_page(step, number, can_withdraw=can_withdraw).content


def notice_page(design: Design, notice: str, *, status: int = 200, **context: Any) -> HttpResponse:
    return page(design, "elicitation/notice.html", {"notice": notice} | context, status=status)


def is_feedback_due(visit: Visit) -> bool:
    """Whether the closing page may show the gold ranking."""
    is_time = visit.study.state == Study.State.CLOSED or visit.design.protocol.feedback == "at_once"
    return is_time and not visit.is_guest


def status_of(refusal: InputError | None) -> int:
    return 409 if isinstance(refusal, StaleStepError | UnavailableError) else 400 if refusal else 200


def unknown_link() -> HttpResponse:
    return HttpResponse(render_to_string("elicitation/unknown_link.html"), status=404)


def fields_of(request: HttpRequest) -> Fields:
    return {**request.POST.dict(), **request.FILES.dict()}


def subject_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The secret in the address is the only credential, and no cookie carries authority, so there is no CSRF token."""
    return login_not_required(csrf_exempt(require_http_methods(["GET", "HEAD", "POST"])(view)))
