"""Long work writes in short turns, so that a person who is answering never waits long for the database."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from django.conf import settings
from django.db import connection, transaction

# In seconds of rest for each second of writing. On PostgreSQL, writing fills log files, and every commit waits
# while the next one is made. SQLite's writers do not queue for its one lock, so it must be free at times.
_REST_BESIDE_SUBJECTS, _LEAST_REST_ON_SQLITE = 7, 0.5
_SUBJECTS_STAY_SECONDS, _LARGER_WHEN_ALONE = 10, 10
_rests_until = ContextVar("rests_until", default=0.0)


@contextmanager
def turn() -> Iterator[None]:
    """A transaction that is one of many. It first waits out the last one's rest."""
    time.sleep(max(0, _rests_until.get() - time.monotonic()))
    with transaction.atomic():
        started = time.monotonic()
        yield
    ended = time.monotonic()
    least = _LEAST_REST_ON_SQLITE if connection.vendor == "sqlite" else 0
    rest = (_REST_BESIDE_SUBJECTS if _are_subjects_about() else least) * (ended - started)
    # A turn that a stalled database drew out must not put off scores for minutes.
    _rests_until.set(ended + min(rest, _SUBJECTS_STAY_SECONDS))


def turn_size(beside_subjects: int) -> int:
    """How many things the next turn should take, given how many are about 5 ms of writing."""
    return beside_subjects if _are_subjects_about() else beside_subjects * _LARGER_WHEN_ALONE


def note_a_subject() -> None:
    """It is only a hint, so a full disk must not stop the subject."""
    if _seconds_since_a_subject() > 1:
        with suppress(OSError):
            _sign().touch()


def _are_subjects_about() -> bool:
    return _seconds_since_a_subject() < _SUBJECTS_STAY_SECONDS


def _seconds_since_a_subject() -> float:
    try:
        return abs(time.time() - _sign().stat().st_mtime)
    except OSError:
        return float("inf")


def _sign() -> Path:
    """Every server and worker has the data folder, and a row would cost a subject a commit."""
    return Path(settings.DATA_FOLDER, "last-step")
