"""Waiting for SQLite's lock. Each pause is a call that the test takes over, so nothing here is timed."""

import sqlite3
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import pytest
from django.db import OperationalError
from django.db.utils import ConnectionHandler

from belieflab.sqlite import base

pytestmark = pytest.mark.database_independent


@pytest.fixture
def other(tmp_path, ours):
    """Another connection, which holds the database against readers and writers."""
    with closing(sqlite3.connect(tmp_path / "db", isolation_level=None, check_same_thread=False)) as connection:
        connection.executescript("BEGIN EXCLUSIVE; INSERT INTO marks VALUES (70)")
        yield connection


@pytest.fixture
def ours(tmp_path, django_db_blocker):
    settings = {"ENGINE": "belieflab.sqlite", "NAME": tmp_path / "db", "OPTIONS": {"timeout": 30}}
    with django_db_blocker.unblock(), closing(ConnectionHandler({"default": settings})["default"]) as connection:
        connection.cursor().execute("CREATE TABLE marks (position)")
        yield connection


@pytest.mark.parametrize("statement", ["\n SELECT * FROM marks", "BEGIN IMMEDIATE"])
def test_it_tries_at_an_even_pace_until_the_lock_is_free(ours, other, monkeypatch, statement):
    pauses = []

    def pause(seconds):
        pauses.append(seconds)
        if len(pauses) == 20:
            other.commit()

    monkeypatch.setattr(base, "time", SimpleNamespace(monotonic=time.monotonic, sleep=pause))
    ours.cursor().execute(statement)
    assert pauses == [pauses[0]] * 20
    assert ours.cursor().execute("SELECT * FROM marks").fetchall() == [(70,)]


def test_it_gives_up_when_its_patience_ends(ours, other):
    ours.settings_dict["OPTIONS"]["timeout"] = 0.01
    with pytest.raises(OperationalError, match="locked"):
        ours.cursor().execute("SELECT * FROM marks")


def test_another_error_is_not_tried_again(ours, other, monkeypatch):
    other.commit()
    monkeypatch.setattr(base, "time", SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: pytest.fail("waited")))
    with pytest.raises(OperationalError, match="no such table"):
        ours.cursor().execute("SELECT * FROM nothing_here")


def test_a_write_still_waits_for_a_reader_and_is_stored_once(ours, other):
    other.commit()
    ours.cursor().execute("SELECT * FROM marks").fetchall()
    other.executescript("BEGIN; SELECT * FROM marks")
    threading.Timer(0.1, other.commit).start()
    assert ours.cursor().execute("INSERT INTO marks VALUES (30) RETURNING position").fetchall() == [(30,)]
    assert ours.cursor().execute("SELECT * FROM marks").fetchall() == [(70,), (30,)]
