import io

from django.http import HttpRequest, HttpResponse

from beliefcore.files.workbook_writing import CONTENT_TYPE, write_workbook
from beliefcore.files.writing import csv_chunks
from elicitation import pages
from elicitation.workbench import Workbench


def workbench_response(request: HttpRequest, workbench: Workbench, form: str) -> HttpResponse:
    """The records as a page, or as an `xlsx` or `csv` file, if the protocol allows that form."""
    if not workbench.offers(form):
        return pages.unknown_link()
    if form == "html":
        # A preview stores nothing, so it carries its step along.
        context = workbench.view(request.GET) | {"step": request.GET.get("step")}
        return pages.page(workbench.design, "elicitation/workbench.html", context)
    return records_file(workbench, form)


def records_file(workbench: Workbench, form: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="records.{form}"', "Cache-Control": "no-store"}
    if form == "csv":
        return HttpResponse(csv_chunks(*workbench.sheet()), "text/csv; charset=utf-8", headers=headers)
    write_workbook(workbook := io.BytesIO(), {"1": workbench.sheet()})
    return HttpResponse(workbook.getvalue(), CONTENT_TYPE, headers=headers)
