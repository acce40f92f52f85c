"""A study's subjects, as its researchers see them."""

from typing import Any

from django.urls import path
from rest_framework import serializers

from belieflab.api.base import Endpoint, operation
from belieflab.api.endpoints.studies import STUDY
from belieflab.api.shapes import Computed, Input, Output, Stored, Verbatim, texts, whole
from elicitation import enrolment, hand_ins
from elicitation.models import Answer, Subject
from elicitation.simulated import MOST_SIMULATED, request_simulation
from results import exclusions
from results.models import NO_RELIABILITY, Score
from studies.models import Role


class ScoreSerializer(Stored):
    broken_rule = serializers.CharField(
        source="ground", help_text=f"{', '.join([*Score.Rule.values, NO_RELIABILITY])}, or empty."
    )
    measures = Verbatim(
        serializers.DictField(child=serializers.FloatField(allow_null=True)), help_text="Their row of Table 1."
    )
    rankings = Verbatim(
        serializers.DictField(child=serializers.ListField(child=serializers.FloatField(allow_null=True))),
        help_text="The ranks of the profiles: gold, human, and each language's.",
    )
    contradictory = texts(help_text="The languages in which certainties were opposed.")
    incoherent = texts(help_text="The other coherence flags that they raise.")

    class Meta:
        model = Score
        fields = read_only_fields = [
            *("included", "broken_rule", "reliability", "passed_attention", "median_seconds"),
            *("measures", "rankings", "contradictory", "incoherent"),
        ]


class SubjectSerializer(Stored):
    reasoning_style = serializers.CharField()
    name = serializers.CharField(help_text="What tables and files call them.")
    exclusion = serializers.CharField(source="exclusion.reason", allow_null=True, help_text="A researcher's reason.")
    score = ScoreSerializer(allow_null=True)
    completion_code = Computed(
        serializers.CharField(),
        lambda subject: subject.completion_code if subject.has_finished else None,
        allow_null=True,
    )

    class Meta:
        model = Subject
        fields = read_only_fields = [
            *("number", "name", "stage", "step", "block_order", "reasoning_style"),
            *("joined_at", "last_saved_at", "completion_code", "exclusion", "score"),
        ]


class AnswerSerializer(Stored):
    class Meta:
        model = Answer
        fields = read_only_fields = ["step", "key", "data", "wording_version", "milliseconds", "saved_at"]


class Enrolled(Output):
    number = serializers.IntegerField()
    name = serializers.CharField()
    key = serializers.CharField(source="token", help_text="It opens this subject's steps, and nothing else.")


class Simulation(Input):
    count = whole(1, MOST_SIMULATED)


class Coding(Input):
    reasoning_style = serializers.CharField(allow_blank=True, help_text=f"{', '.join(Subject.Style.values)}, or empty.")


class Reason(Input):
    reason = serializers.CharField(help_text="The report prints it.")


class AutomatedSubjects(Endpoint):
    @operation("Enrol an automated subject", Role.EDITOR, gives=Enrolled, status=201)
    def post(self) -> Subject:
        """It is analysed in the `automated` cohort, never with people."""
        return enrolment.enrol_automated(self.study)


class SimulatedSubjects(Endpoint):
    @operation("Simulate subjects", Role.EDITOR, takes=Simulation, status=202)
    def post(self, count: int) -> None:
        """A job adds them to the `simulated` cohort."""
        request_simulation(self.study, count)


class Subjects(Endpoint):
    @operation("List subjects with their scores", Role.VIEWER, lists=SubjectSerializer)
    def get(self) -> Any:
        return self.cohort.subjects.select_related("score", "exclusion").defer("plan").order_by("number")


class OneSubject(Endpoint):
    @operation("Read a subject", Role.VIEWER, gives=SubjectSerializer)
    def get(self) -> Subject:
        return self.subject

    @operation("Code a subject’s reasoning", Role.EDITOR, takes=Coding, gives=SubjectSerializer)
    def put(self, reasoning_style: str) -> Subject:
        hand_ins.code_style(self.subject, reasoning_style)
        return self.subject

    @operation("Erase a subject", Role.EDITOR, status=204)
    def delete(self) -> None:
        """With their answers, files and place on the roster, for good."""
        enrolment.erase(self.study, self.subject.token)


class Answers(Endpoint):
    @operation("List a subject’s steps as saved", Role.VIEWER, lists=AnswerSerializer)
    def get(self) -> Any:
        """For analysis, take the table `answers`, which gives each as a belief."""
        return self.subject.answers.order_by("step")


class Exclusion(Endpoint):
    @operation("Exclude a subject", Role.EDITOR, takes=Reason, gives=SubjectSerializer)
    def put(self, reason: str) -> Subject:
        exclusions.exclude(self.subject, reason)
        return self.subject

    @operation("Take an exclusion back", Role.EDITOR, status=204)
    def delete(self) -> None:
        exclusions.readmit(self.subject)


COHORT = f"{STUDY}/cohorts/<slug:kind>"
SUBJECT = f"{COHORT}/subjects/<int:number>"
urlpatterns = [
    path(f"{STUDY}/automated-subjects", AutomatedSubjects.as_view()),
    path(f"{STUDY}/simulated-subjects", SimulatedSubjects.as_view()),
    path(f"{COHORT}/subjects", Subjects.as_view()),
    path(SUBJECT, OneSubject.as_view()),
    path(f"{SUBJECT}/answers", Answers.as_view()),
    path(f"{SUBJECT}/exclusion", Exclusion.as_view()),
]
