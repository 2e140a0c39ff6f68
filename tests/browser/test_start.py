"""Start here, the terms that explain themselves, and the code beside a picture."""

import re

import pytest
from playwright.sync_api import expect

from explorer.course.start import STEPS
from explorer.text import LANGUAGES, Text
from tests.browser.harness import drawn, go, layout_faults, settle, slide, tab, trained
from tests.browser.test_lecture import SCROLLS
from tests.browser.test_phone import FAULTS

T = Text()


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("size", [(390, 844), (1280, 720)])
def test_each_step_fits_one_screen_and_answers_each_tap(browser, url, size, lang):
    t = Text(lang)
    with tab(browser, *size, has_touch=True) as page:
        page.goto(f"{url}/?lang={lang}")
        page.get_by_role("button", name=t("start.invite")).tap()
        for beat in STEPS:
            expect(page.locator(".figure")).to_have_attribute("data-name", beat.name)
            expect(page.locator("h1")).to_have_text(t(f"start.{beat.name}.title"))
            taps = {one.get_attribute("data-set") for one in page.locator("[data-set]").all()}
            assert len(taps) > 1
            for n in reversed(range(len(taps))):
                page.locator(f"""[data-set='{{"tap": "{n}"}}']""").first.tap()
                expect(page.locator(".result")).to_contain_text(
                    beat.slide(t, True, tap=n).facts["result"]
                )
                settle(page)
                assert not page.get_by_test_id("stMain").evaluate(SCROLLS), (beat.name, n)
                assert page.evaluate(FAULTS) + layout_faults(page) == [], (beat.name, n)
                assert page.locator(".badge, .message").count() == 0  # nothing trains
            page.locator(".st-key-to-lab button, .st-key-next button").first.tap()
        expect(page.locator("h1")).to_have_text(t("lab.title"))


def test_exploring_a_step_opens_what_it_shows_and_coming_back_restores_mine(page, url):
    page.goto(f"{url}/start?dim=7&tap=1")
    settle(page)
    chance = drawn(page, "probability")
    page.get_by_role("button", name="Explore this").click()
    trained(page)
    assert drawn(page, "probability") == chance
    expect(page.locator("select[aria-label=hour] :checked")).to_have_text("03:00")
    go(page, "parameters")
    expect(page.locator("h1")).to_have_text(T("parameters.tab.parts.title"))
    page.reload()
    settle(page)
    page.get_by_role("button", name="Back to Start here").click()
    expect(page).to_have_url(f"{url}/start?dim=7&tap=1")
    go(page, "overview")
    trained(page)
    expect(page.get_by_role("button", name=T("start.invite"))).to_have_count(0)


def test_one_click_on_the_senet_page_gives_the_gates_a_job(page, url):
    page.goto(f"{url}/senet?ratio=8")
    expect(page.locator(".message")).to_contain_text("no unit of it is alive")
    page.goto(f"{url}/senet")
    expect(page.locator(".message")).to_contain_text("little to respond to")
    page.get_by_role("button", name=T("app.lesson.on_data", data="Switch")).click()
    expect(page.locator(".message")).to_contain_text("With the deep head, SENET gains nothing")
    expect(page.locator(".message")).to_contain_text("With the shallow head, SENET raises")
    expect(page.get_by_role("slider", name="Fields F")).to_have_attribute("min", "5")


@pytest.mark.parametrize(
    ("path", "where", "term"),
    [
        ("", ".lead", "mlp"),
        ("?arithmetic=on", ".picture", "logit"),
        ("train", ".headline", "verdict"),
        ("lecture?beat=2", ".picture", "outer"),
    ],
)
def test_a_term_opens_its_meaning_in_place(page, url, path, where, term):
    page.goto(f"{url}/{path}")
    settle(page)
    link, meaning = page.url, page.locator(".meaning")
    page.locator(f'{where} [data-term="{term}"]').click()
    expect(meaning).to_contain_text(T(f"terms.{term}.means")[:14])
    expect(meaning).to_be_in_viewport(ratio=1)
    page.locator("h1").click()
    expect(meaning).to_be_hidden()
    assert page.url == link


def test_a_stage_opens_its_lines_with_this_runs_shapes(page, url):
    page.goto(url)
    trained(page)
    page.get_by_role("button", name=T("overview.show")).click()
    page.get_by_role("button", name="Code: SENET gates").click()
    line = page.locator(".st-key-sheet .marked", has_text="hidden = self.reduce(z)")
    expect(line.locator("em")).to_have_text("hidden [1, 4]")
    expect(line).to_be_in_viewport(ratio=1)
    slide(page, "Reduction ratio r", "ArrowRight")
    expect(line.locator("em")).to_have_text("hidden [1, 2]")
    page.get_by_text("Read the code").click()
    expect(page.locator("details .marked", has_text="hidden = self.reduce(z)")).to_be_visible()
    page.get_by_role("button", name="Close").click()
    expect(page.locator(".st-key-sheet")).to_have_count(0)


def test_a_sum_can_be_checked_at_any_d_and_the_calculator_grows(page, url):
    page.goto(f"{url}/bilinear?dim=7")
    trained(page)
    page.get_by_role("combobox", name="Check a sum").select_option(label="entry 7")
    expect(page.locator('[data-name="working"]').last).to_contain_text("[7] =")
    assert len(re.findall("·", " ".join(drawn(page, "working")))) == 7 + 1
    page.get_by_role("radio", name="Calculator").click()
    page.get_by_role("combobox", name=T("calculator.size")).select_option(label="d = 3")
    expect(page.locator('text[data-name="p_ij"]')).to_have_text(["21", "−10", "1"])


def test_exploring_a_step_of_learning_opens_it_at_the_tapped_number(page, url):
    page.goto(f"{url}/start?step=4&tap=3")
    settle(page)
    page.get_by_role("button", name="Explore this").click()
    expect(page.locator("h1")).to_have_text(T("learning.title"))
    expect(page.locator('[data-name="working"]')).to_contain_text("Number 2 of games is multiplied")
