"""Three subjects take the demo on PostgreSQL, Redis and Celery, started with docker-compose.yml's own commands."""

import csv
import io
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml
from playwright.sync_api import expect

from tests import servers
from tests.browser.driving import PHONE, Keyboard, Mouse, Touch, check, make_first_account
from tests.subjects import best_companies_first

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]
# How far each subject leans towards each end's label.
STRENGTHS = {"Private": 80, "Non-unionized": 67, "Consumer goods": 55}


@pytest.fixture
def stack(start_chromium, tmp_path):
    if not (servers.INITDB and servers.REDIS):
        pytest.skip("PostgreSQL's and Redis's servers are not both installed")
    with ExitStack() as started:
        port, redis_port = servers.free_port(), servers.free_port()
        started.enter_context(servers.redis(redis_port))
        env = {
            "BELIEFLAB_URL": f"http://127.0.0.1:{port}",
            "CELERY_BROKER_URL": f"redis://127.0.0.1:{redis_port}/0",
            "DATABASE_URL": started.enter_context(servers.postgres()),
        }
        options = [*SERVICES["web"]["command"][2:], "--host", "127.0.0.1"]
        site = started.enter_context(servers.serving(tmp_path / "data", *options, port=port, **env))
        env["BELIEFLAB_DATA"] = str(tmp_path / "data")
        worker, _ = (
            started.enter_context(servers.running([servers.BELIEFLAB, *SERVICES[name]["command"][1:]], env))
            for name in ("worker", "dispatcher")
        )
        worker.printed("redis://")
        yield site


def position_for(page, slip):
    """A sensible subject's mark, whichever way round the scale is."""
    given, right = page.locator("#given").inner_text(), page.locator(".ends p").last.inner_text().split("\n")[-1]
    if "company" not in given:
        return 50
    good = {"Private": "private", "Non-unionized": "non-unionized", "Consumer goods": "consumer"}
    bad = {"Private": "public", "Non-unionized": " unionized", "Consumer goods": "industrial"}
    both = f"{given} {right}".lower()
    label = next(label for label in STRENGTHS if good[label] in both or bad[label] in both)
    agrees = (good[label] in both) == ("repa" in both)
    return STRENGTHS[label] + slip if agrees else 100 - STRENGTHS[label]


def take_part(subject, join_url, name, slip):
    page, marked = subject.page, []
    page.goto(join_url)
    check(page, f"{name}-consent")
    subject.consent()
    assert "/s/" in page.url
    for count in (16, 16, 34):
        expect(page.locator(".records li")).to_have_count(count)
        check(page, f"{name}-training")
        subject.advance()
    check(page, f"{name}-ranking-empty")
    subject.rank(best_companies_first, tie_second=slip > 0)
    check(page, f"{name}-ranking")
    subject.advance()
    for number in range(14):
        marked.append(position_for(page, slip))
        if number in (0, 7):
            check(page, f"{name}-practice")
        subject.mark(marked[-1])
        if number in (1, 8):
            check(page, f"{name}-scale")
        subject.advance()
    expect(page.locator("#finished tbody tr")).to_have_count(8)
    check(page, f"{name}-finished")
    return marked[1:7] + marked[8:]


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_mouse_keyboard_and_touch_subjects_reach_the_dashboard_with_the_scores_of_their_files(
    stack, new_page, tmp_path
):
    dashboard = new_page()
    make_first_account(dashboard, stack)
    dashboard.get_by_role("link", name="Credit rating").click()
    check(dashboard, "dashboard-empty")

    marks = {
        "s1": take_part(Mouse(new_page()), stack.join_url, "mouse", 0),
        "s2": take_part(Keyboard(new_page(color_scheme="dark")), stack.join_url, "keyboard", 20),
        "s3": take_part(Touch(new_page(**PHONE)), stack.join_url, "touch", -20),
    }

    # The dashboard has not been reloaded.
    expect(dashboard.locator("#table-1 tbody tr")).to_have_count(3)
    expect(dashboard.locator("#findings")).to_contain_text("From 3 of 3")
    expect(dashboard.locator("#findings img").first).to_be_visible()
    check(dashboard, "dashboard")
    files = {}
    for name in ("cases", "answers", "scores"):
        with dashboard.expect_download() as download:
            dashboard.get_by_role("link", name=f"{name}.csv").click()
        files[name] = tmp_path / f"{name}.csv"
        download.value.save_as(files[name])

    answers = rows(files["answers"].read_text())
    for name, positions in marks.items():
        assert [int(row["position"]) for row in answers if row["subject"] == name and row["position"]] == positions
    assert all(int(row["milliseconds"]) > 0 for row in answers)
    command = [servers.BELIEFLAB, "score", files["cases"], files["answers"], "--outcome", "loan=repaid"]
    recomputed = rows(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    measures = ["reliability", "sb_external", "cf_external", "sb_descriptive", "cf_descriptive"]
    assert recomputed[0]["reliability"] == "1"
    for ours, theirs in zip(rows(files["scores"].read_text()), recomputed, strict=True):
        assert [ours[name] for name in ("subject", *measures)] == [theirs[name] for name in ("subject", *measures)]
        shown = dashboard.locator("#table-1 tbody tr", has_text=ours["subject"]).locator("td")
        expect(shown).to_have_text([f"{float(theirs[name]):.2f}" for name in measures])
