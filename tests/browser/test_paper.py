from playwright.sync_api import expect

from tests.browser.designing import launch
from tests.browser.driving import PHONE, check

PIXELS_PER_MM = 96 / 25.4


def test_a_printed_line_is_as_long_as_its_ruler_and_a_typed_table_is_mended_and_taken(
    site, new_page, signed_in, tmp_path
):
    page = new_page(storage_state=signed_in)
    page.goto(f"{site.url}/studies/new/")
    page.get_by_role("button", name="Use this study").click()
    launch(page)
    page.get_by_role("link", name="Paper and uploads").click()
    for link, name, line in (("Questionnaire: forward", "questionnaire", ".line"), ("Rulers", "rulers", ".ruler")):
        with page.expect_popup() as opened:
            page.get_by_role("link", name=link).click()
        opened.value.wait_for_load_state()
        check(opened.value, name)
        opened.value.emulate_media(media="print")
        assert round(opened.value.locator(line).first.bounding_box()["width"] / PIXELS_PER_MM, 1) == 100

    for value, outcome in ((40, "out of range"), (0.4, "added 1 subject")):
        (tmp_path / "typed.csv").write_text(f"subject,task,ownership,labour,market,value\na,cf,private,,,{value}\n")
        page.get_by_label("Table of answers").set_input_files(tmp_path / "typed.csv")
        page.get_by_role("button", name="Upload the answers").click()
        expect(page.locator("#upload-state")).to_contain_text(outcome)
        check(page, f"paper-{value}")
    page.get_by_role("link", name="Audit").click()
    check(page, "audit")
    page.set_viewport_size(PHONE["viewport"])
    check(page, "audit")
    assert page.get_by_role("region", name="Audit trail").evaluate("frame => frame.scrollWidth <= frame.clientWidth")
