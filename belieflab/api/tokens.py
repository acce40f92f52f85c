"""Making, checking and revoking tokens."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from beliefcore.errors import InputError
from belieflab.api.models import Token
from studies.two_factor import forget_unconfirmed_app

PREFIX, MOST_TOKENS = "belieflab_", 20


def tokens_of(owner: User) -> QuerySet[Token]:
    return Token.objects.filter(owner=owner).order_by("-pk")


@transaction.atomic
def issue(owner: User, name: str) -> str:
    """The token itself, which cannot be read again."""
    if tokens_of(owner).count() >= MOST_TOKENS:
        raise InputError(f"You have {MOST_TOKENS} tokens, which is the limit. Revoke one first.")
    secret = PREFIX + secrets.token_hex(32)
    Token.objects.create(owner=owner, name=name, digest=_digest(secret), ending=secret[-4:])
    return secret


def id_of(secret: str) -> int:
    return Token.objects.get(digest=_digest(secret)).pk


def owner_of(secret: str) -> User | None:
    token = Token.objects.select_related("owner").filter(digest=_digest(secret), owner__is_active=True).first()
    # By the day, so that reading seldom needs a write.
    if token and token.last_used_on != (today := timezone.now().date()):
        Token.objects.filter(pk=token.pk).update(last_used_on=today)
    return token.owner if token else None


class RevokeWithPassword:
    """Listed as a password validator, which is how Django tells of a new password, whoever set it and however."""

    def validate(self, password: str, user: User | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return "A new password revokes any API tokens."

    def password_changed(self, password: str, user: User) -> None:
        tokens_of(user).delete()
        forget_unconfirmed_app(user)


def _digest(secret: str) -> str:
    """256 random bits need no salt or slow hash, and without the server's key they survive a move."""
    return hashlib.sha256(secret.encode()).hexdigest()
