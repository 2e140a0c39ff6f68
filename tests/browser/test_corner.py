"""Community Cloud draws "Manage app" over the bottom right corner of the app."""

import pytest

from tests.browser.harness import serving, settle, tab

CORNER = {"width": 150, "height": 48}
COVERED = """(buttons, corner) => {
  const boxes = buttons.filter((b) => b.checkVisibility())
    .map((b) => [b, b.getBoundingClientRect()]);
  const taken = new DOMRect(innerWidth - corner.width, innerHeight - corner.height, 999, 999);
  const meet = (p, q) =>
    Math.min(p.right, q.right) - Math.max(p.left, q.left) > 2 &&
    Math.min(p.bottom, q.bottom) - Math.max(p.top, q.top) > 2;
  return boxes
    .filter(([a, p]) => meet(p, taken) || boxes.some(([b, q]) => a !== b && meet(p, q)))
    .map(([button]) => button.innerText);
}"""


@pytest.fixture(scope="module")
def url():
    """With a public address, the bar has a button for the QR code too."""
    with serving(CTR_EXPLORER_PUBLIC_URL="https://class.example") as server:
        yield server.url


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_lectures_controls_keep_clear_of_the_corner_and_of_each_other(browser, url, lang):
    with tab(browser) as page:
        page.goto(f"{url}/lecture?lang={lang}")
        buttons = page.locator(".st-key-deck button, .st-key-deck-tools button")
        for voting in (False, True):  # which has the longest label
            settle(page)
            if voting:
                page.locator(".st-key-votes button:visible").click()
                page.locator(".st-key-room-open button:visible").click()
                page.locator(".invitation").wait_for()
                page.keyboard.press("Escape")
            for width, height in [(390, 844), (768, 1024), (1024, 768), (1200, 720), (1280, 720)]:
                page.set_viewport_size({"width": width, "height": height})
                settle(page)
                page.get_by_test_id("stMain").evaluate("(main) => main.scrollTo(0, 9999)")
                assert buttons.count() > 9
                assert buttons.evaluate_all(COVERED, CORNER) == [], (width, voting)
