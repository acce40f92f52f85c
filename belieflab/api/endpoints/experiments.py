"""The laboratory's simulations."""

import json
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from beliefcore.errors import InputError
from beliefcore.lab import EXPERIMENTS, Experiment, Power, Report
from belieflab.api.base import Endpoint, download, operation
from belieflab.api.endpoints.networks import Posed
from belieflab.api.endpoints.results import IMAGES
from belieflab.api.shapes import Computed, DocumentField, Input, Stored, whole
from results.lab import runs
from results.lab.inputs import design_for_power, document_for_questioning, has_outgrown, source_of
from results.lab.models import Run, State
from results.lab.selectors import networks_of, runs_of
from results.lab.views import results
from studies.access import membership_for
from studies.models import Role

# Settings that are copied from something stored, which has passed its own limits, by the field that names it.
_STORED = {"source": "network", "knowledge_base": "knowledge_base", "design": "study"}


def _settings_schema(kind: type[Experiment]) -> dict[str, Any]:
    settings = {name: each for name, each in kind.model_json_schema()["properties"].items() if name not in _STORED}
    return {"title": kind.name, "description": kind.question, "type": "object", "properties": settings}


@extend_schema_field({"anyOf": [_settings_schema(kind) for kind in EXPERIMENTS.values()]})
class Settings(serializers.DictField):
    def to_internal_value(self, data: Any) -> Any:
        settings = super().to_internal_value(data)
        if stored := next((name for name in _STORED if name in settings), None):
            raise serializers.ValidationError(f"Leave out {stored}, and name a {_STORED[stored]} beside the settings.")
        return settings


class OnNetwork(Posed):
    id = whole()


class NewExperiment(Input):
    kind = serializers.ChoiceField(list(EXPERIMENTS))
    settings = Settings(default=dict, help_text="What is left out takes its default.")
    network = OnNetwork(required=False, help_text="To run on, in place of generated problems.")
    knowledge_base = whole(required=False, help_text="For questioning.")
    study = whole(required=False, help_text="For power. Its languages and alpha come from the settings.")


def _settings_of(run: Run) -> dict[str, Any]:
    return {name: value for name, value in json.loads(run.settings_json).items() if name not in _STORED}


def _is_outdated(run: Run) -> bool:
    """Someone who has left the study's team learns nothing more of it."""
    study = run.study
    return bool(study and study.memberships.filter(user=run.owner_id).exists() and has_outgrown(study, run))


class ExperimentSerializer(Stored):
    pieces_done = Computed(
        serializers.IntegerField(), lambda run: run.piece_count if run.state == State.DONE else run.pieces_done
    )

    class Meta:
        model = Run
        fields = read_only_fields = [
            *("id", "kind", "subject", "study", "created_at"),
            *("state", "pieces_done", "piece_count", "error", "finding"),
        ]


class ExperimentWithReport(ExperimentSerializer):
    settings = Computed(Settings(), _settings_of)
    report = Computed(
        DocumentField(Report), lambda run: run.report if run.state == State.DONE else None, allow_null=True
    )
    is_outdated = Computed(
        serializers.BooleanField(), _is_outdated, help_text="For power: the study has changed since."
    )

    class Meta(ExperimentSerializer.Meta):
        fields = read_only_fields = [*ExperimentSerializer.Meta.fields, "settings", "report", "is_outdated"]


class Experiments(Endpoint):
    @operation("List your experiments", lists=ExperimentSerializer)
    def get(self) -> Any:
        return runs_of(self.user).order_by("pk")

    @operation("Start an experiment", takes=NewExperiment, gives=ExperimentWithReport, status=202)
    def post(self, kind: str, settings: dict[str, Any], **on: Any) -> Run:
        """Its subjects are simulated. The same settings and seed give the same result."""
        experiment, subject, study = EXPERIMENTS[kind], "generated problems", None
        allowed = [field for name, field in _STORED.items() if name in experiment.model_fields]
        if len(on) > 1 or not on.keys() <= set(allowed) or (experiment is Power and not on):
            raise InputError(f"The {kind} experiment runs on one {' or '.join(allowed)}.")
        if posed := on.get("network"):
            network = get_object_or_404(networks_of(self.user), pk=posed.pop("id"))
            settings["source"], subject = source_of(network, **posed), f"{network.title}, for {posed['hypothesis']}"
        elif "knowledge_base" in on:
            chosen = get_object_or_404(self.user.knowledge_bases, pk=on["knowledge_base"])
            settings["knowledge_base"], subject = document_for_questioning(chosen), chosen.title
        elif "study" in on:
            study = membership_for(self.user, on["study"], Role.VIEWER).study
            settings["design"], subject = design_for_power(study), study.title
        run = runs.start_run(self.user, experiment.from_data(settings), subject=subject, study=study)
        return runs_of(self.user).get(pk=run.pk)


class ExperimentEndpoint(Endpoint):
    @property
    def run(self) -> Run:
        return get_object_or_404(runs_of(self.user), pk=self.kwargs["experiment_id"])


class OneExperiment(ExperimentEndpoint):
    @operation("Read an experiment’s progress and report", gives=ExperimentWithReport)
    def get(self) -> Run:
        return self.run

    @operation("Delete an experiment", status=204)
    def delete(self) -> None:
        runs.delete_run(self.run)


class Cancel(ExperimentEndpoint):
    @operation("Cancel an experiment", gives=ExperimentSerializer)
    def post(self) -> Run:
        runs.cancel_run(self.run)
        return self.run


_ONE = "experiments/<int:experiment_id>"
urlpatterns = [
    path("experiments", Experiments.as_view()),
    path(_ONE, OneExperiment.as_view()),
    path(f"{_ONE}/cancel", Cancel.as_view()),
    path(f"{_ONE}/table.csv", download("Download an experiment’s table", None, results.table, "text/csv")),
    path(
        f"{_ONE}/figures/<int:chart>.<slug:format>",
        download("Download an experiment’s figure", None, results.figure, *IMAGES),
    ),
]
