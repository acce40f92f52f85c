from typing import Any

from django.db.models import QuerySet

from jobs.turns import turn, turn_size


def delete_in_batches(rows: QuerySet[Any], size: int = 25) -> None:
    """For rows with much hanging from them. In one transaction, they would keep SQLite's write lock from subjects."""
    while batch := list(rows.values_list("pk", flat=True)[: turn_size(size)]):
        with turn():
            rows.filter(pk__in=batch).delete()
