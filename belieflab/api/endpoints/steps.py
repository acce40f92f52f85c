"""Taking part as an automated subject."""

from functools import cached_property
from typing import Any, cast

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.urls import path
from rest_framework import exceptions, serializers

from beliefcore.errors import InputError
from beliefcore.files.workbook_writing import CONTENT_TYPE
from belieflab.api import step_refusals
from belieflab.api.base import Endpoint, operation
from belieflab.api.policies import SubjectKey
from belieflab.api.shapes import Input
from belieflab.api.step_content import Content, content_of, record_forms
from belieflab.api.step_shapes import Records, Step, StepAnswer, attachment
from elicitation import enrolment, services
from elicitation import path as steps
from elicitation.models import Subject
from elicitation.pages import is_feedback_due
from elicitation.views.workbench import records_file
from elicitation.visits import Visit
from elicitation.workbench import FILE_FORMS, Workbench
from results.feedback import feedback_for

_NOT_OFFERED = "The study does not offer its records in that form. A training step’s record_forms lists those it does."


class Withdrawal(Input):
    erase = serializers.ChoiceField(["yes"], help_text="Ask the subject first, since it cannot be undone.")


def _next_step(visit: Visit) -> dict[str, Any]:
    subject, design, step, moment = visit.subject, visit.design, visit.step(), None
    try:
        if step:
            services.require_open(visit.study)
            moment = steps.opens_at(step, subject)
        content = Content("waiting", [services.waiting_notice(design, moment)]) if moment else content_of(design, step)
    except services.UnavailableError as notice:
        content = Content("unavailable", [str(notice)])
    return {
        "subject": subject.name,
        "step": subject.step,
        "steps": steps.step_count(design),
        "version": design.version,
        "content": content,
        "record_forms": record_forms(Workbench.open_to(visit)),
        "corrections": [": ".join(note) for note in visit.corrections()],
        "opens_at": moment,
        "completion_code": None if step else subject.completion_code,
        "feedback": feedback_for(subject) if not step and is_feedback_due(visit) else None,
    }


def table_of(workbench: Workbench) -> dict[str, Any]:
    if not workbench.offers("json"):
        raise exceptions.NotFound(_NOT_OFFERED)
    return dict(zip(("header", "rows"), workbench.sheet(), strict=True))


def file_of(workbench: Workbench, ending: str) -> HttpResponse:
    if ending not in FILE_FORMS or not workbench.offers(ending):
        raise exceptions.NotFound(_NOT_OFFERED)
    return records_file(workbench, ending)


class SubjectEndpoint(Endpoint):
    authentication_classes = [SubjectKey]

    @cached_property
    def visit(self) -> Visit:
        return Visit(cast(Subject, self.request.auth), is_guest=False)

    @property
    def workbench(self) -> Workbench:
        if not (workbench := Workbench.open_to(self.visit)):
            raise services.UnavailableError("The records are open only during training, while the study is open.")
        return workbench


class NextStep(SubjectEndpoint):
    @operation("Read the next step", gives=Step)
    def get(self) -> Any:
        return _next_step(self.visit)

    @operation("Answer a step", takes=StepAnswer, gives=Step)
    def post(self, values: dict[str, Any], file: UploadedFile | None = None, **about: int) -> Any:
        """The reply is the next step, and comes only once the answer is stored.

        Sending the same answer again is harmless. A different one gets 409, and the first stands.
        """
        subject = self.visit.subject
        try:
            if file:
                values |= attachment(steps.step_at(self.visit.design, subject, about["step"]), file)
            services.submit(subject, values | about)
        except InputError as error:
            raise step_refusals.for_subject(error, self.visit.design, subject, about["step"], values) from None
        return _next_step(self.visit)


class RecordTable(SubjectEndpoint):
    @operation("Read the records met so far", gives=Records)
    def get(self) -> Any:
        """If the protocol has a workbench."""
        return table_of(self.workbench)


class RecordFile(SubjectEndpoint):
    @operation("Download the records as csv or xlsx", files=("text/csv", CONTENT_TYPE))
    def get(self) -> HttpResponse:
        """If the protocol allows a download."""
        return file_of(self.workbench, self.kwargs["ending"])


class Withdraw(SubjectEndpoint):
    @operation("Withdraw from the study", takes=Withdrawal, status=204)
    def post(self, erase: str) -> None:
        """The subject's answers and files are erased, and its key stops working."""
        enrolment.erase(self.visit.study, self.visit.subject.token)


urlpatterns = [
    path("step", NextStep.as_view()),
    path("step/records.json", RecordTable.as_view()),
    path("step/records.<slug:ending>", RecordFile.as_view()),
    path("step/withdrawal", Withdraw.as_view()),
]
