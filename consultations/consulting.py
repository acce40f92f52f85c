"""Starting a consultation, and every change to one. A change returns the engine that checked it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac

from beliefcore import networks
from beliefcore.errors import InputError
from beliefcore.networks.answers import interpret
from beliefcore.networks.wording import describe_answer
from consultations.models import Consultation, KnowledgeBase
from consultations.selectors import consultations_of, contents_of, engine_of, latest_version
from consultations.services import StaleError
from studies.models import TOKEN_LENGTH, secret_token

MOST_BY_VISITORS = 10_000


def start(
    knowledge_base: KnowledgeBase, *, by_visitor: bool = False, user_kind: str = "", attempt: str = ""
) -> Consultation:
    """Begin on the latest version. The same secret `attempt` sent again finds the same consultation."""
    seed = f"{knowledge_base.token}:{by_visitor}:{attempt or secret_token()}"
    token = salted_hmac("consultation", seed, algorithm="sha256").hexdigest()[:TOKEN_LENGTH]
    fields = {"version": latest_version(knowledge_base), "by_visitor": by_visitor, "user_kind": user_kind}
    engine_of(Consultation(**fields)).next_question()
    if by_visitor and consultations_of(knowledge_base).filter(by_visitor=True).count() >= MOST_BY_VISITORS:
        raise InputError(f"This link has reached its limit of {MOST_BY_VISITORS:,} consultations. Tell its owner.")
    return Consultation.objects.get_or_create(token=token, defaults=fields)[0]


def stamp(engine: networks.Consultation, name: str) -> str:
    """What a page shows as the answer to `name`, for its form to send back as `seen`. It is empty if there is none."""
    return json.dumps(engine.answers[name], sort_keys=True) if name in engine.answers else ""


def answer(consultation: Consultation, name: str, given: object, *, seen: str | None = None) -> networks.Consultation:
    """Answer, volunteer or change. With `seen`, an answer that another page saved meanwhile stands."""
    with _refusing("That answer was not taken."), _changing(consultation):
        engine = engine_of(consultation)
        new = interpret(engine.network, name, given)
        if name not in engine.answers or engine.answers[name] != new:
            _require_seen(engine, name, seen)
            consultation.answers = list({**engine.answers, name: new}.items())
        return _save(consultation)


def withdraw(consultation: Consultation, name: str, *, seen: str | None = None) -> networks.Consultation:
    with _refusing("That answer was not withdrawn."), _changing(consultation):
        _require_seen(engine_of(consultation), name, seen)
        consultation.answers = [pair for pair in consultation.answers if pair[0] != name]
        return _save(consultation)


def adjust(
    consultation: Consultation, *, strategy: str, cutoff: float, user_kind: str, k: int, cost_cap: float | None
) -> networks.Consultation:
    """Change how questions are chosen from here on. The answers stay."""
    with _changing(consultation):
        consultation.strategy, consultation.cutoff, consultation.user_kind = strategy, cutoff, user_kind
        consultation.k, consultation.cost_cap = k, cost_cap
        return _save(consultation)


def share_consultation(consultation: Consultation, is_shared: bool) -> None:
    consultation.is_shared = is_shared
    consultation.save(update_fields=["is_shared"])


def replace_links(consultation: Consultation) -> None:
    """Shut both its links for good, and make new ones. Whether it is shared stays as it was."""
    consultation.token, consultation.reading_token = secret_token(), secret_token()
    consultation.save(update_fields=["token", "reading_token"])


@contextmanager
def _refusing(outcome: str) -> Iterator[None]:
    try:
        yield
    except networks.UndefinedError as error:
        raise networks.UndefinedError(f"{outcome} With that change, {error}") from None


@contextmanager
def _changing(consultation: Consultation) -> Iterator[None]:
    # Compiling may take seconds, so it is done before the lock.
    contents_of(consultation.version)
    with transaction.atomic():
        consultation.refresh_from_db(from_queryset=Consultation.objects.select_for_update())
        yield


def _save(consultation: Consultation) -> networks.Consultation:
    # What could not be shown is refused here, so a saved consultation always opens.
    engine = engine_of(consultation)
    engine.merits()
    engine.next_question()
    consultation.changed_at = timezone.now()
    consultation.save()
    return engine


def _require_seen(engine: networks.Consultation, name: str, seen: str | None) -> None:
    if name in engine.answers and seen not in (None, stamp(engine, name)):
        standing = describe_answer(engine.network, name, engine.answers[name])
        raise StaleError(f"That was already answered “{standing}”, perhaps in another tab, and that answer stands.")
