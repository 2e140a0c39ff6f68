"""The map, from the front page, and the sidebar that follows the view."""

import re

from playwright.sync_api import expect

from tests.browser.harness import choose, drawn, go, layout_faults, settle, slide, trained


def press(page, name):
    page.locator(".picture").get_by_role("button", name=name, exact=True).click()
    settle(page)


def sliders(page):
    settle(page)
    return [one.get_attribute("aria-label") for one in page.get_by_role("slider").all()]


def test_a_card_leads_to_the_model_that_it_shows_and_back_returns_my_sizes(page, url):
    page.goto(f"{url}/?plant=0_3_1.5")
    settle(page)
    slide(page, "Embedding size d", "ArrowRight")
    page.wait_for_url("**dim=5")
    go(page, "family")
    for name in ("Three-way", "Shallow", "DCN-V2"):
        press(page, name)
    assert float(*drawn(page, "dcn-v2")) > float(*drawn(page, "fm")) + 0.2
    assert not layout_faults(page)
    size = page.locator(".picture text", has_text="parameters").text_content().split()[0]

    press(page, "Look inside ›")
    trained(page)
    expect(page.locator(".count")).to_contain_text(f"{size} parameters in DCN-V2")
    page.go_back()
    expect(page.locator("h1")).to_have_text("How do the models differ?")
    assert "dim=5" in page.url

    press(page, "Train ›")
    trained(page)
    expect(page.locator(".headline")).to_contain_text("DCN-V2 beats DCN")
    page.get_by_role("button", name="Back to Model family").click()
    press(page, "Secret pairs")
    press(page, "Look inside ›")
    expect(page).not_to_have_url(re.compile("plant"))
    page.get_by_role("button", name="Back to Model family").click()
    expect(page).to_have_url(f"{url}/family?plant=0_3_1.5&dim=5&map=secret-pairs_shallow_dcn-v2")
    go(page, "bilinear")
    expect(page).to_have_url(f"{url}/bilinear?plant=0_3_1.5&dim=5")
    go(page, "family")
    press(page, "Look inside ›")
    page.get_by_role("button", name="Keep these instead").click()
    expect(page).not_to_have_url(re.compile("detour|plant|dim"))


def test_a_setting_that_does_not_apply_is_hidden_and_keeps_its_value(page, url):
    page.goto(f"{url}/?ratio=4")
    assert sliders(page) == ["Fields F", "Embedding size d", "Reduction ratio r"]
    box = page.locator(".st-key-title").get_by_role("combobox")
    choose(page, box, "DCN")
    expect(page.get_by_role("slider", name="Layers L")).to_be_visible()
    assert sliders(page) == ["Fields F", "Embedding size d", "Layers L"]
    choose(page, box, "FiBiNet")
    expect(page.get_by_role("slider", name="Reduction ratio r")).to_have_value("4")
