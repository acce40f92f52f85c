"""Every address, by every method, as everyone."""

import io
import re
import zipfile
from pathlib import Path
from string import Template

from django.db import connection
from django.test import Client

from belieflab import links
from belieflab.api.policies import Pace
from elicitation.views.joining import RESUME_COOKIE
from tests.access.world import PARAMETER, World, every_route, undone

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
MAY = {
    "nobody": set(),
    "subject": {"subject"},
    "owner": {"owner"},
    "editor": {"owner", "editor"},
    "viewer": {"owner", "editor", "viewer"},
    "researcher": {"owner", "editor", "viewer", "outsider"},
    "anyone": {"owner", "editor", "viewer", "outsider", "subject", "stranger"},
}
STUDY, API = "studies/<study_id>", "api/v1/"
SHORT = {
    "pages": {"C": f"{STUDY}/results/<kind>", "K": "knowledge-bases/<number>"}
    | {"N": "lab/networks/<number>", "X": "lab/experiments/<number>"},
    "api": {"C": f"{STUDY}/cohorts/<kind>", "K": "knowledge-bases/<knowledge_base_id>"}
    | {"N": "networks/<network_id>", "X": "experiments/<experiment_id>"},
}
# What a study holds, by ids that are unique across studies.
PART_OF_A_STUDY = re.compile(r"study_id.*:(contact|answer|upload|member|invitation|rerun)_id")


def spelt_out(route, part):
    route = Template(route).substitute(SHORT[part], S=STUDY, P=SHORT[part]["C"] + "/subjects/<number>")
    return API * (part == "api") + route.lstrip("/")


def read_table():
    """Who may use each method, by route."""
    table = {}
    for line in Path(__file__).with_name("table.txt").read_text().splitlines():
        if line.startswith("["):
            part = line.strip("[]")
        elif line and not line.startswith("#"):
            route, reads, writes, *exceptions = line.split()
            table[spelt_out(route, part)] = (
                dict.fromkeys(METHODS, writes) | {"GET": reads} | dict(each.split("=") for each in exceptions)
            )
    return table


class Walker:
    def __init__(self, world):
        self.world, self.faults, self.seen, self.cookies = world, [], set(), {}
        self.keys = world.tokens | {"subject": world.program.token, "stranger": "none"}
        self.client = Client(raise_request_exception=False)
        for name in MAY["anyone"]:
            browser = Client()
            if name in world.users:
                browser.force_login(world.users[name])
            self.cookies[name] = {key: cookie.value for key, cookie in browser.cookies.items()}
        self.cookies["subject"] = {RESUME_COOKIE: world.learner.token}

    def visit(self, name, method, address):
        """Its status, or 401 for being sent to sign in. It notes any leak, crash, or change by one who is refused."""
        statements = []
        self.client.cookies.clear()
        self.client.cookies.load(self.cookies[name])
        with undone(), connection.execute_wrapper(lambda run, sql, *rest: (statements.append(sql), run(sql, *rest))[1]):
            response = self.client.generic(method, address, headers={"Authorization": f"Bearer {self.keys[name]}"})
            shown = repr(response.headers) + _text_in(response.getvalue())
        status = 401 if response.get("Location", "").startswith("/sign-in/?next=") else response.status_code
        for least, secrets in self.world.secrets.items():
            found = {secret for secret in secrets if secret in shown and secret not in address}
            self.seen |= found
            if found and name not in MAY[least]:
                self.faults.append(f"{method} {address} shows {found} to the {name}")
        changes = [sql for sql in statements if re.match(r'\s*(INSERT|UPDATE|DELETE)(?! "api_token" SET "last_)', sql)]
        if status >= 500 or (changes and is_refusal(status)):
            self.faults.append(f"{method} {address} gave the {name} {status}, and ran {changes}")
        return status

    def walk(self, route, rules):
        links.memory.clear()
        Pace.cache.clear()
        address, taken = self.world.address(route), set()
        for method, who in rules.items():
            first = self.visit(leader := "subject" if who == "subject" else "owner", method, address)
            # A method that the address does not have is tried by one more, who has no business there.
            others = ["outsider"] if first == 405 else sorted(MAY["anyone"] - {leader})
            statuses = {leader: first} | {name: self.visit(name, method, address) for name in others}
            admitted = {name for name, status in statuses.items() if not is_refusal(status)}
            if admitted != (set() if first == 405 else MAY[who]):
                self.faults.append(f"{method} {route} is for {who}, and gave {statuses}")
            if admitted:
                taken.add(who)
            if admitted and PART_OF_A_STUDY.search(route):
                self._through_another_study(route, method)
        if unused := set(rules.values()) - taken - {"nobody"}:
            self.faults.append(f"{route} let no {unused} in")

    def _through_another_study(self, route, method):
        address = self.world.address(route, study_id=self.world.others_study.pk)
        if (status := self.visit("outsider", method, address)) != 404:
            self.faults.append(f"{method} {route} gave {status} under another study's id")


def is_refusal(status):
    return status in (401, 403, 404, 405)


def _text_in(content):
    if content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    return content.decode(errors="replace")


def test_every_address_admits_just_those_in_the_table_and_leaks_nothing(owner):
    table, routes = read_table(), {PARAMETER.sub(r"<\1>", route): route for route in every_route()}
    assert set(routes) == set(table), "tests/access/table.txt must say who may use each route"
    walker = Walker(World(owner))

    for name, route in routes.items():
        walker.walk(route, table[name])

    assert not walker.faults, "\n".join(walker.faults)
    # Each was there to be leaked.
    assert walker.seen == {secret for secrets in walker.world.secrets.values() for secret in secrets}
