"""From a setting's ? to what it buys, on to one of those models, and back."""

import re

from playwright.sync_api import expect

from tests.browser.harness import settle, tab


def test_two_clicks_reach_an_answer_and_a_point_is_a_detour(page, url):
    page.goto(f"{url}/?dim=6")
    page.get_by_role("button", name="What does r buy?").click()
    expect(page.locator(".headline")).to_contain_text("no more than luck")
    page.get_by_role("button", name="Sharing hurts").click()
    expect(page.locator(".headline")).to_contain_text("Sharing hurts here")
    page.get_by_role("button", name="FiBiNet Each, 2,000 rows").click()
    expect(page).to_have_url(re.compile(r"/\?.*rows=2000.*sharing=each.*detour=train"))
    page.get_by_role("button", name="Back to Train").click()
    expect(page.locator(".headline")).to_contain_text("Sharing hurts here")
    settle(page)
    page.get_by_role("link", name="Overview").click()
    expect(page).to_have_url(f"{url}/?dim=6")


def test_a_question_mark_works_by_touch(browser, url):
    with tab(browser, 390, 844, has_touch=True, is_mobile=True) as page:
        page.goto(f"{url}/parameters")
        page.get_by_test_id("stExpandSidebarButton").tap()
        page.get_by_role("button", name="What does m buy?").tap()
        expect(page.locator(".headline")).to_contain_text("TFNet shallow gains")
        page.get_by_role("button", name="d", exact=True).tap()
        expect(page.locator(".headline")).to_contain_text("FiBiNet All gains")
