"""From a real table to a scored subject, with no code."""

import csv
import io
import subprocess

import pytest
from playwright.sync_api import expect
from scipy.stats import spearmanr

from tests import servers
from tests.browser.designing import answer_until, launch, open_section, save
from tests.browser.driving import DESK, PHONE, Touch, check


@pytest.fixture
def page(new_page, signed_in, request):
    return new_page(storage_state=signed_in, **getattr(request, "param", DESK))


def choose_columns(page, site, path, outcome, attributes):
    page.goto(site.url)
    page.get_by_role("button", name="New study").click()
    check(page, "new-study")
    page.get_by_label("Spreadsheet of cases").set_input_files(path)
    page.get_by_role("button", name="Read the spreadsheet").click()
    page.get_by_label(f"{outcome} is the outcome").check()
    for attribute in attributes:
        page.get_by_label(f"{attribute} is an attribute", exact=True).check()
    check(page, "import-columns")
    page.get_by_role("button", name="Continue to the levels").click()


def use_cases(page):
    check(page, "import-levels")
    page.get_by_role("button", name="Use these cases").click()
    expect(page.get_by_role("heading", name="imported cases")).to_be_visible()
    check(page, "design-cases")


def gold_order(page):
    rows = page.get_by_role("region", name="Profiles").locator("tbody tr").all()
    cells = [[" ".join(text.split()) for text in row.locator("th, td").all_inner_texts()] for row in rows]
    return {profile: rest for profile, *rest in cells if rest[0]}


def launch_answer_and_score(page, new_page, outcome, tmp_path):
    """The subject ranks as the designer's gold order says. Return the answers that the study exports."""
    open_section(page, "Cases")
    gold = {frozenset(profile.split(", ")): float(cells[0]) for profile, cells in gold_order(page).items()}

    def gold_rank(text):
        return next(rank for labels, rank in gold.items() if all(f"{label} " in f"{text} " for label in labels))

    subject = Touch(new_page(**PHONE))
    subject.page.goto(launch(page))
    check(page, "fielding")
    answer_until(subject, "#finished", gold_rank)

    page.get_by_role("link", name="Results").click()
    expect(page.locator("#table-1 tbody tr")).to_have_count(1)
    for name in ("cases", "answers", "scores"):
        (tmp_path / name).write_bytes(page.request.get(f"{page.url}{name}.csv").body())
    command = [servers.BELIEFLAB, "score", tmp_path / "cases", tmp_path / "answers", "--outcome", outcome]
    [recomputed] = csv.DictReader(
        io.StringIO(subprocess.run(command, capture_output=True, text=True, check=True).stdout)
    )
    [stored] = csv.DictReader(io.StringIO((tmp_path / "scores").read_text()))
    measures = ["reliability", "sb_external", "cf_external", "sb_descriptive", "cf_descriptive"]
    assert [float(stored[name]) for name in measures] == [float(recomputed[name]) for name in measures]
    # The subject ties nothing, so ties in the gold ranking keep this below 1.
    assert float(stored["reliability"]) == pytest.approx(spearmanr(range(len(gold)), sorted(gold.values())).statistic)
    return list(csv.DictReader(io.StringIO((tmp_path / "answers").read_text())))


def test_titanic_has_a_four_level_attribute_and_profiles_with_no_cases(shared, site, page, new_page, tmp_path):
    choose_columns(page, site, shared / "data/cases/titanic.csv", "survived", ["status", "age", "sex"])
    use_cases(page)
    expect(page.locator("main")).to_contain_text("2,201 imported cases")
    expect(page.locator("main")).to_contain_text("2 more possible profiles have no cases")
    gold = gold_order(page)
    assert len(gold) == 14
    assert gold["Status: second, Age: adult, Sex: male"][:3] == ["14", "168", "0.08"]
    assert gold["Status: first, Age: child, Sex: female"][1] == "Thin 1"

    open_section(page, "Story")
    page.get_by_label("What one case is called").fill("passenger")
    page.get_by_label("Story", exact=True).fill("A ship has **sunk**. <script>alert(1)</script>")
    expect(page.locator("[data-preview] strong")).to_have_text("sunk")
    expect(page.locator("[data-preview]")).to_contain_text("<script>alert(1)</script>")
    check(page, "design-story")
    page.get_by_role("button", name="Save and continue").click()
    page.locator("[name='outcome.levels.0.phrase']").fill("survived")
    expect(page.locator("[data-preview]")).to_contain_text("All you know is that this passenger survived.")
    check(page, "design-attributes")
    save(page)

    answers = launch_answer_and_score(page, new_page, "survived=yes", tmp_path)
    shares = [
        float(row["value"]) for row in answers if row["task"] == "sb" and row["status"] and row["survived"] == "yes"
    ]
    assert sorted(shares) == [0.1, 0.1, 0.1, 0.7]


def test_german_credit_is_cut_merged_and_narrowed_to_chosen_profiles(shared, site, page, new_page, tmp_path):
    choose_columns(
        page, site, shared / "data/cases/german-credit.csv", "risk", ["checking_account", "duration_months", "housing"]
    )
    page.get_by_label("Cut at").fill("12 24")
    for value, level in {"A11": "low", "A12": "low", "A13": "high", "A14": "none"}.items():
        page.get_by_label(f"Level for checking_account {value}").fill(level)
    use_cases(page)
    expect(page.locator("main")).to_contain_text("70% have the outcome “Risk: good”")
    ticked = page.locator("[name=profile]:checked")
    expect(ticked).to_have_count(10)
    ticked.nth(4).evaluate("box => box.click()")
    page.get_by_role("button", name="Rank the ticked profiles").click()
    expect(page.get_by_role("status")).to_contain_text("these 9 profiles")

    answers = launch_answer_and_score(page, new_page, "risk=good", tmp_path)
    assert sum(row["task"] == "rank" for row in answers) == 9
    assert {row["duration_months"] for row in answers} == {"", "under 12", "12 to under 24", "24 or more"}
    assert {row["checking_account"] for row in answers} == {"", "low", "high", "none"}


@pytest.mark.parametrize("page", [PHONE], indirect=True)
def test_acute_inflammations_is_utf16_with_decimal_commas_and_needs_no_training(shared, site, page, new_page, tmp_path):
    choose_columns(
        page,
        site,
        shared / "data/cases/acute-inflammations.txt",
        "nephritis",
        ["temperature", "lumbar pain", "burning"],
    )
    expect(page.locator("main")).to_contain_text("It runs from 35.5 to 41.5")
    page.get_by_label("Cut at").fill("38,0")
    use_cases(page)
    expect(page.locator("main")).to_contain_text("120 imported cases")

    open_section(page, "Training")
    page.get_by_role("button", name="Remove wave").click()
    expect(page.locator("main")).to_contain_text("There is no training")
    open_section(page, "Questions")
    page.get_by_label("Add an attention check").check()
    page.get_by_role("button", name="Add a background question").click()
    expect(page.get_by_role("heading", name="Background question 1")).to_be_visible()
    check(page, "design-questions")

    answers = launch_answer_and_score(page, new_page, "nephritis=yes", tmp_path)
    assert {row["temperature"] for row in answers} == {"", "under 38", "38 or more"}
