from playwright.sync_api import expect

from explorer.course.decks.links import Link
from explorer.text import Text
from explorer.topics.embeddings.views import LESSON
from explorer.training.options import defaults
from tests.browser.harness import settle, trained

T = Text()


def test_play_takes_the_hues_from_a_heap_to_a_ring_and_a_tap_names_the_neighbours(page, url):
    page.goto(f"{url}{Link.to('embeddings', defaults(LESSON['data']).replace(**LESSON, frame=0))}")
    headline, cyan = (
        page.locator(".headline"),
        page.locator('.moves [data-set*="0_6"] circle').first,
    )
    expect(headline).to_have_text(T("embeddings.found.random"))
    expect(page.locator(".badge")).to_contain_text("Replay")
    settle(page)
    in_heap = cyan.bounding_box()
    page.get_by_role("button", name="Play").click()
    expect(headline).to_have_text(T("embeddings.found.ring"))
    in_ring = cyan.bounding_box()
    assert max(abs(in_ring[axis] - in_heap[axis]) for axis in "xy") > 50
    cyan.click(force=True)
    expect(page.locator('text[data-name="chosen"]')).to_have_text("cyan")
    expect(page.locator('text[data-name="near"]', has_text="sky")).to_be_visible()


def test_lr_offers_a_way_out_and_a_long_field_can_be_searched(page, url):
    page.goto(f"{url}/embeddings?data=textbook&model=lr&steps=20")
    expect(page.get_by_role("alert")).to_contain_text("LR has no embeddings")
    page.get_by_role("button", name="Show FiBiNet").click()
    trained(page)
    box = page.get_by_role("textbox", name=T("embeddings.find"))
    box.fill("177")
    box.press("Enter")
    expect(page.locator('text[data-name="chosen"]')).to_have_text("#177")
    settle(page)
    box.fill("nobody")
    box.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("contains “nobody”")
