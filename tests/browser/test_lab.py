import pytest
from playwright.sync_api import expect

from tests.browser.driving import PHONE, check, press

LOOKS = pytest.mark.parametrize("look", [{}, PHONE | {"color_scheme": "dark"}], ids=["desk", "phone"])


def open_lab(new_page, site, signed_in, look):
    page = new_page(storage_state=signed_in, **look)
    page.goto(f"{site.url}/lab/")
    return page


def expect_figure(page):
    expect(page.get_by_role("heading", name="What came out")).to_be_visible()
    expect(page.locator(".exhibit img").first).to_have_js_property("naturalWidth", 538)


@LOOKS
def test_an_experiment_is_cancelled_and_another_runs_to_its_figure(site, new_page, signed_in, look):
    page = open_lab(new_page, site, signed_in, look)
    press(page, "Dependence", "link")
    check(page, "lab-new")
    page.get_by_label("Trials").fill("5000000")
    press(page, "Run the experiment")
    expect(page.locator("#outcome")).to_contain_text("% done")
    check(page, "lab-running")
    press(page, "Cancel")
    expect(page.locator("#outcome")).to_contain_text("was cancelled")

    press(page, "Run another")
    press(page, "Dependence", "link")
    press(page, "Run the experiment")
    expect_figure(page)
    expect(page.locator(".lead")).to_contain_text("SB’s external validity is 1.000 at dependence 0")
    check(page, "lab-result")
    press(page, "Run another")
    check(page, "lab-home")


@LOOKS
def test_a_network_is_extended_asked_and_consulted(site, new_page, signed_in, look):
    page = open_lab(new_page, site, signed_in, look)
    press(page, "Open Figure 1")
    press(page, "Nodes", "link")
    expect(page.locator("network-drawing .node")).to_have_count(5)
    check(page, "lab-nodes")
    press(page, "Add a node")
    page.get_by_label("Name").fill("Test")
    page.get_by_label("H", exact=True).check()
    press(page, "Add the node")
    page.get_by_label("yes, if true").fill("1")
    page.get_by_label("no, if true").fill("0")
    check(page, "lab-node")
    press(page, "Save the probabilities")
    press(page, "Text", "link")
    check(page, "lab-text")

    press(page, "Ask", "link")
    press(page, "Set Test = yes", "link")
    # 0.3 / (0.3 + 0.7 × 0.5)
    expect(page.locator("#n1")).to_contain_text("0.4615")
    check(page, "lab-query")

    press(page, "Use", "link")
    page.get_by_label("Hypothesis").select_option("H=true")
    press(page, "Propose findings")
    page.get_by_label("Shape").select_option("layered")
    press(page, "Derive the rules")
    expect(page.get_by_role("link", name="Subjective Bayes")).to_be_visible()
    check(page, "lab-use")
    press(page, "Subjective Bayes", "link")
    press(page, "Start a consultation")
    page.goto(page.url + "?answer=Test")
    press(page, "yes")
    expect(page.locator("#exact td")).to_have_text(["0.462"] * 3)
    check(page, "lab-panel")


@LOOKS
def test_a_draft_is_given_its_power(site, new_page, signed_in, look):
    page = open_lab(new_page, site, signed_in, look)
    press(page, "Open Figure 1")
    press(page, "Use", "link")
    page.get_by_label("Hypothesis").select_option("H=true")
    press(page, "Propose findings")
    page.get_by_label("S2").check()
    press(page, "Make the study")
    page.goto(page.url.partition("design/")[0] + "power/")
    page.get_by_label("Trials").fill("100")
    press(page, "Simulate")
    expect_figure(page)
    check(page, "lab-power")
