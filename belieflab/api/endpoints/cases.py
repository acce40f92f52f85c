"""A draft's cases."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.urls import path
from rest_framework import serializers

from beliefcore.design.profiles import MOST_RANKED
from beliefcore.errors import InputError
from belieflab.api.base import Endpoint, operation
from belieflab.api.endpoints.studies import STUDY
from belieflab.api.shapes import DocumentField, Finite, Input, Output, Upload, texts, whole
from studies import case_building
from studies.case_report import case_report
from studies.case_set import CaseSet
from studies.models import CaseSource, Role, Study
from studies.recipes import Generate, Import, Inspect
from studies.selectors import case_set_of


class Cases(Output):
    is_pending = serializers.BooleanField(help_text="A job is working on the last request.")
    error = serializers.CharField(help_text="Why the last request was refused.")
    suggestion = serializers.DictField(allow_null=True, help_text="A recipe that works, where that one did not.")
    table = serializers.DictField(allow_null=True, help_text="The uploaded table's sheets, columns and values.")
    cases = DocumentField(CaseSet, allow_null=True)


class Recipe(Input):
    one_of = ("generate", "from_table", "inspect")
    generate = DocumentField(Generate, required=False)
    from_table = DocumentField(Import, required=False)
    inspect = DocumentField(Inspect, required=False)
    sheet = serializers.CharField(required=False, max_length=200, help_text="Of an uploaded workbook.")


class Profiles(Input):
    profiles = serializers.ListField(
        child=serializers.ListField(child=whole(0)),
        max_length=MOST_RANKED,
        help_text="Each is a level's number, from 0, for every attribute.",
    )


class Constraint(Output):
    title = serializers.CharField()
    target = serializers.CharField()
    achieved = serializers.CharField()
    met = serializers.BooleanField()


class Dependence(Output):
    mean_gap = Finite()
    largest_gap = Finite()
    spearman = Finite()
    same_order = serializers.BooleanField(allow_null=True)


class ProfileSummary(Output):
    profile = serializers.ListField(source="summary.profile", child=serializers.IntegerField())
    labels = texts()
    is_ranked = serializers.BooleanField()
    h = serializers.IntegerField(source="summary.h", help_text="Its cases with the outcome of interest.")
    not_h = serializers.IntegerField(source="summary.not_h")
    observed = Finite(source="summary.observed", help_text="The share of its cases with that outcome.")
    formula = Finite(source="summary.formula", help_text="The same, if the attributes were independent given it.")
    gold_rank = Finite(source="summary.gold_rank")


class CaseReport(Output):
    cases = serializers.IntegerField()
    h = serializers.CharField(help_text="The outcome of interest.")
    h_share = Finite(help_text="In per cent.")
    distinct = serializers.IntegerField(help_text="How many profiles have cases.")
    without_cases = serializers.IntegerField()
    constraints = Constraint(many=True, help_text="Schocken and Wang's, unless the cases were imported.")
    dependence = Dependence(help_text="How far `observed` is from `formula`.")
    profiles = ProfileSummary(many=True, help_text="Those to rank, then for a draft the commonest others.")


def _cases_of(study: Study) -> dict[str, Any]:
    source = CaseSource.objects.filter(study=study).first() or CaseSource()
    progress = {"is_pending": bool(source.request), "error": source.error, "suggestion": source.suggestion}
    return progress | {"table": source.summary, "cases": case_set_of(study)}


class StudyCases(Endpoint):
    @operation("Read the cases", Role.VIEWER, gives=Cases)
    def get(self) -> Any:
        cases = _cases_of(self.study)
        # An uploaded table may hold more about people than the study uses.
        return cases if self.membership.role >= Role.EDITOR else cases | {"table": None}

    @operation("Generate or import cases", Role.EDITOR, takes=Recipe, gives=Cases, status=202)
    def post(self, sheet: str = "", **recipes: Generate | Import | Inspect) -> Any:
        """To import or inspect a table, upload it first."""
        [recipe] = recipes.values()
        has_table = CaseSource.objects.filter(study=self.study).exclude(file="").exists()
        if not (has_table or isinstance(recipe, Generate)):
            raise InputError("Upload a table first.")
        case_building.request_cases(self.study, recipe, **({"sheet": sheet} if sheet else {}))
        return _cases_of(self.study)


class Report(Endpoint):
    @operation("Read the gold ranking and the checks on the cases", Role.VIEWER, gives=CaseReport)
    def get(self) -> Any:
        if not (report := case_report(self.study)):
            raise InputError("The study has no cases yet.")
        return report


class CaseTable(Endpoint):
    @operation("Upload a table of cases", Role.EDITOR, takes=Upload, gives=Cases, status=202)
    def post(self, file: UploadedFile) -> Any:
        case_building.upload_table(self.study, file)
        return _cases_of(self.study)


class RankedProfiles(Endpoint):
    @operation("Choose the profiles to rank", Role.EDITOR, takes=Profiles, gives=Cases)
    def put(self, profiles: list[list[int]]) -> Any:
        case_building.choose_profiles(self.study, list(map(tuple, profiles)))
        return _cases_of(self.study)


urlpatterns = [
    path(f"{STUDY}/cases", StudyCases.as_view()),
    path(f"{STUDY}/cases/report", Report.as_view()),
    path(f"{STUDY}/cases/table", CaseTable.as_view()),
    path(f"{STUDY}/cases/profiles", RankedProfiles.as_view()),
]
