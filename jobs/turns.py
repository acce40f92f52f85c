"""Long work writes in short turns, so that a person who is answering never waits long for the database."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import connection, transaction

_REST_PER_SECOND_OF_WORK = 2
_rests_until = ContextVar("rests_until", default=0.0)


@contextmanager
def turn() -> Iterator[None]:
    """A transaction that is one of many, and should last about 10 ms. If others may be writing, the next one waits."""
    time.sleep(max(0, _rests_until.get() - time.monotonic()))
    with transaction.atomic():
        started = time.monotonic()
        yield
        is_contended = _others_may_be_writing()
    if is_contended:
        ended = time.monotonic()
        _rests_until.set(ended + _REST_PER_SECOND_OF_WORK * (ended - started))


def _others_may_be_writing() -> bool:
    # SQLite's writers do not queue for its one lock. They try again ever more seldom, unseen, and must find it free.
    if connection.vendor == "sqlite":
        return True
    # Has a later transaction ended? All share one log, and every commit waits while its next file is made.
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_snapshot_xmax(pg_current_snapshot()) > pg_current_xact_id()")
        return bool(cursor.fetchone()[0])
