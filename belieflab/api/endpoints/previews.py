"""A subject's steps, for a researcher. Nothing is stored."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.urls import path
from rest_framework.serializers import ValidationError

from beliefcore.errors import InputError
from beliefcore.files.workbook_writing import CONTENT_TYPE
from belieflab.api import step_refusals
from belieflab.api.base import Endpoint, operation
from belieflab.api.endpoints.steps import file_of, table_of
from belieflab.api.endpoints.studies import STUDY
from belieflab.api.shapes import Input, whole
from belieflab.api.step_content import content_of, record_forms
from belieflab.api.step_shapes import Records, Step, StepAnswer, attachment
from elicitation.path import step_count
from elicitation.previews import COMPLETION_CODE, Preview
from elicitation.steps.training import Training
from studies.models import Role
from studies.selectors import design_of


class Place(Input):
    step = whole(0, default=0, help_text="How many steps to pass over.")


def _shown(preview: Preview, step: int) -> dict[str, Any]:
    design, shown = preview.design, preview.step_at(step)
    if step > (steps := step_count(design)):
        raise InputError(f"The steps end at {steps}.")
    return {
        "subject": "preview",
        "step": step,
        "steps": steps,
        "version": design.version,
        "content": content_of(design, shown),
        "record_forms": record_forms(preview.workbench if isinstance(shown, Training) else None),
        "corrections": [],
        "completion_code": None if shown else COMPLETION_CODE,
    }


class PreviewEndpoint(Endpoint):
    def look_up(self) -> None:
        self.preview = Preview(design_of(self.study), self.kwargs["seed"])


class PreviewStep(PreviewEndpoint):
    @operation("Preview a step", Role.VIEWER, takes=Place, gives=Step)
    def get(self, step: int) -> Any:
        """The seed is any whole number. It fixes the shuffles as it does on the preview's pages. No step waits."""
        return _shown(self.preview, step)

    @operation("Try an answer in a preview", Role.VIEWER, takes=StepAnswer, gives=Step)
    def post(self, step: int, values: dict[str, Any], file: UploadedFile | None = None, **_: int) -> Any:
        """It is checked as a subject's is, and not stored. The reply is the next step."""
        if not (answered := self.preview.step_at(step)):
            raise ValidationError({"step": f"The steps to answer are 0 to {step_count(self.preview.design) - 1}."})
        try:
            answered.read(values | (attachment(answered, file) if file else {}))
        except InputError as error:
            raise step_refusals.for_step(error, answered, values) from None
        return _shown(self.preview, step + 1)


class RecordTable(PreviewEndpoint):
    @operation("Preview the records", Role.VIEWER, gives=Records)
    def get(self) -> Any:
        return table_of(self.preview.workbench)


class RecordFile(PreviewEndpoint):
    @operation("Download a preview’s records as csv or xlsx", Role.VIEWER, files=("text/csv", CONTENT_TYPE))
    def get(self) -> HttpResponse:
        return file_of(self.preview.workbench, self.kwargs["ending"])


_STEP = f"{STUDY}/previews/<int:seed>/step"
urlpatterns = [
    path(_STEP, PreviewStep.as_view()),
    path(f"{_STEP}/records.json", RecordTable.as_view()),
    path(f"{_STEP}/records.<slug:ending>", RecordFile.as_view()),
]
