"""Getting people into a study."""

from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.urls import path
from rest_framework import serializers

from belieflab.api.absences import found
from belieflab.api.base import Endpoint, download, operation
from belieflab.api.endpoints.studies import STUDY
from belieflab.api.shapes import Input, Output, Stored, whole
from elicitation import enrolment, outreach, roster_progress
from elicitation.fielding import set_fielding, sitting_urls
from elicitation.views.fielding import qr_code
from elicitation.views.roster import roster_file
from results import prizes
from studies import mail, roster
from studies.models import Contact, Mail, Role, RosterUpload
from studies.recruiters import RECRUITERS

_SETTINGS = ("link_is_open", "cap", "recruiter", "ways_back")


class Fielding(Input):
    link_is_open = serializers.BooleanField(help_text="If not, only the roster is admitted.")
    cap = whole(0, allow_null=True, help_text="The link closes after this many people.")
    recruiter = serializers.CharField(allow_blank=True, help_text=f"{', '.join(RECRUITERS)}, or empty.")
    ways_back = serializers.ListField(
        child=serializers.CharField(allow_blank=True, max_length=500),
        help_text="The recruiter's completion code or address, for each sitting.",
    )


class FieldingWithLinks(Fielding):
    sitting_urls = serializers.ListField(
        child=serializers.CharField(), help_text="To give to the recruiter. A viewer gets only the first."
    )


class ContactSerializer(Stored):
    personal_url = serializers.CharField()

    class Meta:
        model = Contact
        fields = ["id", "name", "email", "outside_id", "personal_url"]


class RosterEntry(Output):
    contact = ContactSerializer()
    subject = serializers.IntegerField(allow_null=True, help_text="Their number, once they have started.")
    stage = serializers.CharField()


class Search(Input):
    search = serializers.CharField(default="", allow_blank=True, help_text="Part of a name, address or id.")


class NewPlaces(Input):
    one_of = ("file", "count")
    file = serializers.FileField(required=False, help_text="A table with a column headed name, email or id.")
    count = whole(required=False, help_text="How many unnamed places to add.")


class RosterUploadSerializer(Stored):
    class Meta:
        model = RosterUpload
        fields = read_only_fields = ["id", "file_name", "unnamed", "message", "failed"]


class Mailing(Input):
    send = serializers.ChoiceField([outreach.INVITATION, outreach.REMINDER, "refused"])


class MailSerializer(Stored):
    class Meta:
        model = Mail
        fields = read_only_fields = ["contact", "purpose", "due_at", "state", "error"]


class Places(Input):
    places = whole(1, prizes.MOST_PLACES, default=prizes.USUAL_PLACES)


class Winner(Output):
    place = serializers.IntegerField()
    is_tied = serializers.BooleanField()
    subject = serializers.IntegerField(source="score.subject.number")
    reliability = serializers.FloatField(source="score.reliability")
    completion_code = serializers.CharField(source="score.subject.completion_code")
    contact = ContactSerializer(allow_null=True)


class StudyFielding(Endpoint):
    @operation("Read who may join", Role.VIEWER, gives=FieldingWithLinks)
    def get(self) -> dict[str, Any]:
        return self._settings() | {"sitting_urls": sitting_urls(self.study, self.membership.role)}

    @operation("Change who may join", Role.EDITOR, takes=Fielding, gives=FieldingWithLinks)
    def patch(self, **changes: Any) -> dict[str, Any]:
        wanted = self._settings() | changes
        wanted["ways_back"] = {wanted["recruiter"]: changes["ways_back"]} if "ways_back" in changes else {}
        set_fielding(self.study, **wanted)
        return self._settings() | {"sitting_urls": sitting_urls(self.study, Role.EDITOR)}

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self.study, name) for name in _SETTINGS}


class Roster(Endpoint):
    @operation("List the roster", Role.EDITOR, takes=Search, lists=RosterEntry)
    def get(self, search: str) -> Any:
        return roster_progress.contacts_matching(self.study, search)

    def paginate_queryset(self, queryset: Any) -> Any:
        rows = roster_progress.with_progress(self.study, super().paginate_queryset(queryset) or [])
        return [{"contact": each, "subject": who and who.number, "stage": stage} for each, who, stage in rows]


class RosterUploads(Endpoint):
    @operation("List additions to the roster", Role.EDITOR, lists=RosterUploadSerializer)
    def get(self) -> Any:
        """The `message` is empty until a job has dealt with it."""
        return self.study.roster_uploads.defer("content").order_by("pk")

    @operation("Add to the roster", Role.EDITOR, takes=NewPlaces, status=202)
    def post(self, file: UploadedFile | None = None, count: int = 0) -> None:
        if file:
            roster.upload_roster(self.study, file)
        else:
            roster.add_unnamed_places(self.study, count)


class OneContact(Endpoint):
    @operation("Remove someone who has not started", Role.EDITOR, status=204)
    def delete(self) -> None:
        enrolment.remove_from_roster(found(self.study.contacts.all(), "roster entry", self.kwargs["contact_id"]))


class Mailings(Endpoint):
    @operation("List mail and what became of it", Role.EDITOR, lists=MailSerializer)
    def get(self) -> Any:
        return Mail.objects.filter(contact__study=self.study).order_by("pk")

    @operation("Mail the roster", Role.EDITOR, takes=Mailing, status=202)
    def post(self, send: str) -> None:
        """`refused` sends again what the mail server refused. Nobody gets the same message twice."""
        if send == "refused":
            mail.retry_refused(self.study)
        else:
            outreach.request_mailing(self.study, send)


class Prizes(Endpoint):
    @operation("List who ranked best", Role.EDITOR, takes=Places, lists=Winner)
    def get(self, places: int) -> list[prizes.Winner]:
        return prizes.winners(self.study, places)


urlpatterns = [
    path(f"{STUDY}/fielding", StudyFielding.as_view()),
    path(f"{STUDY}/qr.svg", download("Download the join link’s QR code", Role.VIEWER, qr_code, "image/svg+xml")),
    path(f"{STUDY}/roster", Roster.as_view()),
    path(f"{STUDY}/roster.csv", download("Download the roster", Role.EDITOR, roster_file, "text/csv")),
    path(f"{STUDY}/roster/uploads", RosterUploads.as_view()),
    path(f"{STUDY}/roster/<int:contact_id>", OneContact.as_view()),
    path(f"{STUDY}/mailings", Mailings.as_view()),
    path(f"{STUDY}/prizes", Prizes.as_view()),
]
