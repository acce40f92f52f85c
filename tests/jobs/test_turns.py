from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar

import pytest
from django.contrib.auth.models import User
from django.db import connection

from jobs import turns
from jobs.turns import turn

pytestmark = pytest.mark.django_db(transaction=True)


class Clock:
    now = 100.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(turns, "_rests_until", ContextVar("rests_until", default=0.0))
    monkeypatch.setattr(turns, "time", clock := Clock())
    return clock


def someone_else_writes():
    def write():
        User.objects.create(username="other")
        connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(write).result()


def test_a_turn_leaves_other_writers_twice_its_time_and_work_between_turns_counts(clock):
    with turn():
        User.objects.create(username="first")
        clock.sleep(1)
        if connection.vendor == "postgresql":
            someone_else_writes()
    assert clock.now == 101
    clock.sleep(0.5)
    with turn():
        assert clock.now == 103


def test_a_lone_writer_rests_only_on_sqlite(clock):
    with turn():
        User.objects.create(username="first")
        clock.sleep(1)
    with turn():
        assert clock.now == {"sqlite": 103, "postgresql": 101}[connection.vendor]


def test_a_turn_that_fails_stores_nothing():
    @turn()
    def fail():
        User.objects.create(username="first")
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        fail()
    assert not User.objects.exists()
