"""A lecturer makes a deck of their own."""

import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.harness import free_port, go, serving, settle, slow_line, tab, trained

FROZEN = Path(__file__).parents[1] / "course/decks/format-1/week5.toml"
TITLE, TEXT = "Gates on <b>Flights</b>", "Look at *month*, :red[day] and $user_id$."


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def titles(page):
    return page.locator(".mine .name")


def upload(page, source):
    file = {"name": "deck.toml", "mimeType": "text/plain", "buffer": source.encode()}
    page.locator("input[type=file]").set_input_files(file)


def download(page):
    settle(page)
    with page.expect_download() as saved:
        press(page, "Download the deck file")
    return Path(saved.value.path()).read_text(encoding="utf-8")


def notes_window(page):
    page.locator(".place").wait_for()
    settle(page)
    with page.expect_popup() as opened:
        press(page, "Notes")
    return opened.value.locator("main")


def talk(page):
    """Each step's words and picture, by keyboard."""
    page.locator(".st-key-present-mine button").click()
    seen = []
    for place, shown in [(1, 0), (1, 1), (2, 1), (3, 0), (3, 1)]:
        expect(page.locator(".place")).to_have_text(f"{place} / 3")
        expect(page.locator(".said.found")).to_have_count(int(shown and place != 2))
        settle(page)
        parts = page.locator("h1, .said, .caption, .picture")
        seen.append(parts.all_text_contents())
        page.keyboard.press("ArrowRight")
    return seen


def test_a_deck_with_a_view_on_flights_is_presented_saved_and_opened_elsewhere(browser, page, url):
    page.goto(f"{url}/senet?data=flights&dim=6&steps=200")
    trained(page)
    press(page, "Add to my deck")
    page.get_by_label("Title", exact=True).fill(TITLE)
    page.get_by_label("A few sentences").fill(TEXT)
    press(page, "Add this view")
    press(page, "See my deck")
    for number in (1, 3):
        page.locator(f'[data-press="add {number}"]').click()
    press(page, f"Move down: {TITLE}")
    expect(titles(page).nth(1)).to_have_text(TITLE)
    expect(page.locator(".st-key-my-deck")).to_contain_text("10 min · beats: 3")
    saved, first = download(page), talk(page)
    assert first[2][0] == TITLE and TEXT in first[2]
    assert "Flights (real) · FiBiNet All · dim = 6" in first[2][2]
    with tab(browser) as other:
        other.goto(f"{url}/lecture?deck=mine")
        expect(other.get_by_role("alert")).to_contain_text("this one has none")
        upload(other, saved)
        expect(other.locator(".place")).to_have_text("1 / 3")
        press(other, "Decks")
        assert (download(other), talk(other)) == (saved, first)


def test_a_choice_of_beats_travels_as_a_link_and_quick_presses_hit_their_own_beats(page, url):
    slow_line(page)
    page.goto(f"{url}/lecture?tab=decks")
    page.locator(".st-key-copy-15 button").click()
    expect(titles(page)).to_have_count(5)
    page.locator('.mine [data-press^="remove"]').nth(1).dblclick()
    page.locator('.mine [data-press^="up"]').last.click()
    expect(page.get_by_test_id("stCode")).to_have_text(f"{url}/lecture?beats=1,14,16,15")
    press(page, "Undo")
    expect(page.get_by_test_id("stCode")).to_have_text(f"{url}/lecture?beats=1,14,15,16")


def test_my_deck_is_presented_with_its_own_minutes_and_its_later_edits(page, url):
    page.goto(f"{url}/lecture?tab=decks")
    upload(page, "format = 1\n[[beat]]\nnumber = 2\nminutes = 11")
    page.locator(".st-key-present-mine button").click()
    expect(notes_window(page)).to_contain_text("minutes 0 to 11 of 11")
    press(page, "Decks")
    page.locator('[data-press="add 4"]').click()
    press(page, "‹ Back to beat 1")
    expect(page.locator(".place")).to_have_text("1 / 2")


