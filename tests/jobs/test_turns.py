import time
from contextvars import ContextVar

import pytest
from django.contrib.auth.models import User
from django.db import connection

from jobs import turns
from jobs.turns import note_a_subject, turn, turn_size
from tests.subjects import Visitor

pytestmark = pytest.mark.django_db


class Clock:
    now = 100.0

    def monotonic(self):
        return self.now

    def time(self):
        return time.time() + self.now - 100

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch, settings, tmp_path):
    settings.DATA_FOLDER = tmp_path
    monkeypatch.setattr(turns, "_rests_until", ContextVar("rests_until", default=0.0))
    monkeypatch.setattr(turns, "time", clock := Clock())
    return clock


def gap_after_a_turn(clock, other_work=0):
    with turn():
        clock.sleep(1)
    ended = clock.now
    clock.sleep(other_work)
    with turn():
        return clock.now - ended


def test_long_work_rests_once_a_subject_answers_and_work_between_turns_counts(clock, study):
    Visitor(study.join_url).answer()
    assert gap_after_a_turn(clock, other_work=3) == 7
    assert turn_size(3) == 3


def test_when_subjects_have_left_it_rests_only_on_sqlite(clock):
    note_a_subject()
    clock.sleep(60)
    assert gap_after_a_turn(clock) == {"sqlite": 0.5, "postgresql": 0}[connection.vendor]
    assert turn_size(3) == 30


def test_a_stalled_turn_does_not_put_off_the_next_for_long(clock, monkeypatch):
    monkeypatch.setattr(turns, "_are_subjects_about", lambda: True)
    with turn():
        clock.sleep(60)
    ended = clock.now
    with turn():
        assert clock.now - ended == 10


def test_a_subject_is_not_stopped_by_a_folder_that_takes_no_sign(clock, settings, study):
    settings.DATA_FOLDER /= "missing"
    Visitor(study.join_url).answer()
    assert study.cohorts.get().subjects.get().step > 0


def test_a_turn_that_fails_stores_nothing():
    @turn()
    def fail():
        User.objects.create(username="first")
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        fail()
    assert not User.objects.exists()
