"""Subjects go first. A download is written in the web process, and shares Python's lock with them."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

# So a download keeps a tenth of its speed, however busy the server is.
_WAIT_PER_SECOND_OF_WORK = 9


class RightOfWay:
    def __init__(self) -> None:
        self._holders, self._released = 0, threading.Condition()

    @contextmanager
    def held(self) -> Iterator[None]:
        with self._released:
            self._holders += 1
        try:
            yield
        finally:
            with self._released:
                self._holders -= 1
                self._released.notify_all()

    def giving_way(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Before making each next chunk, wait for those who hold it."""
        started = time.thread_time()
        for chunk in chunks:
            work = time.thread_time() - started
            yield chunk
            with self._released:
                self._released.wait_for(lambda: not self._holders, _WAIT_PER_SECOND_OF_WORK * work)
            started = time.thread_time()
