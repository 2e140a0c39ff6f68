"""A presenter and two phones."""

import re
from contextlib import ExitStack
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.harness import settle, slow_line, tab
from tests.browser.outage import cut, cuttable, unnoticed


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.fixture
def phones(browser):
    with ExitStack() as stack:
        screen = {"is_mobile": True, "has_touch": True}
        yield [stack.enter_context(tab(browser, 390, 844, **screen)) for _ in range(2)]


def open_room(page, address):
    page.goto(address)
    press(page, "Votes")
    press(page, "Open a room")
    code = page.locator(".invitation b").inner_text()
    page.keyboard.press("Escape")
    return code


def vote(phone, letter):
    phone.locator(f'.ballot [data-key="{letter.lower()}"]').tap()
    expect(phone.locator(".ballot p")).to_contain_text(f"Your vote for {letter} is counted")


def test_a_code_that_is_sent_before_the_pages_script_has_loaded_still_joins(page, phones, url):
    code, (ann, _) = open_room(page, f"{url}/lecture"), phones
    ann.goto(f"{url}/vote")
    ann.get_by_role("textbox").fill(f"{code[:3]} {code[3:]}".lower())
    ann.locator(".door").evaluate("form => form.submit()")  # which no script hears
    vote(ann, "A")


def test_the_count_then_the_bars_then_a_second_vote_then_the_answer(page, phones, url):
    code, (ann, bo) = open_room(page, f"{url}/lecture"), phones
    ann.goto(f"{url}/vote?room={code}")
    bo.goto(f"{url}/vote")
    bo.get_by_role("textbox").fill(f"{code[:3]} {code[3:]}".lower())
    press(bo, "Join")
    for phone, letter in ((ann, "B"), (ann, "A"), (bo, "A")):
        vote(phone, letter)
    for one in (page, ann):
        one.reload()
    expect(ann.locator(".ballot p")).to_contain_text("Your vote for A is counted")
    expect(page.locator(".heard b")).to_have_text("2 of 2 voted")
    expect(page.locator(".bars")).to_have_count(0)
    page.keyboard.press("ArrowRight")
    expect(page.locator(".bars data")).to_have_text(["2", "0", "0"])
    expect(page.locator(".ask .right")).to_have_count(0)
    expect(bo.locator(".ballot p")).to_have_text("Voting has ended. You chose A.")
    page.keyboard.press("v")
    vote(ann, "C")
    vote(bo, "B")
    expect(page.locator(".bars data")).to_have_text(["2", "0", "0"])
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".ask .right")).to_contain_text("Only FM")
    expect(page.locator(".bars data")).to_have_text(["2", "0", "0", "1", "0", "1"])
    expect(bo.locator(".ballot p")).to_have_text("The answer is C. You chose B.")
    page.keyboard.press("ArrowRight")
    expect(ann.locator("h1")).to_contain_text("dot product")

    press(page, "Votes")
    expect(page.get_by_role("alert")).to_contain_text("--address 0.0.0.0")
    with page.expect_download() as saved:
        press(page, "Download the tallies")
    lines = Path(saved.value.path()).read_text(encoding="utf-8").splitlines()
    assert [line.split(",", 2)[2] for line in lines[1:]] == [
        "A,Both,0,2,0",
        "B,Only LR,0,0,1",
        "C,Only FM,1,0,1",
    ]
    press(page, "Close the room")
    press(page, "Close it now")
    expect(ann.get_by_role("alert")).to_contain_text(f"There is no room {code}")


def test_a_voter_cannot_step_the_deck(page, phones, url):
    code, (ann, bo) = open_room(page, f"{url}/lecture"), phones
    for phone in phones:
        phone.goto(f"{url}/vote?room={code}")
        vote(phone, "A")
    for key in ("ArrowRight", "PageDown", "End", "v"):
        ann.keyboard.press(key)
    ann.goto(f"{page.url}?room={code}")  # all that the projector's address bar could show her
    press(ann, "Reveal ›")
    press(ann, "Next ›")
    expect(ann.locator(".place")).to_have_text("2 / 13")
    press(ann, "Votes")
    expect(ann.get_by_role("button", name="Open a room")).to_be_visible()
    vote(bo, "B")
    expect(bo.locator("h1")).to_have_text("Who can learn this pattern?")
    expect(page.locator(".place")).to_have_text("1 / 13")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".bars data")).to_have_text(["1", "1", "0"])
    assert page.url == f"{url}/lecture"


