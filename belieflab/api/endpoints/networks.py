"""Bayesian networks."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers

from beliefcore.bayes import inference_on
from beliefcore.bayes.certainty import READINGS, Reading
from beliefcore.bayes.reading import FIGURE_1
from belieflab.api.base import Endpoint, operation
from belieflab.api.endpoints.studies import StudySerializer, as_owner
from belieflab.api.shapes import Input, Output, Stored, texts, whole
from results.lab import networks
from results.lab.derivations import request_rules
from results.lab.inputs import source_of
from results.lab.models import Derivation, Network
from results.lab.selectors import derivations_of, networks_of
from studies.models import Membership


class NetworkSerializer(Stored):
    class Meta:
        model = Network
        fields = read_only_fields = ["id", "title", "node_count", "version", "changed_at"]


class NetworkWithText(NetworkSerializer):
    class Meta(NetworkSerializer.Meta):
        fields = read_only_fields = [*NetworkSerializer.Meta.fields, "bif"]


class NewNetwork(Input):
    one_of = ("bif", "file", "example")
    bif = serializers.CharField(required=False, trim_whitespace=False)
    file = serializers.FileField(required=False)
    example = serializers.ChoiceField(["figure-1"], required=False, help_text="Schocken and Wang's.")


class ChangedNetwork(Input):
    bif = serializers.CharField(trim_whitespace=False)
    seen = whole(help_text="The version that this replaces. If a later one was saved meanwhile, the reply is 409.")
    title = serializers.CharField(required=False)


class Query(Input):
    evidence = serializers.DictField(
        child=serializers.CharField(), default=dict, help_text="A state for each known node."
    )
    nodes = texts(default=list, help_text="Those to ask about. Without any, all of them.")


class Posteriors(Output):
    posteriors = serializers.DictField(child=serializers.DictField(child=serializers.FloatField()))


class Posed(Input):
    hypothesis = serializers.CharField(help_text="NODE=STATE")
    findings = texts(default=list, help_text="The nodes that can be observed. Without any, the usual ones.")


class NewRules(Posed):
    is_layered = serializers.BooleanField(default=False)
    reading = serializers.ChoiceField(READINGS, default=READINGS[0], help_text="Of a certainty factor.")


class DerivationSerializer(Stored):
    class Meta:
        model = Derivation
        fields = read_only_fields = ["id", "title", "is_layered", "reading", "state", "error", "sb", "cf"]


class StudyFromNetwork(Posed):
    cases = whole(networks.CASES[0], networks.CASES[-1])
    balanced = serializers.BooleanField(default=True)


class Networks(Endpoint):
    @operation("List your networks", lists=NetworkSerializer)
    def get(self) -> Any:
        return networks_of(self.user).defer("bif").order_by("pk")

    @operation("Add a network in BIF", takes=NewNetwork, gives=NetworkSerializer, status=201)
    def post(self, bif: str = "", file: UploadedFile | None = None, example: str = "") -> Network:
        if file:
            return networks.upload_network(self.user, file)
        text = FIGURE_1.read_text(encoding="utf-8") if example else bif
        return networks.create_network(self.user, text, source="The network")


class NetworkEndpoint(Endpoint):
    def look_up(self) -> None:
        self.network = get_object_or_404(networks_of(self.user), pk=self.kwargs["network_id"])


class OneNetwork(NetworkEndpoint):
    @operation("Read a network", gives=NetworkWithText)
    def get(self) -> Network:
        return self.network

    @operation("Replace a network", takes=ChangedNetwork, gives=NetworkSerializer)
    def put(self, bif: str, seen: int, title: str | None = None) -> Network:
        networks.save_network(self.network, bif, seen=seen, title=title)
        return self.network

    @operation("Delete a network", status=204)
    def delete(self) -> None:
        self.network.delete()


class Queries(NetworkEndpoint):
    @operation("Ask a network exactly", takes=Query, gives=Posteriors)
    def post(self, evidence: dict[str, str], nodes: list[str]) -> Any:
        net = self.network.net
        known = dict(net.assignment(f"{name}={state}") for name, state in evidence.items())
        found = inference_on(net).posteriors([net.node(name).name for name in nodes] or net.nodes, known)
        return {"posteriors": {name: dict(zip(net.nodes[name].states, found[name], strict=True)) for name in found}}


class Rules(NetworkEndpoint):
    @operation("List the rules derived from a network", lists=DerivationSerializer)
    def get(self) -> Any:
        """`sb` and `cf` are the ids of knowledge bases, once the state is `done`."""
        return derivations_of(self.network).order_by("pk")

    @operation("Derive rules from a network", takes=NewRules, gives=DerivationSerializer, status=202)
    def post(self, is_layered: bool, reading: Reading, **posed: Any) -> Derivation:
        return request_rules(self.network, source_of(self.network, **posed), is_layered=is_layered, reading=reading)


class Studies(NetworkEndpoint):
    @operation("Make a study from a network", takes=StudyFromNetwork, gives=StudySerializer, status=201)
    def post(self, cases: int, balanced: bool, **posed: Any) -> Membership:
        source = source_of(self.network, **posed)
        return as_owner(networks.create_study_from(self.network, source, cases=cases, balanced=balanced))


_ONE = "networks/<int:network_id>"
urlpatterns = [
    path("networks", Networks.as_view()),
    path(_ONE, OneNetwork.as_view()),
    path(f"{_ONE}/query", Queries.as_view()),
    path(f"{_ONE}/rules", Rules.as_view()),
    path(f"{_ONE}/studies", Studies.as_view()),
]
