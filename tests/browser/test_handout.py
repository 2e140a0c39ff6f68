"""Handouts, opened from disk with the network refused."""

import re
from contextlib import contextmanager
from functools import cache
from itertools import product
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from explorer.course.decks import SHIPPED, open_deck, read_deck
from explorer.course.decks.file import LONGEST
from explorer.course.handout import handout
from explorer.text import LANGUAGES, Text
from explorer.topics import VIEWS
from explorer.training import baked
from explorer.training.loop import train
from tests.browser.harness import layout_faults

OWN = Path(__file__).parents[1] / "course" / "handout" / "own.toml"
PAPERS = {"A4": (297, 210), "Letter": (279.4, 215.9)}  # mm, across
MARGIN = 12
PHONE = {"has_touch": True, "is_mobile": True}
every_deck = pytest.mark.parametrize(("name", "lang"), list(product(SHIPPED, LANGUAGES)))
# What lies outside its slide, and what lies over the element that follows it.
_SPILLS = """(slides) => slides.flatMap((slide) => {
  const frame = slide.getBoundingClientRect();
  const parts = [...slide.querySelectorAll("h1, h2, p, li, svg, footer")]
    .map((one) => [one, one.getBoundingClientRect()]).filter(([, box]) => box.width);
  const outside = ([one, box]) => box.left < frame.left - 1 || box.right > frame.right + 1
    || box.bottom > frame.bottom + 1 || (one.tagName !== "svg" && one.scrollWidth > box.width + 2);
  const covers = ([, a], n) => parts.slice(n + 1).some(([, b]) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1);
  return parts.filter((one, n) => outside(one) || covers(one, n))
    .map(([one]) => `${slide.id}: ${one.textContent.slice(0, 40)}`);
})"""


@cache
def html_of(deck, lang="en"):
    runs = {one.key: baked.find(one.key) or train(*one) for one in deck.requests()}
    return handout(deck, Text(lang), lambda request: runs[request.key])


@cache
def shipped(name, lang="en"):
    return handout(SHIPPED[name], Text(lang))


@pytest.fixture
def reader(browser, tmp_path):
    """Opens a handout. It fails on any request, script error or complaint of the browser."""

    @contextmanager
    def opened(html, width=1280, height=720, place="", **options):
        (file := tmp_path / "handout.html").write_text(html, encoding="utf-8")
        size, faults = {"width": width, "height": height}, []
        with browser.new_context(viewport=size, offline=True, **options) as context:
            page = context.new_page()
            own = file.as_uri(), "data:"
            page.on("request", lambda r: r.url.startswith(own) or faults.append(r.url))
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("console", lambda message: faults.append(message.text))
            page.goto(file.as_uri() + place)
            yield page
        assert not faults

    return opened


def at(page):
    return page.locator("section:visible").get_attribute("id")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return at(page)


