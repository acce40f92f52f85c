"""From the dashboard to a report and an archive, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import DESK, PHONE, check


def images_have_loaded(page):
    for image in page.locator("main img").all():
        expect(image).not_to_have_js_property("naturalWidth", 0)


def download(page, file_name, folder):
    page.get_by_role("button", name=f"Make {file_name}").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name=f"Download {file_name}").click()
    saved.value.save_as(folder / file_name)
    return folder / file_name


@pytest.fixture(scope="module")
def results_url(start_chromium, site, signed_in):
    """The dashboard of a study of its own, with 60 simulated subjects."""
    with start_chromium() as browser:
        page = browser.new_page(storage_state=signed_in)
        page.goto(f"{site.url}/studies/new/")
        page.locator("[name=start][value=credit]").click()
        study_url = page.url.partition("/design/")[0]
        page.get_by_role("link", name="Analysis", exact=True).click()
        page.get_by_label("Calculus or direction?").check()
        check(page, "analysis-plan")
        page.get_by_role("button", name="Save and continue").click()
        page.get_by_role("link", name="Launch", exact=True).click()
        page.get_by_role("button", name="Launch").click()
        page.goto(f"{study_url}/results/simulated/")
        page.get_by_label("How many").fill("60")
        page.get_by_role("button", name="Add simulated subjects").click()
        expect(page.locator("#findings")).to_contain_text("of 60 scored")
        expect(page.locator("#catching-up")).to_be_empty()
        return page.url


@pytest.mark.parametrize("device", [DESK, PHONE | {"color_scheme": "dark"}], ids=["desk", "dark phone"])
def test_every_page_of_results_is_accessible_and_labelled_as_simulated(results_url, signed_in, new_page, device):
    page = new_page(storage_state=signed_in, **device)
    page.goto(results_url)
    for name in ("Overview", "Effects", "Exclusions", "Explanations", "Groups", "Beliefs", "Download"):
        page.get_by_role("navigation", name="Which results").get_by_role("link", name=name).click()
        expect(page.locator("main h2").first).to_contain_text("(simulated)")
        images_have_loaded(page)
        check(page, f"results-{name.lower()}")
    page.get_by_role("link", name="External validity").click()
    images_have_loaded(page)
    check(page, "results-figure")


def test_an_exclusion_reaches_the_report_and_survives_the_archive(site, results_url, signed_in, new_page, tmp_path):
    page = new_page(storage_state=signed_in)
    page.goto(results_url)
    page.locator("#table-1 tbody a").first.click()
    page.get_by_label("Reason").fill("Saw the answers <b>beforehand</b>")
    page.get_by_role("button", name="Exclude simulated-").click()
    images_have_loaded(page)
    check(page, "results-subject")
    page.get_by_role("link", name="Exclusions", exact=True).click()
    expect(page.locator("#flow")).to_contain_text("Saw the answers <b>beforehand</b>")

    page.get_by_role("link", name="Download", exact=True).click()
    report, archive = download(page, "report.html", tmp_path), download(page, "psych-ds.zip", tmp_path)
    page.goto(results_url)
    table_2 = page.locator("#table-2 table").inner_text()
    page.goto(f"{site.url}/studies/archives/")
    page.get_by_label("The archive").set_input_files(archive)
    check(page, "load-archive")
    page.get_by_role("button", name="Load the archive").click()
    expect(page.locator("#table-2 table")).to_have_text(table_2, use_inner_text=True)
    assert page.url != results_url

    page.goto(report.as_uri())
    expect(page.locator("main")).to_contain_text("1 subject was excluded by name after launch")
    images_have_loaded(page)
    check(page, "report")
