"""A study's life."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.urls import path
from rest_framework import serializers

from belieflab.api.base import Endpoint, download, operation
from belieflab.api.shapes import Computed, DocumentField, Input, Output, Stored, texts, whole
from jobs.models import Job
from jobs.queue import retry_failing
from studies import readiness, services
from studies.builtin import credit_rating
from studies.models import AuditEntry, Membership, Role, Study
from studies.protocol import Protocol
from studies.selectors import design_of
from studies.study_file import StudyFile, read_study_file
from studies.views.studies import study_file


def role_name() -> Computed:
    return Computed(
        serializers.CharField(), lambda held: Role(held.role).name.lower(), help_text="viewer, editor, owner"
    )


class StudySerializer(Output):
    id = serializers.IntegerField(source="study.pk")
    title = serializers.CharField(source="study.title")
    state = serializers.CharField(source="study.state", help_text=", ".join(Study.State.values))
    version = serializers.IntegerField(source="study.version", help_text="Of the wording. A draft's is 0.")
    role = role_name()
    join_url = serializers.CharField(source="study.join_url")
    created_at = serializers.DateTimeField(source="study.created_at")
    launched_at = serializers.DateTimeField(source="study.launched_at", allow_null=True)


class NewStudy(Input):
    one_of = ("start", "document", "file")
    start = serializers.ChoiceField(
        ["credit-rating", "blank"], required=False, help_text="The built-in study, or one with generated cases."
    )
    document = DocumentField(StudyFile, required=False)
    file = serializers.FileField(required=False, help_text="A study file.")


class ProtocolSerializer(Input):
    protocol = DocumentField(Protocol)


class Readiness(Output):
    obstacles = texts(help_text="What stands in the way of a launch.")
    cautions = texts()
    minutes = serializers.IntegerField(help_text="A rough guess at how long a subject takes.")


class WordingVersion(Output):
    number = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    protocol = Computed(DocumentField(Protocol), lambda version: Protocol.model_validate(version.document))


class NewState(Input):
    state = serializers.ChoiceField([state for state in Study.State.values if state != Study.State.DRAFT])


class JobSerializer(Output):
    task = serializers.CharField()
    due_at = serializers.DateTimeField()
    attempts = whole(0)
    error = serializers.CharField()
    given_up = serializers.BooleanField()


class AuditEntrySerializer(Stored):
    class Meta:
        model = AuditEntry
        fields = ["at", "actor", "action", "detail"]


def as_owner(study: Study) -> Membership:
    """What `StudySerializer` shows of a study that was just made."""
    return study.memberships.get(role=Role.OWNER)


class Studies(Endpoint):
    @operation("List your studies", lists=StudySerializer)
    def get(self) -> Any:
        return self.user.memberships.select_related("study").order_by("study_id")

    @operation("Make a draft study", takes=NewStudy, gives=StudySerializer, status=201)
    def post(self, start: str = "", document: StudyFile | None = None, file: UploadedFile | None = None) -> Membership:
        if start == "blank":
            return as_owner(services.create_generated_study(self.user, "New study"))
        if file:
            document = read_study_file(file.read(), str(file.name))
        design = (document.protocol, document.cases) if document else credit_rating()
        return as_owner(services.create_study(self.user, *design))


class OneStudy(Endpoint):
    @operation("Read a study", Role.VIEWER, gives=StudySerializer)
    def get(self) -> Membership:
        return self.membership

    @operation("Open, pause or close a study", Role.EDITOR, takes=NewState, gives=StudySerializer)
    def put(self, state: str) -> Membership:
        services.set_state(self.study, state)
        return self.membership

    @operation("Delete a study", Role.OWNER, status=204)
    def delete(self) -> None:
        """With all its subjects and answers, for good. It must be a draft, or closed."""
        services.delete_study(self.study)


class StudyProtocol(Endpoint):
    @operation("Read the protocol", Role.VIEWER, gives=ProtocolSerializer)
    def get(self) -> Any:
        return design_of(self.study)

    @operation("Replace the protocol", Role.EDITOR, takes=ProtocolSerializer, gives=ProtocolSerializer)
    def put(self, protocol: Protocol) -> Any:
        """After launch only the wording may differ, and each change is a new version."""
        services.save_protocol(self.study, protocol)
        return design_of(self.study)


class WordingVersions(Endpoint):
    @operation("List the protocol’s versions", Role.VIEWER, lists=WordingVersion)
    def get(self) -> Any:
        """Each answer names the one that its subject saw."""
        return self.study.versions.order_by("number")


class Launch(Endpoint):
    @operation("Check a draft before launch", Role.VIEWER, gives=Readiness)
    def get(self) -> Any:
        obstacles = readiness.obstacles(self.study)
        cautions = [] if obstacles else readiness.cautions(self.study)
        return {"obstacles": obstacles, "cautions": cautions, "minutes": readiness.rough_minutes(design_of(self.study))}

    @operation("Launch a study", Role.EDITOR, gives=StudySerializer)
    def post(self) -> Membership:
        services.launch(self.study)
        return self.membership


class Clone(Endpoint):
    @operation("Clone a study", Role.VIEWER, gives=StudySerializer, status=201)
    def post(self) -> Membership:
        """The copy is a draft of your own, with the design and none of the subjects."""
        return as_owner(services.clone(self.study, self.user))


class Jobs(Endpoint):
    @operation("List the background work still owed", Role.VIEWER, lists=JobSerializer)
    def get(self) -> Any:
        """Mail that is not yet due is listed too."""
        return Job.objects.filter(topic=self.study.topic).order_by("pk")

    @operation("Try failing jobs again", Role.EDITOR, status=202)
    def post(self) -> None:
        retry_failing(self.study.topic)


class Audit(Endpoint):
    @operation("List the audit trail", Role.VIEWER, lists=AuditEntrySerializer)
    def get(self) -> Any:
        return self.study.audit_entries.order_by("pk")


STUDY = "studies/<int:study_id>"
urlpatterns = [
    path("studies", Studies.as_view()),
    path(STUDY, OneStudy.as_view()),
    path(f"{STUDY}/protocol", StudyProtocol.as_view()),
    path(f"{STUDY}/protocol/versions", WordingVersions.as_view()),
    path(f"{STUDY}/launch", Launch.as_view()),
    path(f"{STUDY}/clone", Clone.as_view()),
    path(f"{STUDY}/study.json", download("Download the study file", Role.VIEWER, study_file, "application/json")),
    path(f"{STUDY}/jobs", Jobs.as_view()),
    path(f"{STUDY}/audit", Audit.as_view()),
]
