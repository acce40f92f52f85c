"""Passwords, links and tokens."""

import time

import time_machine
from django.test import Client

from belieflab.api import tokens
from tests.accounts.people import PASSWORD, sign_in
from tests.limits.capped import Case
from tests.limits.making import owner
from tests.subjects import make_study, text_of


def last_of(replies):
    """Only the last may be turned away. The clock stands still, so that all of them fall in one minute."""
    with time_machine.travel(time.time(), tick=False):
        *earlier, last = replies
    return 429 not in {reply.status_code for reply in earlier} and last.status_code == 429 and text_of(last)


def wrong_passwords(count):
    return last_of(sign_in(Client(), owner().username, "wrong") for _ in range(count))


def wrong_links(count):
    client = Client()
    return last_of(client.get("/s/wrong/") for _ in range(count))


def right_link_after(misses):
    client, links = Client(), [make_study(owner()).join_url for _ in range(2)]

    def replies():
        for link, count in zip(links, [misses - 1, 1], strict=True):
            for _ in range(count):
                client.get("/s/wrong/")
            yield client.get(link)

    return last_of(replies())


def link_opened_before(hours):
    client, link = Client(), make_study(owner()).join_url

    client.get(link)
    with time_machine.travel(time.time() + hours * 3600 + 1, tick=False):
        for _ in range(600):
            client.get("/s/wrong/")
        return last_of([client.get(link)])


def new_password(password):
    (client := Client()).force_login(owner())
    fields = {
        "current_password": PASSWORD,
        "old_password": PASSWORD,
        "new_password1": password,
        "new_password2": password,
    }
    return text_of(client.post("/account/password/", fields))


def issue_tokens(count):
    for _ in range(count):
        tokens.issue(owner(), "another")


CASES = {
    "wrong passwords": Case(
        wrong_passwords,
        lambda: 10,
        "Wait 15 minutes",
        "promises: 10 for one name from one address, then 15 minutes",
        "belieflab.settings.AXES_FAILURE_LIMIT",
    ),
    "a short password": Case(
        new_password, lambda: "k3!x9#q2z", "too short. It must contain at least 10", "promises: at least 10 characters"
    ),
    "wrong links": Case(
        wrong_links,
        lambda: 61,
        "try again in a minute",
        "promises: after 60 in a minute they get 429",
        "belieflab.links.MISSES_BEFORE_WARNING",
    ),
    "a flood of links": Case(
        right_link_after,
        lambda: 600,
        "try again in a minute",
        "promises: after 600 in a minute",
        "belieflab.links.MISSES_BEFORE_REFUSAL",
    ),
    "a link of long ago": Case(link_opened_before, lambda: 4, "try again in a minute", "promises: in the last 4 hours"),
    "tokens": Case(issue_tokens, lambda: 21, "You have 20 tokens", "api: Tokens | 20", "api.tokens.MOST_TOKENS"),
}
