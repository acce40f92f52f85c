"""How an operation is declared: once, for checking, for replying and for the schema."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cache, cached_property, wraps
from typing import Any, NoReturn

from django.contrib.auth.models import User
from django.http import Http404
from django.http.response import HttpResponseBase
from django.utils.cache import add_never_cache_headers
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound, Throttled
from rest_framework.generics import GenericAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.renderers import JSONRenderer
from rest_framework.response import Response
from rest_framework.serializers import FileField, Serializer

from belieflab.api import absences, policies
from belieflab.api.errors import reply_to
from belieflab.api.shapes import Problem
from elicitation.models import Cohort, Subject
from studies.access import membership_for
from studies.audit import acting_as
from studies.models import Membership, Role, Study

Shape = type[Serializer[Any]]
Handler = Callable[..., Any]
_FILE_TYPES = {"application/json": OpenApiTypes.OBJECT, "application/yaml": OpenApiTypes.OBJECT}
_PROBLEMS = {("4XX", "application/json"): Problem, (503, "application/json"): Problem}


class Endpoint(GenericAPIView[Any]):
    authentication_classes: Sequence[type[policies.Bearer]] = [policies.ResearcherToken]
    permission_classes = []
    throttle_classes = [policies.Pace]
    parser_classes = [policies.Json, MultiPartParser]
    renderer_classes = [JSONRenderer]
    content_negotiation_class = policies.OneFormat
    pagination_class = policies.Pages
    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    membership: Membership

    @property
    def user(self) -> User:
        assert isinstance(self.request.user, User)
        return self.request.user

    @property
    def study(self) -> Study:
        """Only an operation that names a role can reach it."""
        return self.membership.study

    @cached_property
    def cohort(self) -> Cohort:
        if not (cohort := self.study.cohorts.filter(kind=self.kwargs["kind"]).first()):
            raise NotFound(absences.of_cohort(self.study, self.kwargs["kind"]))
        return cohort

    @cached_property
    def subject(self) -> Subject:
        if not (subject := self.cohort.subjects.filter(number=self.kwargs["number"]).first()):
            raise NotFound(f"This cohort has no subject {self.kwargs['number']}.")
        return subject

    def look_up(self) -> None:
        """Find what the address names, so that nothing is read from someone who may not have it."""

    def throttled(self, request: Any, wait: float) -> NoReturn:
        raise Throttled(wait, f"Request was throttled. The limit is {policies.REQUESTS_A_MINUTE:,} requests a minute.")

    def handle_exception(self, exc: Exception) -> Any:
        # Only someone who is on the study's team is told more than that there is nothing.
        if isinstance(exc, Http404) and hasattr(self, "membership"):
            exc = NotFound("The study is open to you, but has no such thing.")
        return reply_to(exc)

    def finalize_response(self, request: Any, response: Any, *args: Any, **kwargs: Any) -> Any:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)


def operation(
    summary: str,
    role: Role | None = None,
    *,
    takes: Shape | None = None,
    gives: Shape | None = None,
    lists: Shape | None = None,
    files: tuple[str, ...] = (),
    status: int = 200,
) -> Callable[[Handler], Handler]:
    """The handler gets the fields of `takes` as arguments: from the query for GET and DELETE, otherwise the body.

    It returns what it `gives`, or all that it `lists` in pages, or a response of one of the media types in `files`.
    """

    def decorate(handler: Handler) -> Handler:
        is_query = handler.__name__ in ("get", "delete")

        @wraps(handler)
        def run(self: Endpoint, request: Any, **path: Any) -> HttpResponseBase:
            if role:
                self.membership = membership_for(self.user, path["study_id"], role)
            self.look_up()
            fields = _checked(takes, request, is_query=is_query, is_paged=bool(lists)) if takes else {}
            with acting_as(self.user) if request.user.is_authenticated else nullcontext():
                found = handler(self, **fields)
            if lists:
                rows = map(_built(lists).to_representation, self.paginate_queryset(found) or [])
                return self.get_paginated_response(list(rows))
            return found if files else Response(_built(gives).to_representation(found) if gives else None, status)

        replies: dict[Any, Any] = {(200, kind): _FILE_TYPES.get(kind, OpenApiTypes.BINARY) for kind in files} or {
            status: lists(many=True) if lists else gives
        }
        needs = f"Needs the {role.label.lower()} role. " if role else ""
        return extend_schema(
            summary=summary,
            description=needs + " ".join((handler.__doc__ or "").split()),
            parameters=[takes] if takes and is_query else None,
            request=dict.fromkeys(_media_types(takes), takes) if takes and not is_query else None,
            responses=replies | _PROBLEMS,
        )(run)

    return decorate


def download(
    summary: str,
    role: Role | None,
    view: Callable[..., HttpResponseBase],
    *media_types: str,
    takes: Shape | None = None,
    why_absent: Callable[[Endpoint], str] | None = None,
) -> Handler:
    """A file that a page links to. The page's own view serves it, checks who may have it, and records that they did.

    That view's 404 has no words, so `why_absent` finds them afterwards.
    """

    class Download(Endpoint):
        @operation(summary, role, takes=takes, files=media_types)
        def get(self, **query: Any) -> HttpResponseBase:
            (_, owner_id), *rest = self.kwargs.items()
            try:
                return view(self.request._request, owner_id, **dict(rest))
            except Http404:
                if why_absent:
                    raise NotFound(why_absent(self)) from None
                raise

    return Download.as_view()


def _media_types(shape: Shape) -> list[str]:
    """A form is needed only to carry a file."""
    uploads = [field for field in shape().fields.values() if isinstance(field, FileField)]
    return ["application/json"] * (not any(each.required for each in uploads)) + ["multipart/form-data"] * bool(uploads)


def _checked(shape: Shape, request: Any, *, is_query: bool, is_paged: bool) -> dict[str, Any]:
    if is_query:
        given = {name: value for name, value in request.GET.items() if not (is_paged and name.startswith("page"))}
    else:
        given = request.data
    return dict(_built(shape, partial=request.method == "PATCH").run_validation(given))


@cache
def _built(shape: Shape, *, partial: bool = False) -> Serializer[Any]:
    """It holds no request's data, so one serves them all. Copying its fields each time took half of a step's CPU."""
    return shape(partial=partial)
