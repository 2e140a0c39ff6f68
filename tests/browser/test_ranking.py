from playwright.sync_api import expect

from tests.browser.harness import layout_faults, settle, tab


def test_on_a_phone_a_bid_the_model_and_the_visitor_each_change_the_auction(browser, url):
    with tab(browser, 390, 844) as page:
        page.goto(f"{url}/ranking")
        headline = page.locator(".headline")
        expect(headline).to_contain_text("FiBiNet shows music ad #36")
        settle(page)
        assert not layout_faults(page)
        page.get_by_label("Bid of food ad #43").select_option(label="$3.00")
        expect(headline).to_contain_text("FiBiNet shows food ad #43")
        page.get_by_role("button", name="Use the chances of LR").click()
        expect(headline).to_contain_text("LR shows")
        page.get_by_role("button", name="Next visitor").click()
        expect(page.get_by_label("Bid of food ad #43")).to_have_count(0)
        page.wait_for_url(lambda address: "visitor=893" in address and "bids" not in address)


def test_pairs_add_up_and_the_threshold_is_in_the_link(page, url):
    page.goto(f"{url}/ranking?data=market&tab=auc")
    for _ in range(2):
        page.get_by_role("button", name="+1,000").click()
    expect(page.locator(".headline")).to_contain_text("Of 2,001 pairs")
    page.get_by_role("button", name="Threshold").click()
    page.get_by_role("slider", name="Threshold").fill("0")
    expect(page.locator(".headline")).to_contain_text("lets through 100% of the clicks")
    page.wait_for_url("**threshold=0**")
