import re
from xml.etree import ElementTree

import pytest

from explorer.app.share import VARIABLE, link
from explorer.course.lecture import BEATS
from explorer.settings import KIND
from explorer.text import LANGUAGES, Text

# What each beat is there to teach. Its run must bear it out.
LESSONS = {
    "chequerboard": "Only FM",
    "diagonal": "One per row",
    "matrix": "New numbers",
    "sharing": "One per field",
    "budget": "Under 1%",
    "every_pair": "Field-Interaction",
    "one_rule": "Field-All",
    "gates": "Move freely",
    "importance": "Not reliably",
    "slices": "One per slice",
    "two_gates": "Adaptive",
    "secrets": "Both models",
    "family": "d of them",
    "fibinet_whole": "Both",
    "tfnet_whole": "One per slice",
    "model_map": "Most",
    "attention": "AFM’s attention",
    "three_way": "Two cross layers",
    "ring": "In a ring",
    "why_w": "Only with W",
    "one_step": "Down",
}
ASKING = [beat for beat in BEATS if f"lecture.{beat.name}.ask" in Text()]
every = pytest.mark.parametrize("beat", ASKING, ids=lambda beat: beat.name)


def test_every_beat_has_a_link():
    assert [beat.name for beat in ASKING] == list(LESSONS)
    assert KIND["beats"].item.high >= len(BEATS)


@every
def test_the_lesson_holds_in_the_beats_own_run(beat):
    answer = beat.slide(Text(), shown=True).answer
    assert Text().items(f"lecture.{beat.name}.choices")[answer] == LESSONS[beat.name]


def test_sigmoid_gates_follow_importance_more_closely_than_relu_gates():
    facts = BEATS[8].slide(Text(), shown=True).facts
    sigmoid, relu = (float(facts[gate].replace("−", "-")) for gate in ("sigmoid", "relu"))
    assert sigmoid > relu + 0.3


@every
def test_a_slide_has_at_most_40_words_and_its_result_comes_from_the_run(beat):
    t, key = Text(), f"lecture.{beat.name}"
    facts = beat.slide(t, shown=True).facts
    fixed = [t(f"{key}.ask"), *t.items(f"{key}.choices")]
    for line in (t(f"{key}.given"), t(f"{key}.found", **facts)):
        assert len(" ".join([*fixed, line]).split()) <= 40
    for lang in LANGUAGES:
        with pytest.raises(KeyError):
            Text(lang)(f"{key}.found")


@pytest.mark.parametrize(("lang", "word"), [("en", "shallow"), ("zh", "浅层")])
@pytest.mark.parametrize("beat", BEATS[5:7], ids=lambda beat: beat.name)
def test_the_votes_on_sharing_name_their_head(beat, lang, word):
    t, key = Text(lang), f"lecture.{beat.name}"
    assert beat.settings.model.head == "shallow"
    assert word in t(f"{key}.given")
    assert word in t(f"{key}.found", **beat.slide(t, shown=True).facts).lower()


def test_beat_7_shows_that_its_lesson_does_not_hold_with_the_deep_head():
    slide = BEATS[6].slide(Text(), shown=True)
    assert "FiBiNet All beats FiBiNet Interaction" in slide.facts["verdict"]
    assert re.search(
        r"deep head.{0,40}: Too close",
        " ".join(re.split("<[^>]*>", slide.figure.svg(with_font=False))),
    )
    assert "deep head" not in BEATS[6].slide(Text(), shown=False).figure.svg(with_font=False)


@pytest.mark.parametrize("beat", BEATS[27:30], ids=lambda beat: beat.name)
def test_what_was_learned_waits_for_the_reveal_and_is_large_enough_for_the_back_row(beat):
    before, after = (beat.slide(Text(), shown).figure for shown in (False, True))
    assert set(before.numbers()) < set(after.numbers())
    for figure in before, after:
        drawn = ElementTree.fromstring(figure.sheet().html).iter("text")
        assert min(float(one.get("font-size", 14)) for one in drawn if one.text) >= 20


def test_an_edit_in_beat_3_reaches_its_sentence():
    def said(typed):
        return Text()("lecture.matrix.found", **BEATS[2].slide(Text(), True, typed).facts)

    assert "The swap gives (6, −1)" in said(None)
    edited = said((1, 2, 3, -1, 0.25, 1, 1, 0))
    assert "(6.75, −1)" in edited and "swap" not in edited


@every
@pytest.mark.parametrize("shown", [False, True])
def test_only_a_slide_that_can_be_edited_draws_controls(beat, shown):
    controls = re.search("<select|<input", beat.slide(Text(), shown).figure.sheet().html)
    assert bool(controls) == (beat.editable and shown)


@pytest.mark.parametrize("host", ["localhost:8501", "127.0.0.1", "[::1]:80", "0.0.0.0:8501"])
def test_the_qr_code_is_hidden_on_loopback_unless_an_address_is_set(host, monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)
    assert link("lecture", {"beat": "6"}, f"http://{host}") is None
    monkeypatch.setenv(VARIABLE, "https://class.example/")
    address = link("lecture", {"beat": "6"}, f"http://{host}")
    assert address == "https://class.example/lecture?beat=6"


def test_the_qr_code_leads_to_the_view_on_a_host(monkeypatch):
    monkeypatch.delenv(VARIABLE, raising=False)
    here = "https://class.example/app"
    assert link("senet", {"dim": "8"}, here) == f"{here}/senet?dim=8"
