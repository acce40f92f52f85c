"""Sharing a study."""

from typing import Any

from django.urls import path
from rest_framework import serializers

from beliefcore.errors import InputError
from belieflab.api.absences import found
from belieflab.api.base import Endpoint, operation
from belieflab.api.endpoints.studies import STUDY, StudySerializer, role_name
from belieflab.api.shapes import Input, Output
from studies import team
from studies.models import Invitation, Membership, Role


class Member(Output):
    id = serializers.IntegerField()
    username = serializers.CharField(source="user.username")
    role = role_name()


class InvitationSerializer(Output):
    id = serializers.IntegerField()
    role = role_name()
    url = serializers.CharField(help_text="Whoever accepts it first gets the role.")
    created_at = serializers.DateTimeField()


class SharedRole(Input):
    role = serializers.ChoiceField([role.name.lower() for role in team.SHARED_ROLES])

    def validate_role(self, name: str) -> Role:
        return Role[name.upper()]


class InvitationLink(Input):
    url = serializers.CharField(max_length=500, help_text="As the study's owner sent it.")


class Members(Endpoint):
    @operation("List the team", Role.VIEWER, lists=Member)
    def get(self) -> Any:
        return self.study.memberships.select_related("user").order_by("pk")


class OneMember(Endpoint):
    def look_up(self) -> None:
        self.member = found(self.study.memberships.all(), "member", self.kwargs["member_id"])

    @operation("Change a member’s role", Role.OWNER, takes=SharedRole, status=204)
    def put(self, role: Role) -> None:
        team.change_role(self.study, self.member.pk, role)

    @operation("Remove a member", Role.OWNER, status=204)
    def delete(self) -> None:
        team.change_role(self.study, self.member.pk, None)


class Invitations(Endpoint):
    @operation("List unused invitations", Role.OWNER, lists=InvitationSerializer)
    def get(self) -> Any:
        return team.live_invitations().filter(study=self.study).order_by("pk")

    @operation("Make an invitation", Role.OWNER, takes=SharedRole, gives=InvitationSerializer, status=201)
    def post(self, role: Role) -> Invitation:
        return team.invite(self.study, role)


class OneInvitation(Endpoint):
    @operation("Revoke an invitation", Role.OWNER, status=204)
    def delete(self) -> None:
        team.revoke(self.study, found(self.study.invitations.all(), "invitation", self.kwargs["invitation_id"]).pk)


class Acceptance(Endpoint):
    @operation("Accept an invitation", takes=InvitationLink, gives=StudySerializer)
    def post(self, url: str) -> Membership:
        """It works once. If you have that role already, or a higher one, nothing changes and it stays usable."""
        if not (invitation := team.live_invitations().filter(token=url.rstrip("/").rpartition("/")[2]).first()):
            raise InputError("That invitation is wrong, or was used or revoked, or has expired. Ask for a new one.")
        team.accept(invitation, self.user)
        return self.user.memberships.get(study=invitation.study)


urlpatterns = [
    path("memberships", Acceptance.as_view()),
    path(f"{STUDY}/members", Members.as_view()),
    path(f"{STUDY}/members/<int:member_id>", OneMember.as_view()),
    path(f"{STUDY}/invitations", Invitations.as_view()),
    path(f"{STUDY}/invitations/<int:invitation_id>", OneInvitation.as_view()),
]
