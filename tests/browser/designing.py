"""Using the designer as a researcher does."""

from playwright.sync_api import expect

from tests.browser.driving import Mouse, check


def open_section(page, name):
    page.get_by_role("navigation", name="Parts of the design").get_by_role("link", name=name).click()


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("status")).to_contain_text("Saved")


def launch(page):
    """Return the join link."""
    open_section(page, "Launch")
    check(page, "design-launch")
    page.get_by_role("button", name="Launch the study").click()
    expect(page.get_by_role("heading", name="Join link")).to_be_visible()
    return page.locator(".join a").inner_text()


def answer_page(subject, rank_key=str):
    """Give some valid answer to whichever step is showing."""
    page = subject.page
    if page.locator("[name=consent]").count():
        subject.press(page.get_by_role("checkbox"))
    elif page.locator("[data-ranking]").count():
        subject.rank(rank_key)
    elif page.locator("[data-scale]").count():
        subject.mark(5 + 37 * int(page.locator("[name=step]").input_value()) % 91)
    elif shares := page.locator("[data-shares] input").all():
        # The same shares for both outcomes would tie every profile, and leave no correlation.
        # So the large one goes by the outcome's words, and not by the order, which is random.
        large = f"share_{len(page.locator('#given').inner_text()) % len(shares)}"
        for share in shares:
            share.fill(str(100 - 10 * (len(shares) - 1) if share.get_attribute("name") == large else 10))
        check(page, "shares")
    for text in page.locator("textarea").all():
        text.fill("Private firms tend to repay.")
    Mouse.advance(subject)


def answer_until(subject, selector, rank_key=str):
    while not subject.page.locator(selector).count():
        answer_page(subject, rank_key)
