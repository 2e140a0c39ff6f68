import json
import re
import resource
from html import unescape
from pathlib import Path

import pytest

from explorer.cli import main
from explorer.course.decks import SHIPPED, Deck, numbered, open_deck, read_deck
from explorer.course.handout import handout
from explorer.text import Text, UserError

OWN, T = Path(__file__).with_name("own.toml"), Text()


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs `ctr-explorer handout` in an empty folder, and returns its code and its complaint."""
    monkeypatch.setenv("CTR_EXPLORER_HOST", "own")
    monkeypatch.chdir(tmp_path)

    def run(*words):
        with pytest.raises(SystemExit) as stop:
            main(["handout", *map(str, words)])
        return stop.value.code, capsys.readouterr().err

    return run


def slides(html):
    """Each slide's markup, by its id."""
    return dict(re.findall(r'<section id="([^"]+)"(.*?)</section>', html, re.S))


def words(markup):
    return unescape(re.sub("<[^>]*>", "", markup))


def test_a_slide_has_the_words_and_the_numbers_of_the_apps_own():
    deck = SHIPPED["15"]
    found = slides(handout(deck, T))
    for n, entry in enumerate(deck.entries, 1):
        for shown in entry.steps:
            screen = entry.screen(T, shown)
            slide = found.pop(f"{n}-answer" if shown and entry.steps[1:] else str(n))
            said = [screen.title, *screen.choices, screen.result or screen.text]
            assert all(words(screen.markup(one)) in words(slide) for one in said)
            sheet = screen.figure.sheet(controls=False).html
            drawn = re.findall("<text.*?</text>", re.sub('<g class="offer">.*?</g>', "", sheet))
            wide = re.findall("<text.*?</text>", slide.partition("picture wide")[2])
            assert [*map(words, wide)] == [*map(words, drawn)] != []
            right = re.findall(r'choice right"><b>(.)', slide)
            assert right == ([] if screen.answer is None else ["ABC"[screen.answer]])
    assert list(found) == ["contents"]


def test_the_command_trains_what_is_not_baked_and_leaves_out_the_notes(command):
    with pytest.raises(UserError, match="not been trained"):
        handout(open_deck(OWN), T)
    assert command(OWN, "--out", "周.html", "--lang", "zh") == (0, "")
    html = Path("周.html").read_text(encoding="utf-8")
    assert "哪个特征对最突出？" in html and "steps = 20" in html and '<html lang="zh">' in html
    assert "private" not in html


def test_a_picture_has_no_dead_button_and_first_says_that_it_is_still():
    found = slides(handout(numbered([3]), T))  # its answer is the calculator
    assert [name for name, slide in found.items() if T("handout.still") in slide] == ["1-answer"]
    assert "<input" not in found["1-answer"] and "data-set" not in found["1-answer"]
    before, _, pictures = found["1-answer"].partition('class="picture')
    assert T("handout.still") in before and 'class="offer"' not in pictures


def test_no_built_in_note_is_handed_out():
    deck = SHIPPED["15"]
    said = words(handout(deck, T)).replace("_", "")
    notes = [entry.notes_in(T).replace("_", "") for entry in deck.entries]
    assert all(notes) and not [note for note in notes if note[:60] in said]


def test_a_withheld_picture_is_only_on_the_answer():
    deck = read_deck(b'format = 1\n[[beat]]\ntitle = "?"\nlink = "/parameters"\nwithhold = true')
    found = slides(handout(deck, T))
    assert [name for name, slide in found.items() if "Embedding" in slide] == ["1-answer"]


def test_each_dotted_word_has_its_meaning():
    html = handout(SHIPPED["start"], T)
    meanings = json.loads(re.search('id="words">(.*?)</script>', html)[1])["meanings"]
    assert set(re.findall('data-term="(.*?)"', html)) == set(meanings) > {"embedding", "auc"}


def test_a_file_is_never_written_over(command):
    Path("week.html").write_text("mine")
    code, said = command("15", "--out", "week.html")
    assert code == 2 and "--out" in said and Path("week.html").read_text() == "mine"
    assert "is a folder" in command("15", "--out", ".")[1]


def test_a_write_that_fails_leaves_nothing_in_the_way_of_the_next(command):
    Path("deck.toml").write_text("format = 1\n[[beat]]\nnumber = 2")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1]))  # as a full disk would
    try:
        code, said = command("deck.toml", "--out", "a.html")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert code == 2 and "a.html" in said and [*Path().iterdir()] == [Path("deck.toml")]
    assert command("deck.toml", "--out", "a.html") == (0, "")
    assert Path("a.html").read_text(encoding="utf-8").endswith("</html>\n")


@pytest.mark.parametrize(
    ("content", "out", "expected"),
    [
        (None, "a.html", ", ".join(SHIPPED)),
        ("format = 1\n[[beat]]\nnumber = 0", "a.html", "Line 3"),
        ("format = 1", "a.html", T("handout.empty")),
        ("format = 1\n[[beat]]\nnumber = 1", "nowhere/a.html", "no folder nowhere"),
        (
            'format = 1\n[[beat]]\nnumber = 1\n[[beat]]\ntitle = "x"\nlink = "/senet?senet=off"',
            "a.html",
            T("senet.off"),
        ),
    ],
)
def test_a_mistake_is_explained_and_writes_nothing(command, content, out, expected):
    if content:
        Path("deck.toml").write_text(content)
    code, said = command("deck.toml", "--out", out)
    assert code == 2 and expected in said and not Path(out).exists()


def test_a_deck_needs_no_title():
    assert "<title>Handout</title>" in handout(Deck(entries=SHIPPED["15"].entries[:1]), T)
