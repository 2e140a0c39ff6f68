"""Everyone's screen: a phone, a keyboard, a dark system and a screen reader."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from explorer.app.entry import FRONT, PAGES
from tests.browser.harness import settle, show, tab, trained

OURS = '[data-testid="stHtml"], [data-testid^="stBidiComponent"]'
WITHOUT_A_PICTURE = ("data", "vote", "lab")  # until the visitor brings a table, or a name


def test_axe_finds_no_serious_fault_in_our_markup_when_the_system_is_dark(browser, url):
    with tab(browser, color_scheme="dark") as page:
        for name in PAGES:
            show(page, f"{url}/{'' if name == FRONT else name}")
            found = Axe().run(page, context=OURS).response["violations"]
            serious = [one for one in found if one["impact"] in ("serious", "critical")]
            assert [(one["id"], one["nodes"][0]["html"][:200]) for one in serious] == [], name
            app = page.get_by_test_id("stApp")
            expect(app).to_have_css("background-color", "rgb(255, 255, 255)")
            labels = [one.get_attribute("aria-label") for one in page.locator(".picture").all()]
            assert all(labels) and bool(labels) != (name in WITHOUT_A_PICTURE), name


def test_a_phones_menu_closes_behind_the_chosen_page(browser, url):
    with tab(browser, 390, 844, is_mobile=True, has_touch=True) as page:
        page.goto(url)
        settle(page)
        page.get_by_test_id("stExpandSidebarButton").tap()
        page.get_by_role("link", name="Parameters").tap()
        expect(page.locator("h1")).to_contain_text("parameters")
        expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_the_keyboard_reaches_a_figures_controls_and_keeps_its_place(page, url):
    page.goto(f"{url}/bilinear")
    trained(page)
    page.get_by_label("Field-All", exact=True).focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{url}/bilinear?sharing=each")
    settle(page)
    expect(page.get_by_label("Field-Each", exact=True)).to_be_focused()
    for key in ("Tab", "Tab", "Tab", "Tab", "ArrowDown"):
        page.keyboard.press(key)
    expect(page).to_have_url(f"{url}/bilinear?sharing=each&pair=0_2")
