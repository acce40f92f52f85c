"""Answers from paper, and hand-ins."""

from functools import partial
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet
from django.urls import path
from rest_framework import serializers

from beliefcore.files.workbook_writing import CONTENT_TYPE
from belieflab.api.absences import found
from belieflab.api.base import Endpoint, download, operation
from belieflab.api.endpoints.printing import why_unprinted
from belieflab.api.endpoints.studies import STUDY
from belieflab.api.shapes import Computed, Input, Output, Stored, Upload, whole
from elicitation import hand_ins
from elicitation.models import Answer, AnswerUpload
from elicitation.paper import uploads
from elicitation.paper.questionnaire import MOST_TEMPLATE_SUBJECTS, USUAL_TEMPLATE_SUBJECTS
from elicitation.views.hand_ins import hand_in_file
from elicitation.views.paper import template
from studies.models import Role, Study
from studies.selectors import design_of


class AnswerUploadSerializer(Stored):
    class Meta:
        model = AnswerUpload
        fields = read_only_fields = ["id", "file_name", "state", "message", "problems", "first_number", "count"]


class HandIn(Output):
    id = serializers.IntegerField()
    cohort = serializers.CharField(source="subject.cohort.kind")
    subject = serializers.IntegerField(source="subject.number")
    wave = serializers.IntegerField(source="step")
    rules = serializers.CharField(source="data.rules")
    justification = serializers.CharField(source="data.justification")
    has_file = Computed(serializers.BooleanField(), lambda answer: "file" in answer.data)
    correction = serializers.CharField(source="correction.text", allow_null=True)


class Correction(Input):
    text = serializers.CharField(allow_blank=True, help_text="Empty to take it back.")


class SheetSize(Input):
    subjects = whole(1, MOST_TEMPLATE_SUBJECTS, default=USUAL_TEMPLATE_SUBJECTS)


def _hand_ins(study: Study) -> QuerySet[Answer]:
    return hand_ins.hand_ins(design_of(study)).filter(subject__cohort__in=study.cohorts.all())


class AnswerUploads(Endpoint):
    @operation("List uploads of answers", Role.VIEWER, lists=AnswerUploadSerializer)
    def get(self) -> Any:
        return self.study.answer_uploads.defer("content").order_by("pk")

    @operation("Upload answers from paper", Role.EDITOR, takes=Upload, gives=AnswerUploadSerializer, status=202)
    def post(self, file: UploadedFile) -> AnswerUpload:
        return uploads.upload_answers(self.study, file)


class OneAnswerUpload(Endpoint):
    @operation("Take an upload back", Role.EDITOR, status=204)
    def delete(self) -> None:
        """It erases the subjects that the upload added."""
        uploads.take_back(found(self.study.answer_uploads.all(), "upload", self.kwargs["upload_id"]))


class HandIns(Endpoint):
    @operation("List hand-ins", Role.VIEWER, lists=HandIn)
    def get(self) -> Any:
        return _hand_ins(self.study).select_related("subject__cohort").order_by("pk")


class HandInCorrection(Endpoint):
    def look_up(self) -> None:
        self.hand_in = found(_hand_ins(self.study), "hand-in", self.kwargs["answer_id"])

    @operation("Correct a hand-in", Role.EDITOR, takes=Correction, status=204)
    def put(self, text: str) -> None:
        hand_ins.correct(self.hand_in, text)


_HAND_IN = f"{STUDY}/hand-ins/<int:answer_id>"
urlpatterns = [
    path(
        f"{STUDY}/answers-template.xlsx",
        download(
            "Download a sheet for answers",
            Role.VIEWER,
            template,
            CONTENT_TYPE,
            takes=SheetSize,
            why_absent=why_unprinted,
        ),
    ),
    path(
        f"{STUDY}/answers-template.csv",
        download(
            "Download a sheet for answers as CSV",
            Role.VIEWER,
            partial(template, as_csv=True),
            "text/csv",
            takes=SheetSize,
            why_absent=why_unprinted,
        ),
    ),
    path(f"{STUDY}/answer-uploads", AnswerUploads.as_view()),
    path(f"{STUDY}/answer-uploads/<int:upload_id>", OneAnswerUpload.as_view()),
    path(f"{STUDY}/hand-ins", HandIns.as_view()),
    path(f"{_HAND_IN}/correction", HandInCorrection.as_view()),
    path(
        f"{_HAND_IN}/file", download("Download a hand-in’s file", Role.VIEWER, hand_in_file, "application/octet-stream")
    ),
]
