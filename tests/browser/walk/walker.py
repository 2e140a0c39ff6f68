"""A visitor who uses whatever is on the page, at random, and checks the app after every step."""

import json
import random
import time
from collections import Counter, defaultdict
from operator import itemgetter
from pathlib import Path

from playwright.sync_api import Error

from explorer.app.clicks import values_of
from explorer.text import UserError
from explorer.training.options import read_link
from tests.browser.harness import slow_line
from tests.browser.walk import rules

TYPED = ["3", "7", "20", "300", "0.5", "100", "-1", "8,4", ""]
PATIENCE, REACH = 45, 1500  # seconds for the app to come right; ms to reach a control
LEAVING = {
    "page",
    "lesson",
    "explore",
    "come-back",
    "way",
    "to",
    "lang",
    "decks",
    "present",
    "room",
}
ROWS = [f"a{k % 7},b{k % 5},c{k % 11},{int(k * k % 13 < 5)}" for k in range(600)]
TABLE = {"name": "log.csv", "mimeType": "text/csv", "buffer": "\n".join(["a,b,c,click", *ROWS])}


class Walker:
    def __init__(self, page, url, seed, latency=0, touch=False):
        self.page, self.seed, self.touch = page, seed, touch
        self.latency, self.log, self.tally = latency, [], Counter()
        self.refused = None  # the box that was last given a value that it cannot take
        self.undo = None  # the state that Back must bring, where that is known
        page.add_init_script(Path(__file__).with_name("page.js").read_text(encoding="utf-8"))
        slow_line(page, latency)
        page.goto(url)
        self._wait()
        self.state = rules.state_of(page.url)

    def walk(self, steps):
        for _ in range(steps):
            try:
                self._step()
            except (AssertionError, Error) as fault:
                trail = "\n".join(self.log[-12:])
                raise AssertionError(f"{fault}\nat {self.page.url}, after:\n{trail}") from None

    def _step(self):
        self.random = random.Random(f"{self.seed} {len(self.log)}")
        self.touched, self.wanted, self.shown, self.presses = set(), {}, {}, 0
        if (picture := self.page.evaluate("walk.picture()")) and picture["playable"]:
            self.touched.add("frame")  # a replay pauses at any click, and ends by itself
        self.refused = None
        self.log.append(f"{len(self.log)}: {self.page.url.split('/', 3)[3]}")
        chance, before, undo, single = self.random.random(), self.state, self.undo, False
        if chance < 0.03:
            self._note("reload")
            self.page.reload()
        elif chance < 0.11 and self.page.evaluate("navigation.canGoBack"):
            self._note("Back")
            entry = "navigation.entries()[navigation.currentEntry.index - 1].url"
            self.wanted = undo or rules.state_of(self.page.evaluate(entry))
            self.touched = set(before)
            self.page.evaluate("history.back()")
        elif chance < 0.15:
            self._note("Escape")
            self.page.keyboard.press("Escape")
        else:
            count = self.random.choice([1, 2, 3]) if self.latency else 1
            for n in range(count):  # without waiting for the last one's answer
                self._use(first=n == 0)
                if self.touched & LEAVING:
                    break
            single = (
                "frame" not in self.touched
                and count == 1
                and self.presses < 2
                and self.kind not in ("box", "file", "missed")
            )
        self._check(before)
        if self.state != before:
            self.undo = before if single else None

    def _note(self, kind, what=""):
        self.kind = kind
        self.tally[kind] += 1
        self.log[-1] += f" → {kind} {what}"

    def _use(self, first):
        controls = self.page.evaluate("walk.controls()")
        if not controls:  # an open list hides the rest, or the next page has yet to arrive
            self._note("missed")
            self.page.keyboard.press("Escape")
            return
        menus = [c for c in controls if "Popover" in (c["region"] or "")]
        if menus and self.random.random() < 0.7:
            controls = menus
        for traits in (("region", "kind"), ("name",)):  # so that no crowd of cells hides a button
            groups = defaultdict(list)
            for control in controls:
                groups[itemgetter(*traits)(control)].append(control)
            controls = groups[self._one_of(groups, repr)]
        control = self._one_of(controls, itemgetter("label"))
        element = self.page.evaluate_handle("(n) => walk.found[n]", control["place"]).as_element()
        self._note(control["kind"], f"{control['name'] or ''} “{control['label']}”")
        name = rules.setting_of(control["name"])
        asked = {key for text in control["asks"] if text for key in json.loads(text)}
        names = {key.split()[0].replace("-", "_") for key in asked} | {name} - {None}
        if self.state["page"] == "family" and "page" in names:  # it opens the model on the map
            names |= {"explore"}
        elif self.state["page"] == "family" and control["region"] == "figure":
            names = names if self.state["tab"] in ("morph", "published") else {"map"}
        if self.state["page"] == "vote" and control["region"] == "stMain":
            names |= {"room"}  # its form is no widget
        if control["kind"] == "link":
            names |= {"page", "lesson"}
        if self.state["lesson"] and (names & {"page", "to", "way"}):  # which may end it
            names |= {"lesson"}
        if self.state["detour"] and (names & {"page", "come-back", "to"}):  # which may end it
            names |= {"explore"}
        self.touched |= names | ({"frame"} if control["region"] == "figure" else set())
        for one in rules.may_change(names):  # this action overrules an earlier one
            self.wanted.pop(one, None)
        self.shown = {
            k: v
            for k, v in self.shown.items()
            if rules.setting_of(k) not in rules.may_change(names) and "lang" not in names
        }
        self.shown.pop(control["name"], None)
        self.shown.pop(self.refused, None)  # its message may go once the visitor goes on
        try:
            asks = getattr(self, f"_{control['kind']}")(element, control)
        except Error:  # it was covered, or has gone
            self._note("missed")
            self.page.keyboard.press("Escape")
        else:
            if asks and first:
                self._expect(json.loads(asks))

    def _one_of(self, items, named):
        """By name and not by place, so that a control that comes and goes moves no other choice."""
        salt = self.random.random()
        return min(items, key=lambda item: random.Random(f"{salt} {named(item)}").random())

    def _expect(self, action):
        try:
            settings, _ = read_link(self.link.partition("?")[2])
            values = values_of(action, settings)
        except UserError:
            return
        if self.state["page"] not in ("lab", "lecture", "family"):  # each has views of its own
            self.wanted |= {name: value for name, value in values.items() if name != "close"}

    def _button(self, element, control):
        # A drop-down takes a tap on its exact centre for a screen reader's, and stays shut.
        place = {"x": 9, "y": 9} if self.touch and control["kind"] == "list" else None
        (element.tap if self.touch else element.click)(timeout=REACH, position=place)
        return control["asks"][0]

    _link = _button

    def _option(self, element, control):
        self._button(element, control)
        if control["name"] != "lang":
            self.shown[control["name"]] = element.text_content()

    def _toggle(self, element, control):
        on = element.query_selector("input").is_checked()
        self._button(element, control)
        self.shown[control["name"]] = not on

    def _slider(self, element, control):
        element.evaluate("(input) => input.scrollIntoView({block: 'nearest'})")
        if (
            control["region"] != "stPopoverBody"
            and self.page.get_by_test_id("stPopoverBody").count()
        ):
            self.page.keyboard.press("Escape")  # an open menu takes the focus back, and so a key
            self.page.get_by_test_id("stPopoverBody").wait_for(state="detached", timeout=REACH)
            self.page.wait_for_timeout(250)
        for key in self.random.choice([["ArrowLeft"], ["ArrowRight"], ["ArrowLeft"] * 2]):
            self.presses += 1
            element.press(key, timeout=REACH)
        if control["name"] and control["region"] != "figure":
            self.shown[control["name"]] = element.input_value()
        self.page.wait_for_timeout(250)  # a slider sends its value after a pause

    def _box(self, element, control):
        text = self.random.choice(TYPED)
        element.click(timeout=REACH)
        element.fill(text, timeout=REACH)
        self.page.keyboard.press(self.random.choice(["Enter", "Tab"]))
        self._note("typed", repr(text))
        if control["region"] == "figure":
            return control["asks"][0].replace("#", text)
        if text and control["name"] in rules.GROUP:
            taken = rules.as_taken(control["name"], text)
            self.shown[control["name"]] = taken or text
            self.refused = None if taken else control["name"]
        return None

    def _select(self, element, control):
        asks = self.random.choice(control["asks"])
        element.select_option(value=asks, timeout=REACH)
        return asks

    def _list(self, element, control):
        self._button(element, control)
        options = self.page.locator("[role=option]:not([aria-disabled=true])")
        options.first.wait_for(timeout=REACH)
        if self.random.random() < 0.8:
            option = self.random.choice(options.element_handles()[:6])
            self._note("picked", said := option.text_content())
            self._button(option, control)
            if control["name"] == "data":
                self.shown["data"] = said
        if options.count():
            self.page.keyboard.press("Escape")

    def _file(self, element, control):
        element.set_input_files(TABLE | {"buffer": TABLE["buffer"].encode()}, timeout=REACH)
        self.page.wait_for_timeout(1000 + 3 * self.latency)

    def _wait(self):
        """It outlasts the loading of a new page, which the form for a room's code asks for."""
        quiet = "(n) => walk.quiet((walk.waits[n] ??= performance.now() + 60))"
        self.page.wait_for_function(quiet, arg=str(time.monotonic_ns()), polling=30)
        self.link = self.page.url

    def _check(self, before):
        """The app may take a while to come right, but may never change what was not touched."""
        deadline = time.monotonic() + PATIENCE
        while True:
            self._wait()
            assert not self.page.get_by_test_id("stException").count(), "The page crashed."
            self.state = rules.state_of(self.link)
            untouched = rules.unexplained(before, self.state, self.touched)
            assert not untouched, f"Changed though not touched: {untouched}"
            fault = self._fault() or (self.page.url != self.link and "The link keeps changing.")
            if not fault:
                return
            assert time.monotonic() < deadline, fault

    def _fault(self):
        widgets, state = self.page.evaluate("walk.widgets()"), self.state
        if wrong := rules.disagreements(widgets, state):
            return f"Widgets and link disagree: {wrong}"
        lost = {k: v for k, v in self.wanted.items() if state[k] != v}
        lost |= {k: v for k, v in self.shown.items() if widgets.get(k, v) != v}
        if lost and not (self.kind != "Back" and self.page.get_by_role("alert").count()):
            return f"Lost without a word: {lost}"
        picture = self.page.evaluate("walk.picture()")
        own_deck = (state["page"], state["deck"]) == ("lecture", "mine")
        private = state["data"] == "upload" or state["page"] == "lab" or own_deck  # in no link
        edited = state["page"] == "lecture" and self.page.locator(".picture input").count()
        moving = self.page.locator(".badge[style]").count()
        if private or edited or moving or (picture and picture["replaying"]):
            return None
        self.tally["pictures compared"] += 1
        if picture != (fresh := rules.picture_of(self.link, picture["width"] if picture else 980)):
            return f"The picture is not the link's:\n{picture}\n{fresh}"
        return None
