"""Accounts. The first is made through a link that only the operator sees."""

from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare, salted_hmac

from studies.models import Membership, Role, Study, public_url

WRONG_PASSWORD = "That is not your password."


def first_researcher() -> User | None:
    return User.objects.order_by("pk").first()


def researcher_url() -> str:
    return public_url("studies") if User.objects.exists() else public_url("setup", _setup_token())


def opens_setup(token: str) -> bool:
    return constant_time_compare(token, _setup_token()) and not User.objects.exists()


@transaction.atomic
def save_first_account(user: User) -> None:
    user.save()
    ownerless = Study.objects.filter(memberships=None)
    Membership.objects.bulk_create(Membership(study=study, user=user, role=Role.OWNER) for study in ownerless)


def is_password(request: HttpRequest, user: User, password: str) -> bool:
    """Through `authenticate`, so that wrong guesses count towards the lock on signing in."""
    return authenticate(request, username=user.username, password=password) is not None


def change_email(user: User, email: str) -> None:
    user.email = email
    user.save(update_fields=["email"])


def change_password(user: User, password: str) -> None:
    """Even the same one ends every session and revokes every token."""
    user.set_password(password)
    user.save(update_fields=["password"])


def _setup_token() -> str:
    return salted_hmac("first account", "", algorithm="sha256").hexdigest()[:32]
