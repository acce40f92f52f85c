"""What was found. All of it is worked out by jobs, moments after a subject finishes."""

from typing import Any

from django.urls import path
from rest_framework import serializers

from belieflab.api.absences import found, not_among
from belieflab.api.base import Endpoint, download, operation
from belieflab.api.endpoints.studies import STUDY
from belieflab.api.endpoints.subjects import COHORT, SUBJECT
from belieflab.api.shapes import Cell, Computed, Input, Output, texts, whole
from elicitation.models import Cohort
from elicitation.selectors import stage_counts
from results import exclusions, selectors
from results.figures import CONTENT_TYPES
from results.findings import findings_of
from results.models import Figure, Rerun
from results.views import figures, subjects
from studies.models import Role
from studies.selectors import design_of


class Table(Output):
    name = serializers.CharField()
    title = serializers.CharField()
    rows = Computed(serializers.ListField(child=serializers.DictField(child=Cell())), lambda table: table.records())
    note = serializers.CharField()


class CohortSerializer(Output):
    kind = serializers.CharField(help_text=f"{', '.join(Cohort.Kind.values)}. Kinds are never analysed together.")
    stages = Computed(
        serializers.DictField(child=serializers.IntegerField()),
        lambda cohort: dict(stage_counts(design_of(cohort.study), cohort)),
        help_text="How many subjects are at each.",
    )
    erased = serializers.IntegerField()


class Results(Output):
    cohort = CohortSerializer()
    scored = serializers.IntegerField(default=0)
    included = serializers.IntegerField(default=0)
    findings = texts(default=list, help_text="The planned comparisons, in words.")
    medians = serializers.DictField(child=serializers.FloatField(allow_null=True), default=dict)
    tests = Table(allow_null=True)
    is_up_to_date = serializers.BooleanField(
        help_text="The further analyses and figures have caught up with the tests."
    )


class Section(Output):
    name = serializers.CharField()
    title = serializers.CharField()
    is_exploratory = serializers.BooleanField()
    sentences = texts()
    method = serializers.CharField()
    tables = Table(many=True)


class FigureSerializer(Output):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()


class RerunSerializer(Input):
    id = serializers.IntegerField(read_only=True)
    numbers = serializers.ListField(child=whole(), help_text="Of the subjects to leave out.")


class Cohorts(Endpoint):
    @operation("List cohorts", Role.VIEWER, lists=CohortSerializer)
    def get(self) -> Any:
        """A cohort exists from its first subject on."""
        return self.study.cohorts.order_by("pk")


class CohortResults(Endpoint):
    @operation("Read the findings and tests", Role.VIEWER, gives=Results)
    def get(self) -> Any:
        analysis = selectors.analysis_of(self.cohort)
        found = {"cohort": self.cohort, "is_up_to_date": selectors.is_up_to_date(self.cohort, analysis)}
        if not analysis:
            return found
        findings = findings_of(analysis, design_of(self.study).protocol)
        return found | {
            "scored": analysis.scored,
            "included": analysis.included,
            "findings": [finding.statement for finding in findings if finding.is_planned],
            "medians": analysis.medians,
            "tests": selectors.table_2_of(self.cohort, analysis),
        }


class Analyses(Endpoint):
    @operation("List the further analyses", Role.VIEWER, lists=Section)
    def get(self) -> Any:
        return selectors.stored_sections(self.cohort)


class Figures(Endpoint):
    @operation("List figures", Role.VIEWER, lists=FigureSerializer)
    def get(self) -> Any:
        return Figure.objects.of(self.cohort).defer("svg", "chart").order_by("section", "position")


class Reruns(Endpoint):
    @operation("List reruns", Role.VIEWER, lists=RerunSerializer)
    def get(self) -> Any:
        return self.cohort.reruns.order_by("pk")

    @operation("Rerun the tests without some subjects", Role.EDITOR, takes=RerunSerializer, gives=RerunSerializer)
    def post(self, numbers: list[int]) -> Rerun:
        """The outcome is among the further analyses. The main analysis stays as it is."""
        scored = set(self.cohort.scores.values_list("subject__number", flat=True))
        if unknown := set(numbers) - scored:
            raise serializers.ValidationError({"numbers": f"No scored subject has the number {min(unknown)}."})
        return exclusions.add_rerun(self.cohort, numbers)


class OneRerun(Endpoint):
    @operation("Remove a rerun", Role.EDITOR, status=204)
    def delete(self) -> None:
        exclusions.remove_rerun(found(self.cohort.reruns.all(), "rerun", self.kwargs["rerun_id"]))


def _why_no_figure(endpoint: Endpoint) -> str:
    if endpoint.kwargs["format"] not in CONTENT_TYPES:
        return not_among("format", CONTENT_TYPES)
    if "number" in endpoint.kwargs:
        return f"{endpoint.subject.name} has no scored rankings."
    return not_among("figure", Figure.objects.of(endpoint.cohort).values_list("name", flat=True))


IMAGES = CONTENT_TYPES.values()
urlpatterns = [
    path(f"{STUDY}/cohorts", Cohorts.as_view()),
    path(COHORT, CohortResults.as_view()),
    path(f"{COHORT}/analyses", Analyses.as_view()),
    path(f"{COHORT}/figures", Figures.as_view()),
    path(
        f"{COHORT}/figures/<slug:name>.<slug:format>",
        download("Download a figure", Role.VIEWER, figures.figure, *IMAGES, why_absent=_why_no_figure),
    ),
    path(
        f"{SUBJECT}/rankings.<slug:format>",
        download(
            "Download a subject’s figure", Role.VIEWER, subjects.subject_figure, *IMAGES, why_absent=_why_no_figure
        ),
    ),
    path(f"{COHORT}/reruns", Reruns.as_view()),
    path(f"{COHORT}/reruns/<int:rerun_id>", OneRerun.as_view()),
]
