"""Consulting a knowledge base."""

from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404
from django.urls import path

from beliefcore import networks
from belieflab.api import consultation_shapes as shapes
from belieflab.api.base import Endpoint, operation
from belieflab.api.consultation_shapes import ConsultationState, node_name
from belieflab.api.endpoints.knowledge_bases import KNOWLEDGE_BASE, KnowledgeBaseEndpoint
from belieflab.api.shapes import Input
from consultations import consulting
from consultations.catalogue import look_up
from consultations.models import Consultation
from consultations.selectors import consultations_of, contents_of, engine_of
from consultations.transcripts import FORMATS
from consultations.views.files import transcript_file

_SETTINGS = ("strategy", "cutoff", "user_kind", "k", "cost_cap")


class NewConsultation(Input):
    user_kind = node_name(default="", allow_blank=True, help_text="One of the knowledge base's `users`.")


class Node(Input):
    node = node_name()


class NodeSearch(Input):
    search = node_name(default="", allow_blank=True, help_text="Part of a name, label or question.")


class NodeAnswer(Node):
    answer = shapes.Answer(allow_null=True)


def _state(consultation: Consultation, engine: networks.Consultation | None = None) -> dict[str, Any]:
    return {"consultation": consultation, "engine": engine or engine_of(consultation)}


class Consultations(KnowledgeBaseEndpoint):
    @operation("List consultations", lists=shapes.ConsultationSerializer)
    def get(self) -> Any:
        return consultations_of(self.knowledge_base).order_by("pk")

    @operation("Start a consultation", takes=NewConsultation, gives=ConsultationState, status=201)
    def post(self, user_kind: str) -> Any:
        return _state(consulting.start(self.knowledge_base, user_kind=user_kind))


class ByVisitors(KnowledgeBaseEndpoint):
    @operation("Delete all visitors’ consultations", status=204)
    def delete(self) -> None:
        consultations_of(self.knowledge_base).filter(by_visitor=True).delete()


class ConsultationEndpoint(Endpoint):
    def look_up(self) -> None:
        own = Consultation.objects.filter(version__knowledge_base__owner=self.user)
        self.consultation = get_object_or_404(own, pk=self.kwargs["consultation_id"])


class OneConsultation(ConsultationEndpoint):
    @operation("Read the next question and the beliefs", gives=ConsultationState)
    def get(self) -> Any:
        return _state(self.consultation)

    @operation("Change a consultation’s settings", takes=shapes.Settings, gives=ConsultationState)
    def patch(self, **changes: Any) -> Any:
        consultation = self.consultation
        settings = {name: changes.get(name, getattr(consultation, name)) for name in _SETTINGS}
        engine = consulting.adjust(consultation, **settings)
        if "is_shared" in changes:
            consulting.share_consultation(consultation, changes["is_shared"])
        return _state(consultation, engine)

    @operation("Delete a consultation", status=204)
    def delete(self) -> None:
        self.consultation.delete()


class Links(ConsultationEndpoint):
    @operation("Replace a consultation’s links", gives=shapes.ConsultationSerializer)
    def post(self) -> Consultation:
        """The old ones never open again."""
        consulting.replace_links(self.consultation)
        return self.consultation


class Answers(ConsultationEndpoint):
    @operation("Answer a question", takes=NodeAnswer, gives=ConsultationState)
    def post(self, node: str, answer: object) -> Any:
        """Or volunteer any node's value, or change an earlier answer."""
        return _state(self.consultation, consulting.answer(self.consultation, node, answer))

    @operation("Withdraw an answer", takes=Node, gives=ConsultationState)
    def delete(self, node: str) -> Any:
        return _state(self.consultation, consulting.withdraw(self.consultation, node))


class Nodes(ConsultationEndpoint):
    @operation("List what can be answered or volunteered", takes=NodeSearch, lists=shapes.NodeEntry)
    def get(self, search: str) -> Any:
        """The questions come first. Those that a template makes are listed one by one."""
        network = contents_of(self.consultation.version).network
        return look_up(network, QueryDict.fromkeys(["search"], search), tops_first=False).paginator.object_list


class Why(ConsultationEndpoint):
    @operation("Ask why a question matters", takes=Node, gives=shapes.Why)
    def get(self, node: str) -> Any:
        return engine_of(self.consultation).why(node)


class How(ConsultationEndpoint):
    @operation("Ask how a belief arose", takes=Node, gives=shapes.How)
    def get(self, node: str) -> Any:
        return engine_of(self.consultation).how(node)


class Transcript(ConsultationEndpoint):
    @operation("Download a transcript as txt, csv or json", files=tuple(kind for kind, _ in FORMATS.values()))
    def get(self) -> HttpResponse:
        return transcript_file(self.consultation, self.kwargs["ending"])


_ONE = "consultations/<int:consultation_id>"
urlpatterns = [
    path(f"{KNOWLEDGE_BASE}/consultations", Consultations.as_view()),
    path(f"{KNOWLEDGE_BASE}/consultations/by-visitors", ByVisitors.as_view()),
    path(_ONE, OneConsultation.as_view()),
    path(f"{_ONE}/links", Links.as_view()),
    path(f"{_ONE}/answers", Answers.as_view()),
    path(f"{_ONE}/nodes", Nodes.as_view()),
    path(f"{_ONE}/why", Why.as_view()),
    path(f"{_ONE}/how", How.as_view()),
    path(f"{_ONE}/transcript.<slug:ending>", Transcript.as_view()),
]
