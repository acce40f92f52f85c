import threading
import time

import pytest

from belieflab import right_of_way
from belieflab.right_of_way import RightOfWay

pytestmark = pytest.mark.database_independent


def costly_chunks(made):
    for chunk in (b"a", b"b"):
        started = time.thread_time()
        while time.thread_time() < started + 0.002:
            pass
        made.append(chunk)
        yield chunk


def test_a_download_waits_for_a_subject_between_chunks(monkeypatch):
    monkeypatch.setattr(right_of_way, "_WAIT_PER_SECOND_OF_WORK", 10**6)
    way, made = RightOfWay(), []
    chunks = way.giving_way(costly_chunks(made))
    with way.held():
        next(chunks)
        download = threading.Thread(target=next, args=(chunks,), daemon=True)
        download.start()
        download.join(0.2)
        assert made == [b"a"]
    download.join(60)
    assert made == [b"a", b"b"]


def test_a_download_ends_even_if_subjects_never_pause():
    way = RightOfWay()
    with way.held():
        assert list(way.giving_way(costly_chunks([]))) == [b"a", b"b"]
