"""Receives each request whole before Django sees it.

Granian reads a body in the thread that handles the request, and waits for ever. A few phones that left the Wi-Fi
in mid-upload would stop the server, and Django would take a form that was cut short for a complete one.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from tempfile import SpooledTemporaryFile
from typing import IO
from wsgiref.types import InputStream, StartResponse, WSGIEnvironment

from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.http.response import HttpResponseBase

from belieflab.middleware import MOST_REQUEST_BYTES
from belieflab.right_of_way import RightOfWay

# A thread that only waits on a client is cheap. One that runs Django holds a database connection.
MOST_OPEN_REQUESTS, THREADS_PER_POOL = 512, 4
# Subjects have a pool of their own, so that they never queue behind researchers' slow pages.
_SUBJECTS_PATHS = ("/s/", "/join/", "/return/", "/static/", "/api/v1/step")
_CHUNK, _MOST_IN_MEMORY = 2**16, 2**18


class Intake:
    def __init__(self, application: WSGIHandler) -> None:
        self._application = application
        self._subjects, self._others = ThreadPoolExecutor(THREADS_PER_POOL), ThreadPoolExecutor(THREADS_PER_POOL)
        self._right_of_way = RightOfWay()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        stated = environ.get("CONTENT_LENGTH") or "0"
        with SpooledTemporaryFile(_MOST_IN_MEMORY) as body:
            # Django refuses a longer one unread.
            if stated.isdecimal() and 0 < int(stated) <= MOST_REQUEST_BYTES:
                if not _received(environ["wsgi.input"], int(stated), body):
                    start_response("503 Service Unavailable", [("Content-Type", "text/plain"), ("Retry-After", "2")])
                    return [b"The request was not received whole, and nothing was saved. Send it again."]
                environ["wsgi.input"] = body
            if not environ["PATH_INFO"].startswith(_SUBJECTS_PATHS):
                return self._others.submit(self._handle, environ, start_response).result()
            with self._right_of_way.held():
                return self._subjects.submit(self._handle, environ, start_response).result()

    def _handle(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ.pop("wsgi.file_wrapper", None)  # So that Django always returns a response of its own.
        response = self._application(environ, start_response)
        if response.streaming:
            return self._streamed(response)
        with closing(response):
            return list(response)

    def _streamed(self, response: HttpResponseBase) -> Iterator[bytes]:
        """Runs in the waiting thread, so that a slow download holds up nobody."""
        try:
            yield from self._right_of_way.giving_way(response)
        finally:
            response.close()
            connections.close_all()


def _received(source: InputStream, length: int, body: IO[bytes]) -> bool:
    try:
        while body.tell() < length and (chunk := source.read(min(_CHUNK, length - body.tell()))):
            body.write(chunk)
        is_whole = body.tell() == length
        body.seek(0)
    except OSError:
        return False
    return is_whole
