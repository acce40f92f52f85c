"""From the Account page to the manual's own examples, against a real server."""

import re
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from tests import servers
from tests.api.answering import values_for
from tests.browser.driving import PASSWORD, PHONE, check, first_researchers_cookies

pytestmark = pytest.mark.database_independent
MANUAL = (Path(__file__).parents[2] / "docs/api.md").read_text()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One of its own, since the R example names a study by its number."""
    with servers.serving(tmp_path_factory.mktemp("api")) as site:
        yield site


@pytest.fixture(scope="module")
def signed_in(start_chromium, site):
    return first_researchers_cookies(start_chromium, site)


def make_token(page, site):
    page.goto(f"{site.url}/account/")
    page.get_by_role("link", name="Manage your tokens").click()
    page.get_by_label("What it is for").fill("R on my laptop")
    page.get_by_label("Current password").fill(PASSWORD)
    page.get_by_role("button", name="Make a token").click()
    return page.locator("#secret").inner_text()


def test_the_manuals_examples_run_until_their_token_is_revoked(new_page, site, signed_in):
    if not (rscript := shutil.which("Rscript")):
        pytest.skip("there is no Rscript on PATH")
    page = new_page(**PHONE, storage_state=signed_in, color_scheme="dark")
    env = {"BELIEFLAB_URL": site.url, "BELIEFLAB_TOKEN": make_token(page, site), "PATH": "/usr/bin:/bin"}
    check(page, "token-made")

    def run(program, language):
        [example] = re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)
        done = subprocess.run([program, "-"], input=example, env=env, capture_output=True, text=True, timeout=120)
        return done.stdout + done.stderr

    assert "automated-1 {'" in run(sys.executable, "python")
    assert run(rscript, "r").split() == ["cf", "rank", "sb", "6", "8", "6"]
    page.get_by_role("link", name="I have copied it").click()
    check(page, "tokens")
    page.get_by_role("button", name="Revoke R on my laptop").click()
    assert "was revoked" in run(sys.executable, "python")


@pytest.mark.parametrize("look", [{}, PHONE | {"color_scheme": "dark"}], ids=["desk", "dark phone"])
def test_the_reference_tries_an_operation_and_asks_no_other_host(new_page, site, signed_in, look):
    page, asked = new_page(**look, storage_state=signed_in), []
    token = make_token(page, site)
    page.on("request", lambda request: asked.append(request.url))

    page.goto(f"{site.url}/api/v1/")
    page.get_by_role("button", name="Authorize").click()
    page.locator(".modal-ux input").first.fill(token)
    page.get_by_role("button", name="Apply credentials").first.click()
    page.get_by_role("button", name="Close").first.click()
    page.locator("#operations-tag-Studies").click()
    page.locator("#operations-Studies-list_your_studies .opblock-summary-control").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table")).to_contain_text('"role": "owner"')
    assert [url for url in asked if not url.startswith((site.url, "data:"))] == []
    check(page, "api-reference")


@pytest.fixture
def other_origin(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


def launch(site, token, **changes):
    """A function that calls the API under the new study's address."""

    def call(method, path, body=None):
        reply = requests.request(method, address + path, json=body, headers={"Authorization": f"Bearer {token}"})
        reply.raise_for_status()
        return reply

    address = f"{site.url}/api/v1/studies"
    address += f"/{call('POST', '', {'start': 'credit-rating'}).json()['id']}/"
    call("PUT", "protocol", {"protocol": call("GET", "protocol").json()["protocol"] | changes})
    call("POST", "launch")
    return call


def test_a_front_end_on_another_origin_takes_every_step_and_reads_no_page(new_page, site, signed_in, other_origin):
    page = new_page(storage_state=signed_in)
    study = launch(site, make_token(page, site), waves=[{"size": 66, "hand_in": True}])
    key = study("POST", "automated-subjects").json()["key"]
    page.goto(other_origin)
    page.add_script_tag(content=re.findall(r"```js\n(.*?)```", MANUAL, re.DOTALL)[0])
    attach = """([server, key]) => {
        const body = new FormData();
        body.set("step", 1);
        body.set("values", JSON.stringify({ rules: "If", justification: "As" }));
        body.set("file", new Blob(["My rules"]), "rules.txt");
        const headers = { Authorization: `Bearer ${key}` };
        return fetch(`${server}/api/v1/step`, { method: "POST", headers, body }).then((reply) => reply.json());
    }"""

    def send(*answer):
        return page.evaluate("(given) => step(...given).catch((error) => error.message)", [site.url, key, *answer])

    step = send()
    assert "The fields are" in send({"stop": 0})
    while step["kind"] != "finished":
        is_hand_in = step["most_file_bytes"]
        step = (
            page.evaluate(attach, [site.url, key])
            if is_hand_in
            else send({"step": step["step"], "values": values_for(step)})
        )

    assert study("GET", "cohorts/automated/subjects/1").json()["stage"] == "finished"
    assert study("GET", f"hand-ins/{study('GET', 'hand-ins').json()['results'][0]['id']}/file").text == "My rules"
    read = "([url, credentials]) => fetch(url, { credentials }).then((reply) => reply.status, () => 'blocked')"
    tries = [("api/v1/studies", "omit"), ("api/v1/studies", "include"), ("sign-in/", "omit")]
    assert [page.evaluate(read, [f"{site.url}/{path}", mode]) for path, mode in tries] == [401, "blocked", "blocked"]


def test_a_saved_questionnaire_and_its_rulers_print_as_their_pages_do(new_page, site, signed_in, tmp_path):
    page = new_page(storage_state=signed_in)
    study = launch(site, make_token(page, site))
    paper = f"{site.url}/studies/{study('GET', '').json()['id']}/paper/"
    page.emulate_media(media="print")

    def boxes(address):
        page.goto(address)
        return page.locator("main *").evaluate_all("(all) => all.map((each) => each.getBoundingClientRect().toJSON())")

    for name, path in {"questionnaires/sb-cf.html": "questionnaire/sb-cf/", "rulers.html": "rulers/"}.items():
        (saved := tmp_path / Path(name).name).write_bytes(study("GET", name).content)
        assert boxes(saved.as_uri()) == boxes(paper + path) != []