def test_a_bad_file_or_a_bad_box_loses_nothing(page, url):
    page.goto(f"{url}/lecture?tab=decks")
    press(page, "Write a beat")
    page.get_by_label("The right choice").fill("b")
    page.get_by_label("Title", exact=True).fill("Tea or coffee?")
    press(page, "Done")
    expect(page.get_by_role("alert")).to_contain_text("no choices")
    expect(titles(page)).to_have_text(["Tea or coffee?"])
    page.get_by_role("textbox", name="its choices").fill("Tea\nCoffee")
    press(page, "Done")
    expect(page.locator(".st-key-boxes input")).to_have_count(0)
    upload(page, "format = 1\n\n[[beat]]\nnumbr = 2\n")
    expect(page.get_by_role("alert")).to_contain_text("Line 4 of the deck: “numbr”")
    page.reload()
    page.locator(".st-key-present-mine button").click()
    press(page, "Reveal ›")
    expect(page.locator(".ask .right")).to_have_text("✓ Coffee")


def test_a_view_added_in_another_tab_joins_the_same_deck(page, url):
    page.goto(f"{url}/lecture?tab=decks")
    page.locator('[data-press="add 2"]').click()
    expect(titles(page)).to_have_count(1)
    other = page.context.new_page()
    other.goto(f"{url}/parameters?tab=growth")
    press(other, "Add to my deck")
    press(other, "Add this view")
    expect(titles(page).last).to_have_text("Where do the parameters go?")
    page.locator('[data-press="add 5"]').click()
    expect(titles(page)).to_have_count(3)


def test_a_view_that_cannot_train_is_named_and_the_talk_can_go_on(page, shared_url):
    page.goto(f"{shared_url}/lecture?tab=decks")
    beats = '[[beat]]\ntitle = "Long"\nlink = "/?steps=1000000"\n[[beat]]\nnumber = 2\n'
    page.locator("input[type=file]").wait_for(state="attached")
    upload(page, f"format = 1\n{beats}")
    page.locator(".st-key-present-mine button").click()
    expect(page.locator(".failed")).to_contain_text("the limit here is 120 s")
    press(page, "Present without those pictures")
    expect(page.locator(".caption")).to_contain_text("not been trained")
    settle(page)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".place")).to_have_text("2 / 2")


def test_training_before_a_talk_can_be_stopped_and_started_again(page, url):
    page.goto(f"{url}/lecture?tab=decks")
    upload(page, 'format = 1\n[[beat]]\ntitle = "Slow"\nlink = "/?steps=200000"')
    page.locator(".st-key-present-mine button").click()
    for _ in range(2):
        press(page, "Stop")
        page.locator(".st-key-deck-train button").click()
    press(page, "Stop")
    expect(page.locator(".badge")).to_have_count(0)


@pytest.fixture(scope="module")
def hosting(tmp_path_factory):
    """The command's server, and the presenter's link that it printed."""
    port, log = free_port(), tmp_path_factory.mktemp("hosting") / "printed"
    command = [sys.executable, "-m", "explorer", "--port", str(port), "--deck", str(FROZEN)]
    logged = ["sh", "-c", 'exec "$@" > "$0"', str(log), *command]
    with serving(logged, port, STREAMLIT_SERVER_HEADLESS="true") as server:
        yield server.url, lambda: re.search(r"\S+presenter=\S+", log.read_text("utf-8"))[0]


def test_the_command_offers_a_deck_file_and_trains_it_first(browser, hosting):
    with tab(browser) as page:
        # The run takes less time than Playwright leaves between two looks.
        page.add_init_script(
            """new MutationObserver(() => {
              window.badge ||= document.querySelector(".st-key-preparing .badge")?.textContent;
            }).observe(document, { subtree: true, childList: true })"""
        )
        page.goto(f"{hosting[0]}/lecture?beat=3")
        expect(page.locator("h1")).to_have_text("Which field has the widest gate?")
        assert "Views left: 1" in page.evaluate("window.badge")
        expect(page.locator(".figure")).to_have_attribute("data-name", "withheld")
        press(page, "Reveal ›")
        expect(page.locator(".caption")).to_contain_text("Flights (real) · FiBiNet Each")
        press(page, "Explore from here")
        expect(page.locator(".badge.trained")).to_be_visible()
        go(page, "lecture")
        expect(page.locator(".place")).to_have_text("3 / 4")


