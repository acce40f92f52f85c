"""Knowledge bases and their versions."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers

from beliefcore.networks.examples import EXAMPLES
from belieflab.api.absences import found
from belieflab.api.base import Endpoint, download, operation
from belieflab.api.endpoints.subjects import COHORT
from belieflab.api.shapes import Computed, DocumentField, Input, Stored, whole
from consultations import services
from consultations.models import TITLE_LENGTH, KnowledgeBase, Version
from consultations.selectors import contents_of
from consultations.services import Document
from consultations.views import library
from results.expert_systems import make_expert_system
from studies.models import Role


class KnowledgeBaseSerializer(Stored):
    shared_url = serializers.CharField(help_text="While it is shared, anyone can consult it there.")

    class Meta:
        model = KnowledgeBase
        fields = read_only_fields = ["id", "title", "origin", "latest", "is_shared", "shared_url", "changed_at"]


class VersionSerializer(Stored):
    class Meta:
        model = Version
        fields = ["number", "note", "created_at"]


class VersionWithDocument(VersionSerializer):
    document = Computed(DocumentField(Document), lambda version: contents_of(version).document)

    class Meta(VersionSerializer.Meta):
        fields = [*VersionSerializer.Meta.fields, "document"]


class Written(Input):
    document = DocumentField(Document, required=False)
    file = serializers.FileField(required=False, help_text="YAML, or JSON if its name ends in .json.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        file: UploadedFile | None = super().validate(attrs).pop("file", None)
        return attrs | {"document": services.document_in(file)} if file else attrs


class NewKnowledgeBase(Written):
    one_of = ("document", "file", "example")
    example = serializers.ChoiceField(list(EXAMPLES), required=False)


class NewVersion(Written):
    one_of = ("document", "file", "restore")
    restore = whole(required=False, help_text="The number of an earlier version.")
    seen = whole(help_text="The version that this replaces. If a later one was saved meanwhile, the reply is 409.")
    note = serializers.CharField(max_length=TITLE_LENGTH, default="Saved through the API")


class Sharing(Input):
    is_shared = serializers.BooleanField()


class Beliefs(Input):
    language = serializers.CharField(help_text="One that the study asked in, such as sb or cf.")
    subject = whole(required=False, help_text="Without one, the included subjects are pooled.")


class KnowledgeBaseEndpoint(Endpoint):
    def look_up(self) -> None:
        self.knowledge_base = get_object_or_404(self.user.knowledge_bases, pk=self.kwargs["knowledge_base_id"])


class KnowledgeBases(Endpoint):
    @operation("List your knowledge bases", lists=KnowledgeBaseSerializer)
    def get(self) -> Any:
        return self.user.knowledge_bases.order_by("pk")

    @operation("Make a knowledge base", takes=NewKnowledgeBase, gives=KnowledgeBaseSerializer, status=201)
    def post(self, document: Document | None = None, example: str = "") -> KnowledgeBase:
        if document:
            return services.create_knowledge_base(self.user, document)
        return services.copy_of_example(self.user, example)


class FromStudy(Endpoint):
    @operation(
        "Make a knowledge base from beliefs", Role.VIEWER, takes=Beliefs, gives=KnowledgeBaseSerializer, status=201
    )
    def post(self, language: str, subject: int | None = None) -> KnowledgeBase:
        whose = found(self.cohort.subjects.all(), "subject", subject, by="number") if subject else None
        return make_expert_system(self.user, self.cohort, language, whose)


class OneKnowledgeBase(KnowledgeBaseEndpoint):
    @operation("Read a knowledge base", gives=KnowledgeBaseSerializer)
    def get(self) -> KnowledgeBase:
        return self.knowledge_base

    @operation("Open or close a knowledge base’s link", takes=Sharing, gives=KnowledgeBaseSerializer)
    def put(self, is_shared: bool) -> KnowledgeBase:
        services.share_knowledge_base(self.knowledge_base, is_shared)
        return self.knowledge_base

    @operation("Delete a knowledge base", status=204)
    def delete(self) -> None:
        """With its versions and consultations."""
        self.knowledge_base.delete()


class Link(KnowledgeBaseEndpoint):
    @operation("Replace a knowledge base’s link", gives=KnowledgeBaseSerializer)
    def post(self) -> KnowledgeBase:
        """The old one never opens again."""
        services.replace_link(self.knowledge_base)
        return self.knowledge_base


class Versions(KnowledgeBaseEndpoint):
    @operation("List versions", lists=VersionSerializer)
    def get(self) -> Any:
        return self.knowledge_base.versions.order_by("number")

    @operation("Save a new version", takes=NewVersion, gives=VersionSerializer, status=201)
    def post(self, seen: int, note: str, document: Document | None = None, restore: int = 0) -> Version:
        if document:
            return services.revise(self.knowledge_base, lambda _: document, seen=seen, note=note)
        return services.restore(self.knowledge_base, restore, seen=seen)


class OneVersion(KnowledgeBaseEndpoint):
    @operation("Read a version", gives=VersionWithDocument)
    def get(self) -> Version:
        return found(self.knowledge_base.versions.all(), "version", self.kwargs["version"], by="number")


KNOWLEDGE_BASE = "knowledge-bases/<int:knowledge_base_id>"
urlpatterns = [
    path("knowledge-bases", KnowledgeBases.as_view()),
    path(f"{COHORT}/knowledge-bases", FromStudy.as_view()),
    path(KNOWLEDGE_BASE, OneKnowledgeBase.as_view()),
    path(f"{KNOWLEDGE_BASE}/link", Link.as_view()),
    path(f"{KNOWLEDGE_BASE}/versions", Versions.as_view()),
    path(f"{KNOWLEDGE_BASE}/versions/<int:version>", OneVersion.as_view()),
    path(
        f"{KNOWLEDGE_BASE}/versions/<int:version>.<slug:ending>",
        download("Download a version as yaml or json", None, library.export, "application/yaml", "application/json"),
    ),
]
