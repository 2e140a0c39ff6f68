"""Every page, step, beat and task at 390 px, by touch, in both languages."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from explorer.course.decks import SHIPPED
from explorer.course.lab import TASKS, numbers
from explorer.models import MODELS
from explorer.text import LANGUAGES, Text
from tests.browser.harness import layout_faults, settle, show, tab

FAULTS = Path(__file__).with_name("phone.js").read_text(encoding="utf-8").partition("\n")[2]
VIEWS = [
    *(f"?model={name}" for name in MODELS),
    *("?stage=gates", "senet?", "senet?data=switch&tab=departures"),
    *(f"bilinear?tab={name}" for name in ("sharing", "matrices", "calculator")),
    *("bilinear?dim=8&entry=3", "tfnet?tab=slices", "tfnet?tab=gates"),
    *("tfnet?tab=values", "bilinear?tab=matrices&in-values=on"),
    *("family?", "family?data=three-way&model=xdeepfm", "probe?data=three-way"),
    *("learning?", "learning?frame=1"),
    "embeddings?",
    *("parameters?", "parameters?tab=growth", "parameters?criteo=on"),
    *(f"train?tab={name}" for name in ("curves", "losses", "sizes", "knobs")),
    *(f"probe?tab={name}" for name in ("pairs", "table", "gates", "intervene")),
    *("family?tab=morph", "family?tab=published", "parameters?formulas=on"),
]
both = pytest.mark.parametrize("lang", LANGUAGES)


@pytest.fixture
def phone(browser):
    with tab(browser, 390, 844, is_mobile=True, has_touch=True) as page:
        yield page


def swipe(page, start, end):
    touch = page.context.new_cdp_session(page)
    for n in range(7):
        x, y = (a + (b - a) * n / 6 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if n else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    page.wait_for_timeout(60)  # so that it is no fling
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    touch.detach()


def scrolled(page, way="Top"):
    return page.get_by_test_id("stMain").evaluate(f"(main) => main.scroll{way}")


def faults(page):
    settle(page)
    swipe(page, (340, 560), (60, 560))
    moved = ["a swipe moved it"] * bool(scrolled(page, "Left") or page.evaluate("scrollX"))
    return moved + page.evaluate(FAULTS) + layout_faults(page)


def none_in(found):
    assert not (faulty := {where: own for where, own in found.items() if own}), str(faulty)


def test_the_check_sees_what_is_cut_covered_or_too_wide(phone, url):
    phone.goto(f"{url}/parameters")
    settle(phone)
    cover = "body::after { content: ''; position: fixed; inset: 0 50% 0 0; z-index: 9999999 }"
    phone.add_style_tag(content=f".lead {{ white-space: nowrap }} {cover}")
    assert {fault.split(":")[0] for fault in phone.evaluate(FAULTS)} == {
        "sideways or cut",
        "cut",
        "covered",
    }


@both
def test_every_page(phone, url, lang):
    found = {}
    for view in VIEWS:
        show(phone, f"{url}/{view}&lang={lang}")
        assert phone.locator(".picture > svg").get_attribute("viewBox").split()[2] == "360"
        found[view] = faults(phone)
    phone.goto(f"{url}/data?lang={lang}")
    found["no table"] = faults(phone)
    rows = [f"advert {k % 7},{k % 50 * 1.5},{k},{int(k * k % 13 < 5)}" for k in range(600)]
    table = "\n".join(["campaign name,price,row,click", *rows]).encode()
    phone.locator("input[type=file]").first.set_input_files(
        {"name": "log.csv", "mimeType": "text/csv", "buffer": table}
    )
    phone.locator(".grid.fields").wait_for()
    none_in(found | {"a table": faults(phone)})


@both
def test_every_beat_starts_at_the_top_with_its_sentence_in_view(phone, url, lang):
    phone.goto(f"{url}/lecture?lang={lang}&deck=90")
    entries, found = SHIPPED["90"].entries, {}
    steps = [(n, shown) for n, entry in enumerate(entries, 1) for shown in entry.steps]
    for n, shown in steps:
        expect(phone.locator(".place")).to_have_text(f"{n} / {len(entries)}")
        expect(phone.locator(".said.found")).to_have_count(int(shown))
        found[n, shown] = faults(phone)
        assert scrolled(phone) == 0
        expect(phone.locator(".said")).to_be_in_viewport(ratio=1)
        swipe(phone, (200, 700), (200, 400))
        while scrolled(phone) != (phone.wait_for_timeout(200) or scrolled(phone)):
            pass  # a tap would only stop the scroll
        if (n, shown) != steps[-1]:
            phone.locator(".st-key-next button").tap()
    none_in(found)


@both
def test_making_a_deck_and_joining_a_vote(phone, url, lang):
    phone.goto(f"{url}/vote?lang={lang}&room=AAAAAA")
    found = {"vote": faults(phone)}
    phone.goto(f"{url}/lecture?lang={lang}&tab=decks")
    phone.locator(".st-key-copy-15 button").tap()
    phone.locator(".st-key-deck-write button").tap()
    phone.locator(".st-key-boxes textarea").first.wait_for()
    none_in(found | {"decks": faults(phone)})


@both
def test_every_task_shows_its_question_first(phone, url, lang):
    t, found = Text(lang), {}
    phone.goto(f"{url}/lab?lang={lang}&tasks={','.join(map(str, numbers(TASKS)))}")
    phone.get_by_role("textbox").fill("a student")
    found["welcome"] = faults(phone)
    phone.get_by_role("button", name=t("lab.start")).tap()
    for name in [*TASKS, "report"]:
        button = phone.get_by_role("radio", name=t(f"lab.tab.{name}.name"))
        button.tap()
        expect(button).to_be_checked()
        settle(phone)
        expect(phone.locator(".badge.untrained")).to_have_count(0)
        found[name] = faults(phone)
        if name in TASKS:
            expect(phone.locator(".question")).to_be_in_viewport(ratio=1)
    none_in(found)


def test_the_overviews_answer_is_in_view_with_its_inputs(phone, url):
    phone.goto(url)
    settle(phone)
    expect(phone.get_by_role("combobox", name="device", exact=True)).to_be_in_viewport(ratio=1)
    expect(phone.locator('[data-name="probability"]')).to_be_in_viewport(ratio=1)


def test_a_swipe_over_a_chart_scrolls_the_page(phone, url):
    phone.goto(f"{url}/train")
    phone.locator(".plotted").wait_for()
    box = phone.locator(".plot").bounding_box()
    swipe(phone, (200, box["y"] + 300), (200, box["y"] + 50))
    assert scrolled(phone) > 100


def test_a_slider_follows_a_tap_or_its_handle_but_not_a_swipe_that_scrolls(phone, url):
    phone.goto(f"{url}/parameters")
    settle(phone)
    phone.get_by_test_id("stExpandSidebarButton").tap()
    slider = phone.get_by_role("slider", name="Fields F")
    track = phone.get_by_role("group", name="Fields F")
    expect(phone.locator(".count")).to_be_in_viewport(ratio=1)

    def at(share):
        phone.wait_for_timeout(500)  # for the drawer to stop moving
        box = track.bounding_box()
        return box["x"] + share * box["width"], box["y"] + box["height"] / 2

    x, y = at(0.8)
    swipe(phone, (x, y), (x, y - 150))
    assert at(0.8)[1] < y - 50
    expect(slider).to_have_value("8")
    phone.touchscreen.tap(*at(0.5))
    phone.wait_for_url("**fields=21*")
    swipe(phone, at(0.5), at(0))
    phone.wait_for_url(re.compile(r"fields=2\b"))


def test_a_value_that_is_refused_is_told_over_the_drawer(phone, url):
    phone.goto(f"{url}/senet")
    settle(phone)
    swipe(phone, (200, 700), (200, 200))
    phone.get_by_test_id("stExpandSidebarButton").tap()
    phone.get_by_text("More settings").tap()
    box = phone.get_by_role("textbox", name="Hidden layers")
    box.fill("many")
    box.press("Enter")
    refusal = phone.get_by_role("alert")
    expect(refusal).to_be_in_viewport(ratio=1)
    assert refusal.evaluate(
        """said => {
            const {x, y} = said.getBoundingClientRect();
            return said.contains(document.elementFromPoint(x + 40, y + 10));
        }"""
    )


def test_a_mark_appears_in_view_and_the_lecture_has_a_way_out(phone, url):
    phone.goto(f"{url}/lab")
    phone.get_by_role("textbox").fill("a student")
    phone.get_by_role("button", name="Start", exact=True).tap()
    phone.locator(".question").wait_for()
    phone.get_by_role("textbox").fill("999, 999")
    phone.get_by_role("button", name="Check").tap()
    expect(phone.locator(".st-key-lab-form .message")).to_be_in_viewport(ratio=0.5)
    phone.goto(f"{url}/lecture")
    phone.get_by_role("button", name="Leave").tap()
    expect(phone.locator(".figure")).to_have_attribute("data-name", "overview")
