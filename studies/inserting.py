"""Inserting plain rows. `bulk_create` takes several times as long, and much of that with the write lock held."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from django.db import connection
from django.db.models import Model

# Older SQLite takes no more in a statement.
_VALUES_PER_INSERT = 999


def insert_rows(
    model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]], *, ignore_conflicts: bool = False
) -> int:
    """The values must be as the database takes them. Return how many rows were added."""
    start = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES "
    places, end = f"({', '.join(['%s'] * len(columns))})", " ON CONFLICT DO NOTHING" if ignore_conflicts else ""
    remaining, added = iter(rows), 0
    with connection.cursor() as cursor:
        while few := list(islice(remaining, _VALUES_PER_INSERT // len(columns))):
            cursor.execute(start + ", ".join([places] * len(few)) + end, list(chain.from_iterable(few)))
            added += cursor.rowcount
    return added
