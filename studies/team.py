"""Sharing a study."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from beliefcore.errors import InputError
from studies import audit
from studies.models import Invitation, Membership, Role, Study

INVITATION_LIFE = timedelta(days=14)
SHARED_ROLES = (Role.EDITOR, Role.VIEWER)


def live_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(created_at__gt=timezone.now() - INVITATION_LIFE)


@transaction.atomic
def invite(study: Study, role: int) -> Invitation:
    audit.record(study, audit.Action.TEAM, f"Made an invitation: {_shared(role).label}")
    return Invitation.objects.create(study=study, role=role)


@transaction.atomic
def revoke(study: Study, invitation_id: int) -> None:
    if study.invitations.filter(pk=invitation_id).delete()[0]:
        audit.record(study, audit.Action.TEAM, "Revoked an invitation")


def has_no_need_of(invitation: Invitation, user: User) -> bool:
    return invitation.study.memberships.filter(user=user, role__gte=invitation.role).exists()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Save `user` if new, and give them the role. One who has that role or a higher one leaves the link unused."""
    if user.pk and has_no_need_of(invitation, user):
        return
    if not live_invitations().filter(pk=invitation.pk).delete()[0]:
        raise InputError("Someone has just used this invitation. Ask for a new one.")
    if user.pk is None:
        user.save()
    membership, _ = Membership.objects.get_or_create(
        study=invitation.study, user=user, defaults={"role": invitation.role}
    )
    Membership.objects.filter(pk=membership.pk, role__lt=invitation.role).update(role=invitation.role)
    with audit.acting_as(user):
        audit.record(invitation.study, audit.Action.TEAM, f"Accepted an invitation: {Role(invitation.role).label}")


@transaction.atomic
def change_role(study: Study, membership_id: int, role: int | None) -> None:
    """No role removes the member. The owner stays the owner."""
    if not (member := study.memberships.filter(pk=membership_id, role__in=SHARED_ROLES).first()):
        raise InputError("That is not an editor or a viewer of this study.")
    if role is None:
        member.delete()
    else:
        member.role = _shared(role)
        member.save()
    audit.record(study, audit.Action.TEAM, f"{member.user.username}: {Role(role).label if role else 'removed'}")


def _shared(role: int) -> Role:
    if role not in SHARED_ROLES:
        raise InputError("A study is shared with editors and viewers.")
    return Role(role)
