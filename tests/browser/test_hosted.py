"""Inside a host's frame, whose buttons lie over two corners of the app."""

import pytest
from playwright.sync_api import expect

from explorer.text import LANGUAGES
from tests.browser.cloud import framing
from tests.browser.harness import serving, settle, tab

OURS = """:is(.st-key-deck, .st-key-deck-tools, .st-key-start, .st-key-add-to-deck) button,
    .steps, [data-testid=stTopNavLink]:visible, [data-testid=stExpandSidebarButton]"""
HOSTS = "[data-testid=stToolbarActions] button, [data-testid=stMainMenu] button"
COVERED = """(buttons) => {
  const boxes = buttons.filter((b) => b.checkVisibility({ visibilityProperty: true }))
    .map((b) => [b, b.getBoundingClientRect()]);
  const badge = parent.document.querySelector("#badge").getBoundingClientRect();
  const meet = (p, q) =>
    Math.min(p.right, q.right) - Math.max(p.left, q.left) > 2 &&
    Math.min(p.bottom, q.bottom) - Math.max(p.top, q.top) > 2;
  return boxes
    .filter(([a, p]) => meet(p, badge) || boxes.some(([b, q]) => a !== b && meet(p, q)))
    .map(([button]) => button.innerText);
}"""


def opened(page, address):
    page.goto(address)
    settle(app := page.frame("app"))
    return app


def covered(app):
    app.get_by_test_id("stMain").evaluate("(main) => main.scrollTo(0, 9999)")
    return app.locator(f"{OURS}, {HOSTS}").evaluate_all(COVERED)


def test_the_clicker_works_before_any_click(page, hosted_url):
    app = opened(page, f"{hosted_url}/lecture?beat=2")
    page.keyboard.press("PageDown")
    expect(app.locator(".said.found")).to_be_visible()
    expect(page).to_have_url(f"{hosted_url}/lecture?beat=2&reveal=on")


@pytest.mark.parametrize("size", [(390, 844), (1280, 720)])
def test_the_hosts_buttons_cover_none_of_ours(browser, hosted_url, size):
    with tab(browser, *size) as page:
        for path in ("start", "start?step=9&lang=zh", ""):
            app = opened(page, f"{hosted_url}/{path}")
            expect(app.locator(HOSTS)).to_have_count(3)
            assert covered(app) == [], path


def test_the_lectures_controls_keep_clear_of_the_corner_and_of_each_other(browser):
    """With a public address, the bar has a button for the QR code too."""
    host = serving(CTR_EXPLORER_PUBLIC_URL="https://class.example")
    with host as server, framing(server.url) as url:
        for lang in LANGUAGES:
            with tab(browser) as page:
                app = opened(page, f"{url}/lecture?beat=4&lang={lang}")
                app.locator(".st-key-qr button:visible").click()
                expect(app.locator(".qr")).to_have_text("https://class.example/lecture?beat=4")
                assert app.locator(".qr img").evaluate("(image) => image.naturalWidth") > 0
                page.keyboard.press("Escape")
                app.locator(".st-key-votes button:visible").click()  # its label is then longest
                app.locator(".st-key-room-open button:visible").click()
                app.locator(".invitation").wait_for()
                page.keyboard.press("Escape")
                for size in [(390, 844), (768, 1024), (1024, 768), (1200, 720), (1280, 720)]:
                    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
                    settle(app)
                    assert app.locator(OURS).count() > 9
                    assert covered(app) == [], (lang, size)