def test_the_vote_page_receives_no_answer_before_the_reveal(browser, phones, url):
    """Two rooms whose questions differ only in their answers send a phone the same ballots."""
    sent, phone = [], phones[0]
    phone.on("websocket", lambda socket: socket.on("framereceived", lambda data: sent.append(data)))

    def ballots(answer):
        beat = f'title = "<i>Q</i>"\nchoices = ["x", "y"]\nanswer = "{answer}"'
        source = f'format = 1\n[[beat]]\n{beat}\nexplanation = "BECAUSE"\nnotes = "PRIVATE"'
        with tab(browser) as page:
            page.goto(f"{url}/lecture?tab=decks")
            file = {"name": "d.toml", "mimeType": "text/plain", "buffer": source.encode()}
            page.locator("input[type=file]").set_input_files(file)
            expect(page.locator(".mine .name")).to_have_count(1)
            settle(page)
            code = open_room(page, f"{url}/lecture?deck=mine")
            stored = page.wait_for_function("localStorage['ctr-explorer.votes.1/key']")
            key = stored.json_value().strip('"')
            sent.clear()
            phone.goto(f"{url}/vote?room={code}")
            expect(phone.locator("h1")).to_have_text("<i>Q</i>")
            vote(phone, "A")
            page.keyboard.press("ArrowRight")
            expect(phone.locator(".ballot p")).to_contain_text("Voting has ended")
            early = b"".join(sent).decode(errors="ignore")
            page.keyboard.press("ArrowRight")
            expect(phone.locator(".ballot p")).to_contain_text(f"The answer is {answer}")
        assert b"The answer is" in b"".join(sent)  # so this does hear what the phone is sent
        assert not [
            word for word in ("The answer is", "✓", "BECAUSE", "PRIVATE", key) if word in early
        ]
        found = re.findall(r'<div class="ballot">.*?</div>', early)
        return {re.sub(r"vote \w+", "", ballot) for ballot in found}

    first = ballots("A")
    assert len(first) >= 3 and first == ballots("B")


def test_a_second_tab_of_the_presenters_leads_only_when_asked(page, phones, url):
    code, phone = open_room(page, f"{url}/lecture"), phones[0]
    phone.goto(f"{url}/vote?room={code}")
    peek = page.context.new_page()
    peek.goto(f"{url}/lecture?beat=1&reveal=on")
    peek.get_by_role("button", name=f"Lead room {code} from here").wait_for()
    vote(phone, "A")
    press(peek, f"Lead room {code} from here")
    expect(phone.locator(".ballot p")).to_have_text("The answer is C. You chose A.")
    expect(page.get_by_role("button", name=f"Lead room {code} from here")).to_be_visible()


def test_a_phone_on_a_slow_line_is_told_that_its_tap_came_too_late(page, phones, url):
    code, phone = open_room(page, f"{url}/lecture"), phones[0]
    slow_line(phone, 0)
    phone.goto(f"{url}/vote?room={code}")
    vote(phone, "A")
    phone.evaluate("line.latency = 6000")
    page.keyboard.press("ArrowRight")
    page.locator(".bars").first.wait_for()
    phone.locator('.ballot [data-key="c"]').tap()
    expect(phone.get_by_role("alert")).to_contain_text("your tap was not counted")
    phone.evaluate("line.latency = 0")
    page.keyboard.press("ArrowRight")
    expect(phone.locator(".ballot p")).to_have_text("The answer is C. You chose A.")
    expect(phone.get_by_role("alert")).to_have_count(0)


def test_a_cut_connection_loses_no_tap_and_doubles_no_press(page, phones, url):
    phone = phones[0]
    for one in (page, phone):
        cuttable(one)
    phone.goto(f"{url}/vote?room={open_room(page, f'{url}/lecture')}")
    vote(phone, "A")
    with cut(phone):
        phone.locator('.ballot [data-key="b"]').tap()
        expect(phone.locator(".offline")).to_be_visible()
        phone.wait_for_timeout(5000)  # by when Streamlit has opened its own dialog
        phone.locator('.ballot [data-key="b"]').tap(timeout=5000)
    expect(phone.locator(".ballot p")).to_contain_text("Your vote for B is counted")
    expect(phone.locator(".offline")).to_be_hidden()
    unnoticed(phone)
    phone.locator('.ballot [data-key="c"]').tap()
    with cut(phone):
        pass
    expect(phone.locator(".ballot p")).to_contain_text("Your vote for C is counted")

    unnoticed(page, "deaf")  # the press arrives, and the presenter, seeing nothing, presses again
    press(page, "Show votes ›")
    expect(phone.locator(".ballot p")).to_contain_text("Voting has ended")
    unnoticed(page)
    press(page, "Show votes ›")
    with cut(page):
        pass
    expect(page.locator(".bars data")).to_have_text(["0", "0", "1"])
    settle(page)
    expect(page.locator(".ask .right")).to_have_count(0)
    with cut(page):
        for _ in range(3):
            page.keyboard.press("ArrowRight")
    expect(phone.locator(".ballot p")).to_have_text("The answer is C, and you chose C: right.")
    settle(page)
    expect(page.locator(".place")).to_have_text("1 / 13")


def test_only_a_step_forward_gives_the_room_an_answer(page, phones, url):
    code, phone = open_room(page, f"{url}/lecture?beats=1,2,4"), phones[0]
    phone.goto(f"{url}/vote?room={code}")

    def asks(place, question):
        expect(page.locator(".place")).to_have_text(f"{place} / 3")
        expect(phone.locator("h1")).to_contain_text(question)
        expect(phone.locator(".ballot p")).to_have_text("Tap your answer.")
        expect(page.locator(".ask .right")).to_have_count(0)

    page.keyboard.press("End")
    asks(3, "How many matrices")
    page.keyboard.press("ArrowLeft")
    asks(2, "dot product")
    page.goto(f"{url}/lecture?beats=1,2,4&reveal=on")
    asks(1, "Who can learn")
    for key in ["ArrowRight"] * 3 + ["ArrowLeft"]:
        page.keyboard.press(key)
    expect(phone.locator(".ballot p")).to_have_text("The answer is C.")
