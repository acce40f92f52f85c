"""The demo on a server of its own, with default settings, and a researcher who uses its pages."""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

import psycopg2
import requests

from tests import servers

PASSWORD = "a long pass phrase"


@dataclass
class Site:
    url: str
    join_url: str
    pid: int
    session: requests.Session
    connect: Callable[[], Any]
    # A waiting page asks again this often.
    pause: float = 0.4

    def get(self, path: str) -> requests.Response:
        response = self.session.get(self.url + path)
        response.raise_for_status()
        return response

    def post(self, path: str, fields: dict[str, Any], file: bytes | None = None) -> str:
        """Return the path of the page that it led to."""
        fields = fields | {"csrfmiddlewaretoken": self.session.cookies["csrftoken"]}
        response = self.session.post(self.url + path, fields, files={"file": ("table.csv", file)} if file else None)
        response.raise_for_status()
        return response.url.removeprefix(self.url)

    def wait_until(self, path: str, text: str) -> None:
        servers.wait_for(lambda: text in self.get(path).text, seconds=600, pause=self.pause)

    def wait_for_jobs(self) -> None:
        def are_done() -> bool:
            with closing(self.connect()) as database:
                (cursor := database.cursor()).execute("SELECT count(*) FROM jobs_job")
                return cursor.fetchall() == [(0,)]

        servers.wait_for(are_done, seconds=900, pause=self.pause)

    def new_study(self) -> str:
        """Launch the credit-rating study, and return its path."""
        study = self.post("/studies/new/", {"start": "credit"}).removesuffix("design/launch/")
        self.post(f"{study}launch/", {})
        return study


@contextmanager
def served(*, sqlite: bool = False) -> Iterator[Site]:
    with (
        tempfile.TemporaryDirectory() as folder,
        nullcontext("") if sqlite else servers.postgres() as database,
        servers.serving(folder, workers=None, DATABASE_URL=database) as started,
    ):
        connect = (
            partial(sqlite3.connect, f"{folder}/belieflab.sqlite3") if sqlite else partial(psycopg2.connect, database)
        )
        site = Site(started.url, started.join_url, started.server.process.pid, requests.Session(), connect)
        setup = started.researchers_url.removeprefix(site.url)
        site.get(setup)
        site.post(setup, {"username": "researcher", "password1": PASSWORD, "password2": PASSWORD})
        yield site
