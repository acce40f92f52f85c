import base64
import subprocess
import sys
from unittest.mock import patch

import pytest
import time_machine
from django.db import OperationalError
from django.test import Client

from belieflab.api import tokens
from belieflab.api.models import Token
from belieflab.api.policies import REQUESTS_A_MINUTE
from studies import roster
from tests.accounts.people import PASSWORD
from tests.api.calling import Caller
from tests.subjects import run_jobs, soup

JSON = "application/json"
MISTAKES = {
    "no address": ("GET", "nothing/here", "", JSON, 404, "no such address"),
    "no study": ("GET", f"studies/{10**30}", "", JSON, 404, "no such address"),
    "no page": ("GET", "studies?page=9", "", JSON, 404, "Invalid page"),
    "method": ("DELETE", "studies", "", JSON, 405, "DELETE"),
    "method on the schema": ("POST", "openapi.json", "", JSON, 405, "only be read"),
    "media type": ("POST", "studies", "start=blank", "application/x-www-form-urlencoded", 415, "Unsupported"),
    "not JSON": ("POST", "studies", "{'start'", JSON, 400, "line 1, column 2"),
    "not text": ("POST", "studies", b'{"start": "\xff"}', JSON, 400, "UTF-8"),
    "not an object": ("POST", "studies", "[1]", JSON, 400, "Expected a dictionary"),
    "null": ("POST", "studies", "null", JSON, 400, "No data"),
    "misspelt": (
        "POST",
        "studies",
        '{"stat": "blank"}',
        JSON,
        400,
        "stat: There is no such field. The fields are start",
    ),
    "twice": ("POST", "studies", '{"start": "blank", "start": "blank"}', JSON, 400, "given twice"),
    "half a character": ("POST", "networks", '{"bif": "\\ud83d"}', JSON, 400, "half of a character"),
    "nested": ("POST", "studies", "[" * 100_000, JSON, 400, "limit of 20 levels"),
    "many values": ("POST", "studies", str([0] * 60_000), JSON, 400, "50,000 values"),
    "long": ("POST", "studies", " " * 3_000_000, JSON, 413, "2.5 MB"),
    "broken form": ("POST", "archives", "x", "multipart/form-data", 400, "boundary"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_every_mistake_has_the_one_shape_and_names_its_cause(api, name):
    method, address, body, media_type, status, cause = MISTAKES[name]

    response = api.client.generic(method, f"/api/v1/{address}", body, media_type, headers={"Accept": "text/html"})

    assert (response.status_code, list(response.json())) == (status, ["code", "message", "fields"])
    assert cause in response.json()["message"]


def test_a_field_at_fault_is_named(api, study):
    refusal = api("PATCH", f"studies/{study.pk}/fielding", {"cap": -1, "ways_back": ["", None]}, 400)

    assert list(refusal["fields"]) == ["cap", "ways_back.1"]


def test_an_oversized_upload_is_refused_unread(api):
    response = api.client.post("/api/v1/archives", CONTENT_LENGTH=str(60 * 2**20))

    assert (response.status_code, response.json()["code"]) == (413, "too_large")


@pytest.mark.parametrize(("error", "status"), [(OperationalError("gone"), 503), (KeyError("private"), 500)])
def test_a_failure_is_logged_and_not_shown(api, error, status, caplog):
    with patch.object(tokens, "owner_of", side_effect=error):
        response = api.send("GET", "studies")

    assert (response.status_code, "Retry-After" in response) == (status, status == 503)
    assert error.args[0] not in response.json()["message"]
    assert error.args[0] in caplog.text


def test_pages_list_everything_once_in_a_fixed_number_of_queries(api, study, django_assert_max_num_queries):
    roster.add_unnamed_places(study, 250)
    run_jobs()
    address, seen = f"/api/v1/studies/{study.pk}/roster", []

    while address:
        with django_assert_max_num_queries(8):
            page = api.client.get(address).json()
        address, seen = page["next"], [*seen, [entry["contact"]["id"] for entry in page["results"]]]

    assert [len(ids) for ids in seen] == [100, 100, 50]
    assert len({each for ids in seen for each in ids}) == page["count"] == 250


@pytest.mark.database_independent
def test_the_rate_is_limited_for_each_researcher_whichever_token_they_use(api, owner, django_user_model):
    second, other = Caller.of(owner), Caller.of(django_user_model.objects.create_user("other"))

    with time_machine.travel("2030-01-01", tick=False) as clock:
        assert {api.send("PUT", "studies").status_code for _ in range(REQUESTS_A_MINUTE)} == {405}
        refused = second.send("GET", "studies")
        other.get("studies")
        clock.shift(int(refused["Retry-After"]))
        second.get("studies")

    assert (refused.status_code, refused.json()["code"]) == (429, "throttled")


def test_another_origin_may_call_the_api_without_cookies_and_may_read_no_page(api, client):
    origin = {"Origin": "https://front-end.example"}
    asking = origin | {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "authorization"}

    replies = [
        preflight := client.options("/api/v1/step", headers=asking),
        api.client.get("/api/v1/studies", headers=origin),
        client.get("/api/v1/studies", headers=origin),
        api.client.post("/api/v1/archives", CONTENT_LENGTH=str(60 * 2**20), headers=origin),
    ]

    assert [each.status_code for each in replies] == [200, 200, 401, 413]
    assert {each["Access-Control-Allow-Origin"] for each in replies} == {"*"}
    assert not any("Access-Control-Allow-Credentials" in each for each in replies)
    assert "authorization" in preflight["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Origin" not in client.get("/sign-in/", headers=origin)


def test_a_token_needs_the_password_is_shown_once_and_can_be_revoked(researcher):
    assert researcher.post("/account/tokens/", {"name": "R", "current_password": "wrong"}).status_code == 400
    made = researcher.post("/account/tokens/", {"name": "R", "current_password": PASSWORD})
    api = Caller(soup(made).select_one("#secret").text)

    api.get("studies")
    listed = researcher.get("/account/tokens/")
    assert "no-store" in made["Cache-Control"]
    assert "last used" in listed.text
    assert api.secret[10:-4] not in listed.text + repr(Token.objects.values().get())
    researcher.post(soup(listed).select_one(".token form")["action"])
    assert api("GET", "studies", status=401)["code"] == "unauthenticated"


def test_a_new_password_revokes_every_token_and_a_mere_rehash_does_not(api, owner, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.ScryptPasswordHasher", *settings.PASSWORD_HASHERS]
    assert owner.check_password(PASSWORD)
    assert owner.password.startswith("scrypt")
    api.get("studies")

    owner.set_password("another long phrase")
    owner.save()

    api("GET", "studies", status=401)


def test_neither_a_cookie_nor_a_password_opens_the_api_and_a_token_opens_no_page(api, researcher):
    basic = {"Authorization": "Basic " + base64.b64encode(f"owner:{PASSWORD}".encode()).decode()}

    assert researcher.get("/api/v1/studies").status_code == 401
    assert Client().get("/api/v1/studies", headers=basic).status_code == 401
    assert api.client.get("/account/tokens/").url.startswith("/sign-in/")


@pytest.mark.database_independent
def test_a_subjects_pages_load_nothing_of_the_rest_framework():
    script = """
import sys, django
django.setup()
from django.core.management import call_command
from django.test import Client
from tests.subjects import Visitor, make_study
call_command("migrate", verbosity=0)
Visitor(make_study(None).join_url, Client(SERVER_NAME="localhost")).finish()
def loaded(): return any(name.startswith(("rest_framework", "drf_")) for name in sys.modules)
before = loaded()
Client(SERVER_NAME="localhost").get("/api/v1/studies")
print(before, loaded())
"""
    env = {"DJANGO_SETTINGS_MODULE": "tests.settings"}

    assert subprocess.check_output([sys.executable, "-c", script], env=env, text=True).split() == ["False", "True"]
