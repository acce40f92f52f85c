"""A subject's real pages, for a researcher. Nothing is stored."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.csrf import csrf_exempt

from beliefcore.errors import InputError
from elicitation import pages, path
from elicitation.models import shuffling_seed
from elicitation.previews import COMPLETION_CODE, Preview
from elicitation.steps.base import whole_number
from elicitation.steps.training import Training
from elicitation.views.workbench import workbench_response
from studies.access import ResearcherRequest, study_page
from studies.models import Role, Study
from studies.selectors import design_of


@study_page(Role.VIEWER)
def start_preview(request: ResearcherRequest, study: Study) -> HttpResponse:
    return redirect("preview", study.pk, shuffling_seed() % 100_000)


@csrf_exempt
@study_page(Role.VIEWER, least_to_post=Role.VIEWER)
def preview(request: ResearcherRequest, study: Study, seed: int) -> HttpResponse:
    try:
        shown = Preview(design := design_of(study), seed)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("design-cases", study.pk)
    fields, refusal = pages.fields_of(request), None
    number = whole_number(fields.get("step", request.GET.get("step")), 0, path.step_count(design)) or 0
    if request.method == "POST" and (answered := shown.step_at(number)):
        try:
            answered.read(fields)
            number, fields = number + 1, {}
        except InputError as refused:
            refusal = refused
    step = shown.step_at(number)
    banner = {"study": study, "number": number, "is_last": step is None, "waits": step and step.opening.waits}
    if step is None:
        context = {"preview": banner, "completion_code": COMPLETION_CODE, "promises_feedback": True}
        return pages.page(design, "elicitation/finished.html", context)
    status, has_records = pages.status_of(refusal), isinstance(step, Training)
    return pages.step_page(
        step, number, fields=fields, status=status, error=refusal, preview=banner, has_records=has_records
    )


@study_page(Role.VIEWER)
def preview_records(request: ResearcherRequest, study: Study, seed: int, form: str) -> HttpResponse:
    try:
        return workbench_response(request, Preview(design_of(study), seed).workbench, form)
    except InputError:
        return redirect("preview", study.pk, seed)
