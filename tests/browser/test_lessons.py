"""Each part is met where it shows, and the visitor's settings are left alone."""

from playwright.sync_api import expect

from tests.browser.harness import choose, go, settle, trained


def test_the_menu_opens_a_lesson_that_back_and_a_reload_keep_and_no_other_page_inherits(page, url):
    lesson = f"{url}/senet?data=switch&head=shallow&lesson=senet"
    page.goto(url)
    trained(page)
    go(page, "senet")
    expect(page).to_have_url(lesson)
    expect(page.locator(".st-key-detour")).to_contain_text("Head: Shallow")
    settle(page)
    go(page, "overview")
    expect(page).to_have_url(f"{url}/")
    settle(page)
    page.go_back()
    expect(page.locator(".figure")).to_have_attribute("data-name", "senet")
    expect(page).to_have_url(lesson)
    page.set_viewport_size({"width": 390, "height": 844})
    page.reload()
    expect(page.locator(".conditions")).to_be_in_viewport()
    expect(page.locator(".conditions")).to_have_text("Switch · Head: Shallow")


def test_choosing_one_shared_rule_leads_to_its_lesson(page, url):
    page.goto(url)
    trained(page)
    choose(page, page.get_by_role("combobox", name="Data"), "One shared rule")
    page.get_by_role("button", name="When sharing W wins").click()
    expect(page.locator(".headline")).to_contain_text("FiBiNet All beats")


def test_on_a_phone_the_player_is_in_view_with_its_figure_and_a_row_opens_in_view(page, url):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(f"{url}/senet?data=switch&head=shallow&lesson=senet")
    trained(page)
    settle(page)
    expect(page.locator(".figure .play")).to_be_in_viewport(ratio=1)
    gate = page.locator('[data-name="gate 0"]')
    expect(gate).not_to_be_in_viewport()
    page.locator("[data-opens] .target").nth(3).click()
    expect(gate).to_be_in_viewport()
    expect(page.locator(".figure .play")).to_be_in_viewport(ratio=1)
