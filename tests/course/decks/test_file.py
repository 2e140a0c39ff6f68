import re
import tomllib
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.app.deck.form import boxes_of, finished, reworded
from explorer.cli import main
from explorer.course.decks import SHIPPED, Deck, UserBeat, Wording, open_deck, read_deck, write_deck
from explorer.course.decks.file import MOST_BYTES
from explorer.course.decks.links import Link
from explorer.course.settings import MOST_BEATS
from explorer.text import LANGUAGES, Text, UserError

FROZEN = Path(__file__).with_name("format-1") / "week5.toml"
SOURCE, EN, ZH = FROZEN.read_text(encoding="utf-8"), Text(), Text("zh")


def test_a_format_1_file_keeps_its_meaning():
    deck = open_deck(FROZEN)
    sharing, whole, own, homework = deck.entries
    assert (deck.title(EN), deck.title(ZH)) == ("Week 5: crossing features", "第五周：特征交叉")
    assert (sharing.beat.name, whole.beat.name, deck.minutes) == ("sharing", "fibinet_whole", 14)
    assert whole.notes_in(ZH) == "Ask first.\nThen draw it."
    assert str(own.link) == "/senet?data=flights&dim=6&sharing=each&tab=departures"
    [(dataset, model, train)] = own.requests()
    assert (dataset.name, model.model, model.dim, model.sharing) == (
        "flights",
        "fibinet",
        6,
        "each",
    )
    assert (own.options(ZH), own.answer, train.seeds) == (["month", "carrier", "星期"], 0, 1)
    assert own.withhold
    assert (own.steps, homework.steps, homework.requests()) == ((False, True), (True,), [])


def held(source):
    """All that a file says. The order of a link's settings says nothing."""
    deck = tomllib.loads(source)
    for beat in deck["beat"]:
        for key, value in beat.items():
            if isinstance(value, str) and value.startswith("/"):
                beat[key] = sorted(re.split("[?&]", value))
    return deck


def test_a_downloaded_file_with_every_kind_of_beat_and_view_opens_whole():
    source = FROZEN.with_name("every-kind.toml").read_text(encoding="utf-8")  # never written again
    deck = read_deck(source.encode())
    assert (len(deck.entries), deck.minutes) == (26, 195)
    moved = source.replace("/probe?stop=3&tab=family", "/family?stop=3&tab=morph")
    assert held(write_deck(deck, EN)) == held(moved)


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("deck", [open_deck(FROZEN), SHIPPED["90"], Deck()])
def test_what_is_written_reads_as_it_was(deck, lang):
    assert read_deck(write_deck(deck, Text(lang)).encode()) == deck


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(max_size=60).map(str.strip).filter(bool))
def test_any_words_survive_the_file(words):
    said = Wording.of(words)
    deck = Deck(said, (UserBeat(said, None, said, (said, said), 1, said, 2, said),))
    assert read_deck(write_deck(deck, EN).encode()) == deck


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_file_as_editors_save_it_reads_like_a_clean_one(encoding, ending):
    assert read_deck(SOURCE.replace("\n", ending).encode(encoding)) == open_deck(FROZEN)


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("format = 1", "format = 2", 2, "newer"),
        ("format = 1", "", 1, "begins with format"),
        ("format = 1", "format = true", 2, "begins with format"),
        ('zh = "第五周', 'fr = "第五周', 3, "“fr”"),
        ("number = 4", "number = 400", 6, "built-in beat"),
        ("number = 4", 'number = "4"', 6, "no quotes"),
        ("minutes = 6", "minutes\u00a0= 6", 10, "special space"),
        ("minutes = 6", "minutes = -1", 10, "whole number"),
        ("minutes = 6", 'title = "Mine"', 10, "“title”"),
        ("minutes = 6", "minutes = 6\nminutes = 7", 11, "given twice"),
        ('draw it."""', "draw it.", 11, "TOML"),
        ("senet?", "lab?", 17, "pages"),
        ("dim=6", "dim=600", 17, "dim cannot be"),
        ("dim=6", "dimm=6", 17, "“dimm”"),
        ("tab=departures", "tab=arrivals", 17, "departures"),
        ("data=flights", "data=upload", 17, "own table"),
        ('"month", "carrier", ', "", 19, "2 to 5"),
        ('"carrier"', "7", 19, "between quotes"),
        ('answer = "A"', 'answer = "D"', 20, "A, B, C"),
        ('answer = "A"', 'answer = "AB"', 20, "A, B, C"),
        ("withhold = true", 'withhold = "no"', 22, "true or false"),
        ("explanation =", "explain =", 21, "“explain”"),
        ('title = "Homework"', "title = “Homework”", 26, "straight quotes"),
        ('title = "Homework"', f'title = "{"x" * 121}"', 26, "120"),
        ('title = "Homework"', 'title.de = "Aufgabe"', 26, "“de”"),
        ('title = "Homework"\n', "", 25, "needs a title"),
        ('[[beat]]\ntitle = "Homework"', '[[beats]]\ntitle = "Homework"', 25, "“beats”"),
    ],
)
def test_a_mistake_names_its_line(old, new, line, said):
    assert old in SOURCE
    with pytest.raises(UserError, match=f"^Line {line} of the deck: .*{said}") as refusal:
        read_deck(SOURCE.replace(old, new, 1).encode())
    assert f"第 {line} 行" in refusal.value.say(ZH)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"#" * (MOST_BYTES + 1), "200 KB"),
        (b"format = 1\n" + b"[[beat]]\nnumber = 1\n" * (MOST_BEATS + 1), "Line 122 .* 60 beats"),
        (b"format = 1\n\n[beat]\nnumber = 1\n", "Line 3 .*double brackets"),
        (b"format = 1\nbeat = " + b"[" * 4_000, "Line 2 .*TOML"),
        (b"format = 1\nbeat = [\n{number = 1}, # ]\n{number = 0},\n]", "Line 4 .*built-in"),
        (b"format = " + b"1" * 50_000, "Line 1 "),
        (bytes(range(256)), "text file|TOML"),
    ],
    ids=["large", "long", "single brackets", "deep", "one array", "huge number", "binary"],
)
def test_what_is_no_deck_is_refused(content, said):
    with pytest.raises(UserError, match=said):
        read_deck(content)


