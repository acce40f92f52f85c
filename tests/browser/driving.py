"""Using the pages as people do."""

import os
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

DESK = {"viewport": {"width": 1280, "height": 900}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}
PASSWORD = "a long pass phrase"
_AXE = Axe()


def check(page, name=None):
    """No accessibility violation and no sideways scrolling. With BELIEFLAB_SCREENSHOTS set, save a picture there."""
    width = page.viewport_size["width"]
    if name and (folder := os.environ.get("BELIEFLAB_SCREENSHOTS")):
        page.screenshot(path=Path(folder) / f"{name}-{width}.png", full_page=True)
    # Preloading would have axe itself fetch styles, against the page's security policy.
    found = _AXE.run(page, options={"resultTypes": ["violations"], "preload": False})
    assert found.violations_count == 0, found.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).click()


def make_first_account(page, site):
    page.goto(site.researchers_url)
    page.get_by_label("Username").fill("researcher")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Make the account").click()
    expect(page.get_by_role("heading", name="Studies")).to_be_visible()


def first_researchers_cookies(start_chromium, site):
    with start_chromium() as browser:
        make_first_account(page := browser.new_page(), site)
        return page.context.storage_state()


def ranks_on(page):
    """Each profile's text and the rank that its field would post."""
    read = "card => [card.querySelector('.traits').textContent.trim(), card.querySelector('input').value]"
    return dict(page.eval_on_selector_all(".profile", f"cards => cards.map({read})"))


class Mouse:
    """A subject who clicks and drags."""

    def __init__(self, page):
        self.page = page

    def press(self, control):
        control.click()

    def advance(self):
        step = self.page.locator("#step [name=step]").input_value()
        self.press(self.page.locator("#step .advance"))
        expect(self.page.locator(f"#step [name=step][value='{step}']")).to_have_count(0)

    def consent(self):
        self.press(self.page.get_by_role("checkbox"))
        self.advance()

    def point_on_line(self, position):
        self.page.locator("[data-line]").scroll_into_view_if_needed()
        line = self.page.locator("[data-line]").bounding_box()
        return line["x"] + line["width"] * position / 100, line["y"]

    def mark(self, position):
        self.page.mouse.click(*self.point_on_line(position))

    def add_to_ranking(self, card):
        self.page.wait_for_function("() => window.Sortable")
        count = self.page.locator(".ranked .profile").count()
        if count:
            self.drag(card, self.page.locator(".ranked .profile").last, below=True)
        else:
            self.drag(card, self.page.locator(".ranked"))
        expect(self.page.locator(".ranked .profile")).to_have_count(count + 1)

    def drag(self, card, target, below=False):
        card.scroll_into_view_if_needed()
        start, end = card.bounding_box(), target.bounding_box()
        x, y = start["x"] + 120, end["y"] + (end["height"] + 4 if below else 8)
        self.page.mouse.move(x, start["y"] + start["height"] / 2)
        self.page.mouse.down()
        self.page.mouse.move(x, y, steps=3)
        # Sortable looks for the pointer on a timer.
        self.page.wait_for_timeout(250)
        self.page.mouse.up()
        self.page.wait_for_timeout(200)

    def rank(self, key, tie_second=False):
        for text in sorted(ranks_on(self.page), key=key):
            self.add_to_ranking(self.page.locator(".pool .profile").filter(has=self.page.get_by_text(text, exact=True)))
        if tie_second:
            self.press(self.page.locator(".ranked [data-action=tie]").nth(1))


class Touch(Mouse):
    """A subject who only taps."""

    def press(self, control):
        control.tap()

    def mark(self, position):
        self.page.touchscreen.tap(*self.point_on_line(position))

    def add_to_ranking(self, card):
        self.press(card.locator(".traits"))


class Keyboard(Touch):
    """A subject who has only keys, and must be able to reach each control with Tab."""

    def reach(self, control):
        target = control.element_handle()
        for _ in range(60):
            if target.evaluate("control => control === document.activeElement"):
                return
            is_behind = target.evaluate("control => control.compareDocumentPosition(document.activeElement) === 4")
            self.page.keyboard.press("Shift+Tab" if is_behind else "Tab")
        raise AssertionError(f"Tab never reaches {control}")

    def press(self, control):
        self.reach(control)
        self.page.keyboard.press("Space")

    def mark(self, position):
        self.reach(self.page.get_by_role("slider"))
        for key in ["Home", *["PageUp"] * (position // 10), *["ArrowRight"] * (position % 10)]:
            self.page.keyboard.press(key)


def go_to_ranking(subject, join_url):
    subject.page.goto(join_url)
    subject.consent()
    while not subject.page.locator("[data-ranking]").count():
        subject.advance()


def go_to_scale(subject, join_url):
    go_to_ranking(subject, join_url)
    for _ in range(subject.page.locator(".pool .profile").count()):
        subject.page.locator(".pool .traits").first.click()
    subject.advance()
