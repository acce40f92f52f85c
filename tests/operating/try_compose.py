"""Runs the manual's Compose commands on what is committed, and uses the result in Chromium.

python -m tests.operating.try_compose

It needs Docker, and ports 80, 443 and 8000. It works in a Compose project of its own, and leaves only images.
"""

import json
import re
import secrets
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from tests import servers
from tests.browser.conftest import CHROMIUM
from tests.browser.designing import answer_until, launch
from tests.browser.driving import PASSWORD, Mouse, make_first_account
from tests.operating.installations import ROOT

PLAIN, SECURE = "http://127.0.0.1:8000", "https://localhost"
RESULTS = "/studies/1/results/people/"


class Compose:
    def __init__(self, folder):
        self.folder = Path(folder)
        subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
        self.set(COMPOSE_PROJECT_NAME=f"trial-{secrets.token_hex(4)}", POSTGRES_PASSWORD=secrets.token_hex(24))

    def set(self, **values):
        with (self.folder / ".env").open("a") as file:
            file.writelines(f"{name}={value}\n" for name, value in values.items())

    def __call__(self, words):
        done = subprocess.run(f"docker compose {words}", shell=True, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def wait_until_healthy(self, count):
        def states():
            return [json.loads(line)["Health"] for line in self("ps --format json").splitlines()]

        servers.wait_for(lambda: states() == ["healthy"] * count, seconds=240, pause=2)


def take_part(page, join_url):
    """Return the personal link."""
    page.goto(join_url)
    answer_until(Mouse(page), "#finished")
    return page.url


def wait_until_scored(page, url, count):
    servers.wait_for(lambda: page.request.get(f"{url}{RESULTS}scores.csv").text().count("\n") == 1 + count)


def run_a_study(compose, page):
    """Return the paths of the join link and of a personal link."""
    compose("up --detach --build")
    compose.wait_until_healthy(6)
    assert compose("exec -T web id -u").strip() != "0"
    first_link = re.search(r"Researchers: (\S+)", compose("logs web"))[1]
    make_first_account(page, servers.Site(None, PLAIN, first_link, ""))
    page.goto(f"{PLAIN}/studies/new/")
    page.locator("button[value=credit]").click()
    join_url = launch(page)
    personal = take_part(page, join_url)
    wait_until_scored(page, PLAIN, 1)
    page.goto(f"{PLAIN}{RESULTS}download/")
    page.locator("button[value=archive]").click()
    expect(page.locator("a[href$='download/archive/']")).to_be_visible()  # A worker wrote it, and web can read it.
    assert personal.split("/")[-2] not in compose("logs")
    return join_url.removeprefix(PLAIN), personal.removeprefix(PLAIN)


def upgrade(compose, page, personal):
    compose("down")
    compose("up --detach --build")
    page.goto(PLAIN + personal)
    expect(page.locator("#finished")).to_be_visible()


def move_to_new_volumes(compose, page):
    compose("exec -T web belieflab backup - > monday.zip")
    compose("down --volumes")
    compose("run --rm -T web belieflab restore - < monday.zip")
    compose("up --detach")
    sign_in_and_download(page, PLAIN)


def turn_on_tls(compose, page, join):
    """Caddy signs a certificate for localhost by itself."""
    compose.set(BELIEFLAB_URL=SECURE, COMPOSE_PROFILES="tls")
    compose("up --detach")
    compose.wait_until_healthy(7)
    assert "no issues" in compose("exec -T web belieflab check --deploy")
    personal = take_part(page, f"http://localhost{join}")
    assert personal.startswith(SECURE)
    assert personal.split("/")[-2] not in compose("logs")
    sign_in_and_download(page, SECURE)
    wait_until_scored(page, SECURE, 2)


def sign_in_and_download(page, url):
    page.goto(f"{url}/sign-in/")
    page.get_by_label("Username").fill("researcher")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="Studies")).to_be_visible()
    assert page.request.get(f"{url}{RESULTS}download/archive/").body().startswith(b"PK")


if __name__ == "__main__":
    expect.set_options(timeout=90_000)
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        compose = Compose(folder)
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(ignore_https_errors=True)
        try:
            join, personal = run_a_study(compose, page)
            print("Every service is healthy, and a subject was scored and exported.", flush=True)
            upgrade(compose, page, personal)
            print("The subject is still there after `down` and `up`.", flush=True)
            move_to_new_volumes(compose, page)
            print("A backup was restored into new volumes.", flush=True)
            turn_on_tls(compose, page, join)
            print("Behind TLS, a subject finished and `check --deploy` is clean.", flush=True)
        finally:
            compose("down --volumes")