COSTLY = {
    "key": "a." * 10_000 + "a = 1",
    "quoted key": '\'#\'."\\"" . ' * 5_000 + "a = 1",
    "table": "[" + "a." * 10_000 + "a]",
    "inline": "title = {" + "a." * 10_000 + "a = 1}",
    "after a string": 'title = {en = """a\'"""", ' + "a." * 10_000 + "a = 1}",
    "many keys": "\n".join(f"k{n}{'.a' * 6} = 1" for n in range(5_000)),
    "keys that share their parts": "\n".join(f"title{'.a' * 6}.k{n} = 1" for n in range(600)),
    "many tables": "title = [" + "{}," * 60_000 + "]",
}


@pytest.mark.parametrize("name", COSTLY)
def test_a_small_file_is_refused_in_little_memory(name):
    read_deck(b"format = 1")  # which imports what it needs
    tracemalloc.start()
    try:
        with pytest.raises(
            UserError, match=r"^Line \d+ .*(too many dots|far more keys|no meaning)"
        ):
            read_deck(f"format = 1\n{COSTLY[name]}".encode())
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_the_fullest_deck_opens_whatever_signs_its_words_hold():
    said = Wording((("en", "a.b=[{,'#\"\\" * 4), ("zh", "." * 40 + '\n"""x')))
    beat = UserBeat(said, Link.read("/?dim=5"), said, (said,) * 5, 1, said, 2, said, True)
    deck = Deck(said, (beat,) * MOST_BEATS)
    assert read_deck(f"#{'.' * 6_000}\n{write_deck(deck, EN)}".encode()) == deck


def test_a_deck_that_could_not_be_opened_again_is_not_written():
    long = UserBeat(Wording.of("t"), notes=Wording.of("长" * 2_000))
    with pytest.raises(UserError, match="200 KB"):
        write_deck(Deck(entries=(long,) * 40), EN)


def test_the_command_reports_a_mistake_and_starts_no_server(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("runpy.run_module", lambda *_, **__: pytest.fail("It started."))
    monkeypatch.setattr("os.environ", {})
    (file := tmp_path / "bad.toml").write_text("format = 1\n[[beat]]\nnumber = 0\n")
    for name, said in ((file, "Line 3 of the deck"), (tmp_path / "none.toml", "cannot be read")):
        with pytest.raises(SystemExit, match="2"):
            main(["--deck", str(name)])
        assert said in capsys.readouterr().err


def test_rewording_in_one_language_keeps_the_other_and_all_that_was_not_touched():
    own = open_deck(FROZEN).entries[2]
    assert reworded(own, boxes_of(own, ZH), ZH) == own
    new = reworded(own, boxes_of(own, ZH) | {"choices": "month\ncarrier\n周几\n"}, ZH)
    assert (new.options(ZH)[2], new.options(EN)[2]) == ("周几", "weekday")
    assert replace(new, choices=own.choices) == own
    with pytest.raises(UserError, match="no choices"):
        reworded(own, {"choices": ""}, EN)


def test_an_unfinished_box_holds_back_no_other():
    own = UserBeat(Wording.of("Old"), choices=(Wording.of("x"),) * 4, answer=3)
    typed = {"title": "New", "link": "/nowhere", "choices": "y\nz", "answer": "b", "minutes": ""}
    new, problems = finished(own, boxes_of(own, EN) | typed | {"notes": "Slowly"}, EN)
    choices = Wording.of("y"), Wording.of("z")
    assert new == UserBeat(Wording.of("New"), choices=choices, answer=1, notes=Wording.of("Slowly"))
    assert list(problems) == ["link", "minutes"]


def test_a_missing_beat_line_is_named():
    with pytest.raises(UserError, match=r"Line 4 .*\[\[beat\]\] above it"):
        read_deck(b"format = 1\n[[beat]]\nnumber = 1\nnumber = 2\n")