def test_only_the_presenters_link_gives_the_files_notes(browser, hosting):
    (url, printed), note = hosting, "Ask first."

    def visit(page, link):
        """Every way out, for the second beat. Returns all that the browser was sent."""
        sent = []
        page.on("websocket", lambda one: one.on("framereceived", lambda data: sent.append(data)))
        page.goto(f"{link}&beat=2")
        notes = notes_window(page)
        expect(notes).to_contain_text("Beat 2 of 4")
        assert page.url == f"{url}/lecture?beat=2"
        press(page, "Decks")
        with page.expect_download() as saved:
            page.locator(".st-key-handout-file button").click()
        assert note not in Path(saved.value.path()).read_text(encoding="utf-8")
        page.locator(".st-key-copy-file button").click()
        expect(titles(page)).to_have_count(4)
        return notes, download(page), b"".join(sent).decode(errors="ignore")

    with tab(browser) as page:
        notes, copy, sent = visit(page, f"{url}/lecture?presenter=guess")
        expect(notes).to_contain_text("Open the presenter’s link")
        secret = printed().rpartition("=")[2]
        assert note not in copy + sent and secret not in sent
    with tab(browser) as page:
        notes, copy, sent = visit(page, printed())
        assert note in copy and note in sent and secret not in copy + page.content()
        page.evaluate("history.go(-history.length + 2)")
        page.locator(".place").wait_for()
        expect(page).to_have_url(f"{url}/lecture?beat=2")
        page.reload()
        expect(notes).to_contain_text(note)


def test_the_buttons_hand_out_start_here_and_a_deck_whose_views_are_trained(page, url):
    def handed_out(name):
        with page.expect_download() as saved:
            page.locator(f".st-key-handout-{name} button").click()
        return Path(saved.value.path()).read_text(encoding="utf-8")

    page.goto(f"{url}/start?lang=zh")
    assert '<html lang="zh">' in handed_out("start")
    page.goto(f"{url}/lecture?tab=decks")
    upload(page, 'format = 1\n[[beat]]\ntitle = "Seven entries"\nlink = "/?dim=7&steps=50"')
    expect(page.get_by_text("Press Present to train them")).to_be_visible()
    page.locator(".st-key-present-mine button").click()
    page.locator(".caption").wait_for()
    press(page, "Decks")
    assert "Seven entries" in handed_out("mine")


def test_a_reload_loses_neither_a_note_in_the_making_nor_the_way_back_from_an_empty_deck(page, url):
    page.goto(f"{url}/lecture?tab=decks")
    press(page, "Write a beat")
    notes = page.get_by_role("textbox", name="Notes, which")
    notes.press_sequentially("Ask the ")
    page.wait_for_function("JSON.stringify(localStorage).includes('Ask the')")
    page.keyboard.type("back row")
    page.wait_for_function("JSON.stringify(localStorage).includes('Ask the back row')")
    page.reload()
    assert "Ask the back row" in download(page)

    press(page, "Empty my deck")
    expect(titles(page)).to_have_count(0)
    settle(page)
    page.reload()
    press(page, "Undo")
    expect(titles(page)).to_have_text(["A new beat"])


def test_a_slide_on_flights_says_what_a_click_is_and_offers_no_dead_button(page, url):
    page.goto(f"{url}/lecture?tab=decks")
    upload(page, 'format = 1\n[[beat]]\ntitle = "Late?"\nlink = "/?data=flights&model=lr"')
    expect(titles(page)).to_have_text(["Late?"])
    page.locator(".st-key-present-mine button").click()
    expect(page.locator(".caption")).to_contain_text("an arrival over 15 minutes late")
    expect(page.locator(".picture text", has_text="Next row")).to_be_hidden()
