"""SQLite's own wait sleeps for 1, 2, 5, 10, 15 ms and so on, and so misses the lock while later comers take it."""

import sqlite3
import time
from typing import Any, Self

from django.db.backends.sqlite3 import base

_PAUSE_SECONDS = 0.0005


class DatabaseWrapper(base.DatabaseWrapper):
    def create_cursor(self, name: str | None = None) -> sqlite3.Cursor:
        cursor = self.connection.cursor(factory=_SteadyCursor)
        cursor.patience = self.settings_dict["OPTIONS"]["timeout"]
        return cursor


class _SteadyCursor(base.SQLiteCursorWrapper):
    patience: float

    def execute(self, query: str, params: Any = None) -> Self:
        # These have done nothing if they find the lock taken. A write may find it taken only when it commits.
        if self.connection.in_transaction or not query.lstrip().startswith(("SELECT", "BEGIN")):
            return super().execute(query, params)
        deadline = time.monotonic() + self.patience
        self.connection.execute("PRAGMA busy_timeout=0")
        try:
            while True:
                try:
                    return super().execute(query, params)
                except sqlite3.OperationalError as error:
                    if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                        raise
                time.sleep(_PAUSE_SECONDS)
        finally:
            self.connection.execute(f"PRAGMA busy_timeout={round(1000 * self.patience)}")
