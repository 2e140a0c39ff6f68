import re
from math import log
from xml.etree import ElementTree

import numpy as np
import pytest

from explorer.app.share import VARIABLE, link
from explorer.course.lecture import BEATS, NUMBERED
from explorer.settings import KIND
from explorer.text import LANGUAGES, Text
from explorer.topics.ranking.auction import LEVEL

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
    "loss": "20%",
    "senet_steps": "None",
    "two_slices": "Both serve both",
    "dim": "Levels off",
    "arithmetic": "Head",
    "textbook": "We cannot tell",
    "published": "Nowhere",
    "auction": "Another",
    "auc": "Clicks ranked above non-clicks",
    "earnings": "About 70%",
    "thinning": "The chances",
    "correction": "Odds ÷ 10",
    "rare_ids": "Rare users’",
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


@pytest.mark.parametrize("beat", BEATS[27:], ids=lambda beat: beat.name)
def test_what_was_learned_waits_for_the_reveal_and_is_large_enough_for_the_back_row(beat):
    before, after = (beat.slide(Text(), shown).figure for shown in (False, True))
    assert bool(set(after.numbers()) - set(before.numbers())) == (beat in ASKING)
    for figure in before, after:
        drawn = ElementTree.fromstring(figure.sheet().html).iter("text")
        assert min(float(one.get("font-size", 14)) for one in drawn if one.text) >= 20


def numbers(number, what, shown=True):
    lines = NUMBERED[number].slide(Text(), shown).figure.numbers()
    return [value for name, *_, value in lines if name == what]


def test_the_losses_are_those_of_the_equations_on_the_slide():
    totals = [-2 * log(p) - 8 * log(1 - p) for p in (0.01, 0.2, 0.5)]
    assert numbers(31, "All ten") == pytest.approx(totals) and not numbers(31, "All ten", False)


def test_senets_slide_reverses_one_embedding_and_follows_its_equations():
    before, e = (np.reshape(numbers(32, "e", shown), (8, 4)) for shown in (False, True))
    assert (e[1] == before[1, ::-1]).all() and (e != before).any(axis=1).sum() == 1
    assert numbers(32, "z") == pytest.approx(e.mean(axis=1), abs=1e-6)
    assert numbers(32, "v") == pytest.approx((e.T * numbers(32, "a")).T.ravel())
    assert numbers(32, "a") == pytest.approx(numbers(32, "a", shown=False))


def test_one_slice_gives_the_lower_pair_up_and_two_do_better():
    assert not any(numbers(33, "device × age: One slice", shown=False))
    assert not numbers(33, "device × age: Together", shown=False)
    facts = NUMBERED[33].slide(Text(), True).facts
    assert float(facts["two"]) > float(facts["one"]) + 0.02


@pytest.mark.parametrize("beat", BEATS[37:44], ids=lambda beat: beat.name)
def test_every_slide_of_the_market_says_that_it_is_made_up(beat):
    assert all(
        "made up" in beat.slide(Text(), shown).figure.sheet().html for shown in (False, True)
    )


def test_the_models_that_cross_earn_alike_and_the_correction_keeps_the_auc():
    *_, a, b, c = numbers(40, "Earnings in 5,000 auctions")
    assert np.ptp([a, b, c]) < LEVEL
    thinned, corrected = numbers(42, "Thinned")[-3:], numbers(42, "Corrected")[-3:]
    assert corrected[0] == pytest.approx(thinned[0], abs=1e-4) and corrected[2] > thinned[2] + 0.1


def test_the_markets_recap_repeats_what_its_slides_drew():
    assert set(numbers(44, "Earnings")) < set(numbers(40, "Earnings in 5,000 auctions"))
    profits = [numbers(42, stage)[-1] for stage in ("Thinned", "Corrected")]
    assert numbers(44, "Profit, at the same AUC") == profits
    assert (
        numbers(44, "Rare users’ error: less is better")
        == numbers(43, Text()("ranking.rare.miss"))[4:6]
    )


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
