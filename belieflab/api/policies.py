"""Who is calling, how often they may, and how bodies and pages are read."""

from abc import ABC, abstractmethod
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.core.cache.backends.locmem import LocMemCache
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from rest_framework import authentication, exceptions, negotiation, pagination, parsers, throttling
from rest_framework.request import Request

from beliefcore.networks.files.reading import parsed
from belieflab.api import tokens
from elicitation.models import Cohort
from elicitation.step_queries import subject_with_study

REQUESTS_A_MINUTE, MOST_VALUES = 1200, 50_000


class Bearer(authentication.BaseAuthentication, ABC):
    """Never a password or a cookie: the first would go round two-factor sign-in, and the second invite forgery."""

    description: str
    other_kind: str

    def authenticate(self, request: Request) -> tuple[Any, Any]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise exceptions.NotAuthenticated(f"Send the header “Authorization: Bearer …”. {self.description}")
        if not (secret.isascii() and secret.isprintable() and (found := self.find(secret.strip()))):
            raise exceptions.AuthenticationFailed(
                f"That is wrong, or was revoked, or may be {self.other_kind}. {self.description}"
            )
        return found

    @abstractmethod
    def find(self, secret: str) -> tuple[Any, Any] | None:
        """The request's `user`, and whom its rate is counted against."""


class ResearcherToken(Bearer):
    description = "It takes a token from your Account page."
    other_kind = "a subject’s key, which opens only “step”"

    def find(self, secret: str) -> tuple[Any, Any] | None:
        return (owner, owner) if (owner := tokens.owner_of(secret)) else None


class SubjectKey(Bearer):
    description = "It takes the key of an automated subject."
    other_kind = "a researcher’s token, which does not open “step”"

    def find(self, secret: str) -> tuple[Any, Any] | None:
        """A person's link is no key, so that whatever answers here is marked as automated."""
        subject = subject_with_study(secret)
        return (AnonymousUser(), subject) if subject and subject.cohort.kind == Cohort.Kind.AUTOMATED else None


class Pace(throttling.SimpleRateThrottle):
    """Counted in each process's memory, so that reading needs no write."""

    rate = f"{REQUESTS_A_MINUTE}/minute"
    cache = LocMemCache("api", {"OPTIONS": {"MAX_ENTRIES": 5_000}})

    def get_cache_key(self, request: Request, view: Any) -> str:
        caller: Any = request.auth
        return f"{type(caller).__name__}:{caller.pk}"


class Json(parsers.JSONParser):
    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        return json_in(parser_context["request"].body, "The request")


def json_in(text: bytes, source: str) -> Any:
    """As a knowledge base's file is read: deep nesting, a repeated name or half a character is refused."""
    with parsed(text, source, is_json=True) as data:
        # Every fault in a list is kept in memory, and reported.
        if _values_in(data) > MOST_VALUES:
            raise exceptions.ParseError(f"A request holds at most {MOST_VALUES:,} values. Send a document as a file.")
        return data


def _values_in(data: object) -> int:
    inner = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    return 1 + sum(map(_values_in, inner))


class OneFormat(negotiation.DefaultContentNegotiation):
    """Each address has one format, whatever a client says that it accepts."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> tuple[Any, str]:
        return renderers[0], renderers[0].media_type


class KeysFirst(Paginator):  # type: ignore[type-arg]
    """It picks a page's keys before joining other tables, or a late page would join every row that it skips."""

    def page(self, number: int | str) -> Page[Any]:
        page = super().page(number)
        if isinstance(self.object_list, QuerySet) and isinstance(page.object_list, QuerySet):
            page.object_list = self.object_list.filter(pk__in=page.object_list.values("pk"))
        return page


class Pages(pagination.PageNumberPagination):
    django_paginator_class = KeysFirst
    page_size, max_page_size, page_size_query_param = 100, 1000, "page_size"
