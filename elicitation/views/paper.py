"""The questionnaire to print, and uploading the answers that come back."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from beliefcore.errors import InputError
from beliefcore.files.limits import DEFAULT_LIMITS
from elicitation import pages, path
from elicitation.models import AnswerUpload
from elicitation.paper import uploads
from elicitation.paper.questionnaire import MOST_TEMPLATE_SUBJECTS, USUAL_TEMPLATE_SUBJECTS, Questionnaire
from elicitation.steps.base import whole_number
from jobs.queue import failing_in
from studies.access import ResearcherRequest, study_page
from studies.models import Role, Study
from studies.selectors import design_of
from studies.web import csv_download, posted_file, workbook_download

PROBLEMS_SHOWN = 200


@study_page(Role.VIEWER)
def paper_page(request: ResearcherRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        uploads.upload_answers(study, posted_file(request))
        return redirect("paper", study.pk)
    design = design_of(study)
    context = {
        "study": study,
        "orders": {
            order: ", then ".join(design.elicitations[task].title.lower() for task in order.split("-"))
            for order in path.block_orders(design)
        },
        "uploads": study.answer_uploads.defer("content").order_by("-pk"),
        "problems_shown": PROBLEMS_SHOWN,
        "subjects": {"usual": USUAL_TEMPLATE_SUBJECTS, "most": MOST_TEMPLATE_SUBJECTS},
        "limits": DEFAULT_LIMITS,
        "failing_jobs": failing_in(study.topic),
    }
    return render(request, "elicitation/paper.html", context)


def _questionnaire(study: Study) -> Questionnaire:
    try:
        return Questionnaire.of(study)
    except InputError:
        raise Http404 from None


@require_safe
@study_page(Role.VIEWER)
def questionnaire(request: ResearcherRequest, study: Study, order: str) -> HttpResponse:
    printed = _questionnaire(study)
    if order not in path.block_orders(printed.design):
        raise Http404
    return pages.page(printed.design, "elicitation/questionnaire.html", printed.pages(order))


@require_safe
@study_page(Role.VIEWER)
def rulers(request: ResearcherRequest, study: Study) -> HttpResponse:
    return render(request, "elicitation/rulers.html", {"study": study, "rulers": _questionnaire(study).rulers()})


@require_safe
@study_page(Role.VIEWER)
def template(request: ResearcherRequest, study: Study, as_csv: bool = False) -> HttpResponseBase:
    subjects = whole_number(request.GET.get("subjects"), 1, MOST_TEMPLATE_SUBJECTS) or USUAL_TEMPLATE_SUBJECTS
    download = csv_download if as_csv or request.GET.get("format") == "csv" else workbook_download
    return download(study, "answers-template", *_questionnaire(study).template(subjects))


@require_safe
@study_page(Role.VIEWER)
def bad_rows(request: ResearcherRequest, study: Study, upload_id: int) -> HttpResponseBase:
    upload = get_object_or_404(study.answer_uploads, pk=upload_id, state=AnswerUpload.State.REFUSED)
    return csv_download(study, "bad-rows", ["line", "cause"], upload.problems)


@require_POST
@study_page(Role.EDITOR)
def take_back(request: ResearcherRequest, study: Study, upload_id: int) -> HttpResponse:
    uploads.take_back(upload := get_object_or_404(study.answer_uploads, pk=upload_id))
    messages.success(request, f"Took back {upload.file_name}.")
    return redirect("paper", study.pk)
