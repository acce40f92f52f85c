"""From whatever was raised to a reply."""

import logging
from collections.abc import Iterator
from itertools import islice

from django.conf import settings
from django.core import exceptions as django
from django.http import Http404, JsonResponse
from rest_framework import exceptions

from beliefcore.errors import InputError
from belieflab.api.problems import problem
from consultations.services import StaleError
from elicitation.services import StaleStepError, UnavailableError
from jobs.outages import is_outage

_MOST_CAUSES = 20
logger = logging.getLogger(__name__)


def reply_to(error: Exception) -> JsonResponse:
    match error:
        case StaleError() | StaleStepError() | UnavailableError():
            return problem(409, str(error))
        case InputError():
            return problem(400, str(error))
        case exceptions.ValidationError():
            fields = dict(islice(_causes(error.detail), _MOST_CAUSES))
            message = " ".join(f"{place}: {cause}" if place else cause for place, cause in fields.items())
            return problem(400, message, {place: cause for place, cause in fields.items() if place})
        case exceptions.NotAuthenticated() | exceptions.AuthenticationFailed():
            return problem(401, str(error.detail), headers={"WWW-Authenticate": "Bearer"})
        case exceptions.Throttled():
            return problem(429, str(error.detail), headers={"Retry-After": str(getattr(error, "wait", None) or 1)})
        case exceptions.APIException():
            return problem(error.status_code, str(error.detail))
        case django.PermissionDenied():
            return problem(403, str(error))
        # The second is something that was deleted while this request ran.
        case Http404() | django.ObjectDoesNotExist():
            return problem(404, "There is no such thing, or it is not shared with you.")
        case django.RequestDataTooBig():
            megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20
            return problem(
                413, f"A request holds at most {megabytes:g} MB apart from files. Send a document as a file."
            )
        case django.TooManyFieldsSent() | django.TooManyFilesSent():
            fields_and_files = (
                f"{settings.DATA_UPLOAD_MAX_NUMBER_FIELDS:,}, and {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files"
            )
            return problem(413, f"The request has too many fields. The limit is {fields_and_files}.")
    logger.error("An API request failed", exc_info=error)
    if is_outage(error):
        return problem(503, "The database or the disk is out of service. Send it again.", headers={"Retry-After": "2"})
    return problem(500, "Something went wrong on the server. Its log has the cause.")


def _causes(detail: object, place: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _causes(inner, place if key == "non_field_errors" else (*place, str(key)))
    elif isinstance(detail, list):
        yield ".".join(place), " ".join(map(str, detail))
    else:
        yield ".".join(place), str(detail)
