import re

import pytest
from playwright.sync_api import expect

from tests.browser.driving import PHONE, Touch, check, press


def open_list(page, site):
    page.goto(f"{site.url}/knowledge-bases/")
    return page


def heading(page):
    return page.get_by_role("heading", level=1)


@pytest.mark.parametrize("look", [{}, PHONE | {"color_scheme": "dark"}], ids=["desk", "phone"])
def test_a_fault_is_found_and_explained_over_the_drawing(site, new_page, signed_in, look):
    page = open_list(new_page(storage_state=signed_in, **look), site)
    check(page, "kb-list")
    press(page, "Consult: The car will not start")
    expect(page.locator("network-drawing .stressed").first).to_be_attached()
    check(page, "consult-first")
    expect(page.get_by_text("Scroll the drawing sideways")).to_be_visible(visible=bool(look))

    page.get_by_role("link", name="Volunteer an answer").click()
    check(page, "consult-volunteer")
    page.get_by_role("link", name="Is the fuel gauge on or near empty?").click()
    press(page, "Yes")
    page.goto(page.url + "?answer=cranking")
    check(page, "consult-choices")
    press(page, "The engine turns at its usual speed")
    expect(page.locator(".conclusions li").first).to_contain_text("Out of fuel")

    page.get_by_role("link", name="How it concludes").click()
    expect(page.locator("network-drawing .focus")).to_contain_text("Out of fuel")
    page.get_by_role("link", name="Draw them all").click()
    expect(page.locator("network-drawing .node")).to_have_count(43)
    check(page, "consult-how")
    page.locator("network-drawing .node", has_text="Gauge on empty").click()
    expect(page.locator("#explanation")).to_contain_text("That is the answer that was given.")


def test_visitors_answer_on_a_phone_with_a_double_click_and_with_no_script(site, new_page, signed_in):
    page = open_list(new_page(storage_state=signed_in), site)
    press(page, "Edit a copy: Two signs and a hypothesis")
    page.get_by_role("link", name="Consultations").click()
    press(page, "Share by link")
    check(page, "kb-consultations")
    link = page.locator(".join a").inner_text()

    phone = new_page(**PHONE)
    phone.goto(link)
    check(phone, "consult-ask")
    press(phone, "Start")
    phone.get_by_role("button", name="Continue").click()
    expect(phone.get_by_text("Place your X on the line")).to_be_visible()
    Touch(phone).mark(75)
    check(phone, "consult-scale")
    press(phone, "Continue")
    press(phone, "Don’t know")
    expect(heading(phone)).to_have_text("The hypothesis: 70%")
    check(phone, "consult-finished")

    hasty = new_page()
    hasty.goto(link)
    press(hasty, "Start")
    press(hasty, "Yes")
    hasty.get_by_role("button", name="Yes").hover()
    hasty.mouse.down(click_count=2)
    hasty.mouse.up(click_count=2)
    press(hasty, "No")
    expect(hasty.locator("#answers strong")).to_have_text(["Yes", "No"])

    plain = new_page(java_script_enabled=False)
    plain.goto(link)
    press(plain, "Start")
    plain.locator("[name=position]").fill("75")
    press(plain, "Continue")
    press(plain, "No")
    # Odds of 7 to 3, times 1 to 9.
    expect(heading(plain)).to_have_text("The hypothesis: 20.6%")


@pytest.mark.parametrize("look", [{}, PHONE | {"color_scheme": "dark"}], ids=["desk", "phone"])
def test_leaked_links_are_replaced(site, new_page, signed_in, look):
    page, stranger = open_list(new_page(storage_state=signed_in, **look), site), new_page()
    page.on("dialog", lambda dialog: dialog.accept())

    def replace(summary, button, name):
        press(page, "Share by link")
        leaked = page.locator(".join a").first.inner_text()
        page.get_by_text(summary).click()
        check(page, name)
        press(page, button)
        expect(page.get_by_text("no longer open")).to_be_in_viewport()
        assert stranger.goto(leaked).status == 404
        assert stranger.goto(page.locator(".join a").first.inner_text()).status == 200

    press(page, "New knowledge base")
    page.get_by_role("link", name="Consultations").click()
    replace("Replace the link", "Make a new link", "kb-replace")
    press(page, "Stop sharing")
    press(page, "Start a consultation")
    replace("Replace the links", "Make new links", "consult-replace")


def test_a_network_is_built_in_the_forms_beside_a_live_drawing(site, new_page, signed_in):
    page = open_list(new_page(storage_state=signed_in), site)
    press(page, "New knowledge base")
    press(page, "Add a node")
    page.get_by_label("Short name").first.fill("constructor")
    page.get_by_label("Title").fill("<b>Rash</b>")
    page.get_by_label("Question").fill("Is there a rash?")
    expect(page.locator("network-drawing .focus")).to_contain_text("<b>Rash</b>")
    press(page, "Save")

    page.locator("network-drawing .node", has_text="The conclusion").click()
    page.get_by_role("button", name="Add a rule").click()
    row = page.locator("#rules .row").nth(3)
    expect(row.get_by_label("Certainty factor")).to_be_hidden()
    row.get_by_label("Antecedent").fill("constructor")
    row.get_by_label("or LS").fill("4")
    row.get_by_label("or LN").fill("2")
    expect(page.locator("[data-preview]")).to_contain_text("the rule is incoherent")
    row.get_by_label("or LN").fill("0.5")
    expect(page.locator("network-drawing .link")).to_have_count(2)
    check(page, "kb-node")
    press(page, "Save")
    expect(heading(page)).to_contain_text("Version 3")


def test_the_editors_pages_are_accessible_on_a_phone(site, new_page, signed_in):
    page = open_list(new_page(storage_state=signed_in, **PHONE), site)
    press(page, "Edit a copy: The car will not start")
    check(page, "kb-network")
    for tab in ("Settings", "Text", "Versions and files"):
        page.get_by_role("link", name=tab, exact=True).click()
        check(page, f"kb-{tab.split()[0].lower()}")
    page.goto(re.sub("versions/$", "node/?name=no_fuel", page.url))
    check(page, "kb-rules")


def test_naylors_medical_network_is_imported_and_consulted(site, new_page, signed_in, shared):
    page = open_list(new_page(storage_state=signed_in), site)
    page.get_by_label("Knowledge base file").set_input_files(shared / "data/networks/naylor-medical.json")
    press(page, "Import")
    expect(page.get_by_text("90 conclusions, 508 rules")).to_be_visible()
    check(page, "kb-naylor")
    press(page, "Start a consultation")
    for answer in ("Yes", "No", "Don’t know", "Yes"):
        press(page, answer)
    expect(page.locator("#answers li")).to_have_count(4)
    expect(page.locator("network-drawing .focus")).to_be_visible()
    check(page, "consult-naylor")
