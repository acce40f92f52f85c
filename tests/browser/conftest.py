import shutil
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

from tests import servers
from tests.browser.driving import DESK, first_researchers_cookies

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def start_chromium():
    """Each test has a Chromium of its own. Closing one is given up after 30 s, but closing a profile never is."""
    if not CHROMIUM:
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        yield partial(playwright.chromium.launch, executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def new_page(start_chromium):
    """Opens pages, each in a browser profile of its own, and fails the test on any script or policy error."""
    problems = []

    def open_page(**options):
        page = browser.new_context(**(DESK | options)).new_page()
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and problems.append(line.text))
        return page

    with start_chromium() as browser:
        yield open_page
    assert problems == []


@pytest.fixture(scope="session")
def site(start_chromium, tmp_path_factory):
    """The demo, served as `bin/start` serves it, on the suite's kind of database."""
    with servers.serving(tmp_path_factory.mktemp("site"), DATABASE_URL=servers.empty_database_url()) as site:
        yield site


@pytest.fixture(scope="session")
def signed_in(start_chromium, site):
    """The cookies of the site's first researcher, for `new_page(storage_state=...)`."""
    return first_researchers_cookies(start_chromium, site)