def swipe(page, across, down=0):
    touch = page.context.new_cdp_session(page)
    for kind, share in ("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1), ("touchEnd", None):
        points = [] if share is None else [{"x": 195 + share * across, "y": 400 + share * down}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    return at(page)


def prints_whole(page):
    """One page for each slide on either paper, with all of it inside the margins."""
    slides = page.locator("section")
    page.emulate_media(media="print")
    for paper, size in PAPERS.items():
        width, height = (int((mm - 2 * MARGIN) * 96 / 25.4) for mm in size)
        page.set_viewport_size({"width": width, "height": height})
        assert page.locator("section:visible").count() == slides.count()
        assert max(slides.evaluate_all("all => all.map((one) => one.offsetHeight)")) <= height
        assert slides.evaluate_all(_SPILLS) == [] and layout_faults(page, 9) == []
        pdf = page.pdf(format=paper, landscape=True)
        assert len(re.findall(rb"/Type\s*/Page\b", pdf)) == slides.count()


@every_deck
def test_a_shipped_deck_is_small_and_prints_with_nothing_cut(reader, name, lang):
    assert len(shipped(name, lang).encode()) < 5_000_000
    with reader(shipped(name, lang)) as page:
        steps = sum(len(entry.steps) for entry in SHIPPED[name].entries)
        assert page.locator("section").count() == 1 + steps
        prints_whole(page)


@every_deck
@pytest.mark.parametrize(("width", "height"), [(1280, 720), (768, 1024), (390, 844)])
def test_every_slide_fits_the_screen(reader, name, lang, width, height):
    with reader(shipped(name, lang), width, height) as page:
        ids, faults = page.locator("section").evaluate_all("all => all.map((one) => one.id)"), []
        for own in ids[1:]:
            assert press(page, "ArrowRight") == own
            slide = page.locator("section.current")
            assert slide.locator("svg:visible").count() == 1
            faults += slide.evaluate_all(_SPILLS)
            faults += [f"{own}: {fault}" for fault in layout_faults(slide, 14)]
            across, down = page.locator("html").evaluate("e => [e.scrollWidth, e.scrollHeight]")
            faults += [f"{own} scrolls"] * (across > width or (width == 1280 and down > height))
        assert faults == []
        expect(page.locator("#next")).to_be_disabled()


def test_a_reader_guesses_and_meets_no_answer_before_they_ask(reader):
    entries = SHIPPED["40"].entries
    right = "ABC"[entries[0].screen(Text(), True).answer]
    wrong = "A" if right != "A" else "B"
    with reader(shipped("40")) as page:
        assert press(page, "End", "ArrowLeft") == str(len(entries) - 1)
        assert press(page, "Home", "PageDown", wrong.lower()) == "1"
        expect(page.locator(".choice.right:visible, .result:visible")).to_have_count(0)
        page.get_by_role("button", name="Reveal").click()
        expect(page.locator(".guess:visible")).to_have_text(f"You guessed {wrong}.")
        assert press(page, right) == "1-answer"  # too late
        page.reload()
        expect(page.locator(".guess:visible")).to_have_text(f"You guessed {wrong}.")

        page.get_by_role("button", name="Back").click()
        page.get_by_role("button", name=re.compile(f"^{right} ")).click()
        assert press(page, "ArrowRight") == "1-answer"
        expect(page.locator(".guess:visible")).to_have_text(f"You guessed {right}: right.")
        assert press(page, "ArrowRight", "ArrowLeft") == "1-answer"

        page.get_by_role("link", name="Contents").click()
        page.locator(".cover a").nth(3).click()
        expect(page.locator("#place")).to_have_text(f"4 / {len(entries)}")
        assert press(page, "ArrowLeft") == "3"
        page.go_back()
        expect(page.locator(".cover")).to_be_visible()


def test_a_phone_swipes_taps_and_reads_a_meaning(reader):
    with reader(shipped("start"), 390, 844, "#nonsense", **PHONE) as page:
        assert at(page) == "contents"
        assert [swipe(page, -120), swipe(page, -120), swipe(page, 120)] == ["1", "2", "1"]
        assert swipe(page, -70, -150) == "1"  # that was a scroll
        page.locator(".text .term:visible").first.tap()
        expect(page.locator(".meaning")).to_contain_text(Text()("terms.impression.name"))

        for n, entry in enumerate(SHIPPED["start"].entries, 1):
            page.goto(f"{page.url.partition('#')[0]}#{n}")
            expect(page.locator("#place")).to_contain_text(f"{n} /")
            for tap in reversed(range(page.locator(".current .version").count())):
                page.locator(f'[data-tap="{tap}"]:visible').first.tap()
                said = entry.screen(Text(), True, tap=tap).result
                expect(page.locator(".result:visible")).to_have_text(said.replace("_", ""))


def test_a_keyboard_taps(reader):
    with reader(shipped("start"), place="#5") as page:
        page.locator('[data-tap="0"]:visible').focus()
        assert press(page, "Tab", "Enter", "Tab", "Space") == "5"
        expect(page.locator(".result:visible")).to_contain_text("found the colour wheel")


def test_without_scripts_it_is_one_page_whose_answers_unfold(reader):
    with reader(shipped("15"), 390, 844, java_script_enabled=False) as page:
        assert page.locator("section:visible").count() == 1 + len(SHIPPED["15"].entries)
        assert page.locator(".choice.right:visible").count() == 0
        page.locator("summary").first.click()
        assert page.locator(".choice.right:visible").count() == 1


def test_a_lecturers_words_stay_text(reader):
    deck, t = open_deck(OWN), Text()
    with reader(html_of(deck)) as page:
        assert page.title() == page.locator("h1").inner_text() == deck.title(t)
        assert page.locator(".cover a").first.inner_text() == deck.entries[0].heading(t)
        press(page, "ArrowRight")
        assert page.locator(".text:visible").inner_text() == deck.entries[0].text(t)
        assert press(page, *["ArrowRight"] * 3, "d") == "3"
        assert "Because" not in page.locator("body").inner_text()
        press(page, "ArrowRight")
        assert page.locator(".result:visible").inner_text() == deck.entries[2].explanation(t)
        expect(page.locator(".guess:visible")).to_have_text("You guessed D: right.")
        press(page, "ArrowRight", "b", "ArrowRight")
        expect(page.locator(".guess:visible")).to_have_text("You chose B.")
        assert page.locator("main :is(i, u, img, script)").count() == 0


@pytest.mark.slow
@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_view_of_the_app_prints_whole_under_the_longest_title(reader, lang):
    title = ("word " if lang == "en" else "字") * LONGEST["title"]
    source = "format = 1\n" + "".join(
        f'[[beat]]\ntitle = "{title[: LONGEST["title"]]}"\ntext = "{title[:200]}"\n'
        f'link = "/{page}?tab={tab}"\n'
        for page, tabs in VIEWS.items()
        for tab in tabs
    )
    with reader(html_of(read_deck(source.encode()), lang)) as page:
        page.locator(".cover").evaluate("one => one.remove()")  # so long a list runs on
        prints_whole(page)


@pytest.mark.parametrize(("name", "place"), [("40", ""), ("40", "#1"), ("start", "#1")])
def test_it_is_accessible(reader, name, place):
    with reader(shipped(name), place=place, bypass_csp=True) as page:
        found = Axe().run(page, options={"runOnly": ["wcag2a", "wcag2aa"]})
        assert found.violations_count == 0, found.generate_report()
