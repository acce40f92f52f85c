"""Requests to a real server. A door returns the reply, and `says` is a pattern for its status and text."""

import json
from functools import partial

import requests
from django.contrib.auth.models import User
from django.test import Client

from belieflab.api import tokens
from studies.roster import add_unnamed_places
from tests.limits.capped import MB, Case
from tests.subjects import Visitor, make_study, run_jobs


def to_api(site, body, path="studies"):
    arguments = body if isinstance(body, dict) else {"data": body, "headers": {"Content-Type": "application/json"}}
    return site.api.post(f"{site.url}/api/v1/{path}", **arguments)


def to_hand_in(site, arguments):
    return requests.post(site.hand_in_url, **arguments)


def calls(site, count):
    """On a busy machine the first may be a minute old before the last, so this goes on until one is refused."""
    for made in range(1, 5 * count):
        if (reply := site.hasty.get(f"{site.url}/api/v1/studies/0")).status_code == 429:
            assert made >= count
            break
    return reply


def page_of_list(site, size):
    return site.api.get(f"{site.url}/api/v1/studies/{site.study}/roster", params={"page_size": size})


def with_file(megabytes):
    return lambda: {"data": {"step": 1, "rules": "a", "justification": "b"}, "files": {"file": bytes(megabytes * MB)}}


def fields(count):
    return lambda: {"data": {f"f{n}": "" for n in range(count)}}


def values(count):
    return lambda: json.dumps({"protocol": [0] * count}, separators=(",", ":")).encode()


CASES = {
    "a request": Case(
        to_hand_in,
        with_file(60),
        "413 .*The limit is 50 MB",
        "promises: request | 51 MB",
        "belieflab.middleware.MOST_REQUEST_BYTES",
    ),
    "a form's text": Case(to_hand_in, lambda: {"data": {"rules": "x" * 50 * MB}}, r"400 .*2\.5 MB", "promises: 2.5 MB"),
    "a form's fields": Case(to_hand_in, fields(200_000), "400 .*1,000 fields", "promises: 1,000 fields"),
    "a hand-in's file": Case(
        to_hand_in,
        with_file(50),
        "400 .*larger than 10 MB, so nothing",
        "studies: file of 10 MB",
        "steps.hand_in.MOST_MEGABYTES",
        "steps.hand_in.MOST_BYTES",
    ),
    "an API request": Case(to_api, with_file(60), "413 .*limit of 50 MB"),
    "API fields": Case(
        to_api, lambda: fields(2000)() | {"files": {"file": b"{}"}}, "413 .*too many fields. The limit is 1,000"
    ),
    "a JSON body": Case(to_api, lambda: b"[%s0]" % (b"0," * 25 * MB), r"413 .*at most 2\.5 MB", "api: body | 2.5 MB"),
    "JSON values": Case(
        to_api, values(MB), "400 .*at most 50,000 values", "api: 50,000 values", "api.policies.MOST_VALUES"
    ),
    "JSON nesting": Case(to_api, lambda: b"[" * 2 * MB, "400 .*limit of 20 levels", "api: 20 levels"),
    "a page of a list": Case(page_of_list, lambda: 10**9, "200 .*page=2", "api: 100 items, or `page_size` up to 1,000"),
    "a token's name": Case(
        partial(to_api, path="account/tokens"),
        lambda: json.dumps({"name": "x" * MB}).encode(),
        "400 .*no more than 80 characters",
        "promises: token's name | 80 characters",
        "api.models.LONGEST_NAME",
    ),
    "API rate": Case(calls, lambda: 1201, "429 .*1,200", "api: 1,200 a minute", "api.policies.REQUESTS_A_MINUTE"),
}


def prepare():
    """Runs in the server's installation, and prints what the doors need."""
    owner, other = (User.objects.create_user(name) for name in ("owner", "other"))
    study = make_study(owner, waves=[{"size": 66, "hand_in": True}])
    add_unnamed_places(study, 1001)
    run_jobs()
    visitor = Visitor(study.join_url, Client(SERVER_NAME="127.0.0.1")).go_to("[name=rules]")
    print(study.pk, visitor.subject.token, tokens.issue(owner, "tests"), tokens.issue(other, "tests"))
