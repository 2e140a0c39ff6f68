import pytest
from playwright.sync_api import expect

from explorer.course.decks.shipped import numbered
from explorer.course.lecture import NUMBERED
from explorer.course.whole_models import TOURS
from tests.browser.harness import go, layout_faults, settle, trained

SMALLEST = """() => Math.min(...[...document.querySelectorAll("[data-testid=stMain] *")]
  .filter((e) => e.checkVisibility())
  .filter((e) => [...e.childNodes].some((n) => n.data?.trim() && n.nodeType == 3))
  .map((e) => parseFloat(getComputedStyle(e).fontSize)))"""
SCROLLS = "(main) => main.scrollHeight > main.clientHeight || main.scrollWidth > main.clientWidth"


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_clicker_walks_every_beat(page, url, lang):
    page.goto(f"{url}/lecture?lang={lang}&beats={','.join(map(str, NUMBERED))}")
    entries = numbered(NUMBERED).entries
    steps = [(n, entry, shown) for n, entry in enumerate(entries, 1) for shown in entry.steps]
    for step, (n, entry, shown) in enumerate(steps):
        expect(page.locator(".place")).to_have_text(f"{n} / {len(entries)}")
        expect(page.locator(".said.found")).to_have_count(int(shown))
        expect(page.locator(".ask .right")).to_have_count(shown * (len(entry.steps) - 1))
        settle(page)
        least = 14 if entry.beat in TOURS else 16  # a tour shows a page's own picture
        assert layout_faults(page, least) == [], entry.number
        assert page.evaluate(SMALLEST) >= 16, entry.number
        assert not page.get_by_test_id("stMain").evaluate(SCROLLS), entry.number
        assert page.locator(".badge, .message").count() == 0  # nothing trains, nothing is missing
        page.keyboard.press("PageDown" if step % 3 else "ArrowRight")
    page.keyboard.press("Home")
    expect(page.locator(".place")).to_have_text(f"1 / {len(entries)}")


def test_a_readers_guess_is_answered_at_the_reveal(page, url):
    page.goto(f"{url}/lecture?beats=4,1")
    settle(page)
    page.keyboard.press("c")
    expect(page.locator(".heard")).to_have_text("Your guess: C")
    page.get_by_role("button", name="One per field").click()
    expect(page.locator(".heard")).to_have_text("Your guess: B")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".heard")).to_have_text("You guessed B: right.")
    page.keyboard.press("ArrowRight")
    expect(page.locator("h1")).to_have_text("Who can learn this pattern?")
    expect(page.locator(".heard")).to_have_count(0)


def test_the_notes_follow_in_a_window_of_their_own_through_a_reload(page, url):
    page.goto(f"{url}/lecture?beat=2")
    settle(page)
    with page.expect_popup() as opened:
        page.get_by_role("button", name="Notes").click()
    notes = opened.value
    expect(notes.locator(".notes")).to_contain_text("FM could use d² products")
    expect(notes.locator("main")).to_contain_text("Answer: B. One per row")
    assert "FM could use" not in page.locator("body").inner_text()
    page.reload()
    settle(page)
    notes.keyboard.press("ArrowRight")
    notes.get_by_role("button", name="Next").click()
    expect(page.locator(".place")).to_have_text("3 / 13")
    expect(notes.locator(".notes")).to_contain_text("Work one entry on the board")


def test_a_beats_link_opens_it_and_exploring_needs_no_training(page, url):
    page.goto(f"{url}/lecture?beat=7&reveal=on")
    said = page.locator(".said.found").inner_text()
    assert page.get_by_role("button", name="QR code").count() == 0
    page.get_by_role("button", name="Explore from here").click()
    trained(page)
    assert "/train?data=one-shared-rule&head=shallow" in page.url
    gap = said.partition(" by ")[2][:15]
    expect(page.get_by_text(f"beaten: {gap}")).to_be_visible()
    expect(page.locator(".changed")).to_contain_text("Head")
    go(page, "lecture")
    expect(page).to_have_url(f"{url}/lecture?beat=7&reveal=on")


def test_the_matrix_beat_opens_on_the_swap_and_can_be_edited(page, url):
    page.goto(f"{url}/lecture?beat=3&reveal=on")
    result = page.locator('text[data-name="p_ij"]')
    expect(result).to_have_text(["6", "−1"])
    page.get_by_label("W 1,1").fill("2")
    page.keyboard.press("Enter")
    expect(result).to_have_text(["12", "−1"])
    page.keyboard.press("PageDown")
    expect(page.locator(".place")).to_have_text("4 / 13")
