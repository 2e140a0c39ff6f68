"""Start here says only what its runs bear out, and explains each term before it uses it."""

import re
from xml.etree import ElementTree

import pytest
from scipy.special import expit

from explorer.course.decks.links import Link
from explorer.course.start import STEPS
from explorer.data import load
from explorer.draw.terms import Finder
from explorer.settings import KIND
from explorer.text import LANGUAGES, Text
from explorer.topics import view_of
from explorer.topics.senet.gain import senet_gain
from explorer.training.baked import baked_runs
from tests.draw.measure import faults

T, TAPS = Text(), range(KIND["tap"].high + 1)
# The step whose text explains each term
EXPLAINED = {
    "impression": {"impression", "parameter"},
    "weights": {"lr", "pair"},
    "vectors": {"embedding", "dot", "fm"},
    "nudge": set(),
    "ring": set(),
    "clash": set(),
    "matrix": {"fibinet", "matrix"},
    "slices": {"tfnet", "slice", "correlation"},
    "gates": {"senet", "gate"},
    "verdict": {"auc", "seed", "verdict"},
    "auction": {"bid"},
}


def result(step, tap):
    return STEPS[step - 1].slide(T, True, tap=tap).facts["result"]


def texts(step, tap):
    figure = STEPS[step - 1].slide(T, True, tap=tap).figure
    return [*ElementTree.fromstring(figure.svg(with_font=False)).itertext()]


def percents(said):
    return [int(one) for one in re.findall(r"(\d+)%", said)]


def test_every_step_has_a_link_and_at_most_60_words():
    assert [beat.name for beat in STEPS] == list(EXPLAINED)
    assert KIND["step"].high == len(STEPS)
    assert max(len(T(f"start.{beat.name}.text").split()) for beat in STEPS) <= 60


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_term_comes_before_the_step_that_explains_it_and_every_picture_fits(lang):
    t, known = Text(lang), set()
    for beat in STEPS:
        known |= EXPLAINED[beat.name]
        said = [t(f"start.{beat.name}.{part}") for part in ("title", "text")]
        for tap in TAPS:
            figure = beat.slide(t, True, tap=tap).figure
            drawn = ElementTree.fromstring(figure.svg(with_font=False)).itertext()
            said += [one for one in drawn if len(one) > 1]  # a lone letter names a matrix
            assert faults(figure.sheet(360).html) + faults(figure.sheet(300).html) == []
        assert {term for one in said for _, term in Finder(t)(one) if term} <= known, beat.name


def test_the_model_guesses_what_happened():
    for tap in range(3):
        guess, past = percents(result(1, tap))
        assert abs(guess - past) <= 5


def test_lr_guesses_alike_everywhere_because_rows_and_columns_are_alike():
    low, high, least, most = percents(result(2, 0))
    assert low < 20 and high > 80 and 45 < least <= most < 55
    assert all(40 < guess < 60 for guess in percents(result(2, 1)))


def test_the_embeddings_signs_are_as_the_sentence_says():
    for tap, word, sign in (0, " agree", 1), (1, "disagree", -1), (2, " agree", 1):
        stage = STEPS[2].slide(T, True, tap=tap)
        cells = [value for what, *_, value in stage.figure.numbers() if what == "multiply"]
        assert word in stage.facts["result"] and [sign * cell > 0 for cell in cells] == [True] * 2


def test_the_dot_product_and_the_values_own_weights_give_the_chance():
    for tap in range(3):
        said = " ".join(texts(3, tap))
        terms = [
            float(re.search(rf"{word} (\S+)", said)[1].replace("−", "-")) for word in ("sum", "LR:")
        ]
        assert 100 * expit(sum(terms)) == pytest.approx(percents(result(3, tap))[0], abs=0.7)
        landmarks = re.findall(r"([+−]?\d) gives (\d+)%", " ".join(said.split()))
        assert len(landmarks) == 3
        assert all(round(100 * expit(int(x.replace("−", "-")))) == int(p) for x, p in landmarks)
        assert percents(result(3, tap))[0] == percents(result(1, tap))[0]


def test_a_click_raises_the_guess_and_pushes_one_number_down():
    assert [result(4, tap).split()[-1] for tap in TAPS] == ["up.", "up.", "up.", "down."]
    before, after = percents(" ".join(texts(4, 0)))
    assert before < after


def test_the_heap_becomes_the_wheel():
    assert "random heap" in result(5, 0) and "pull the points apart" in result(5, 1)
    assert re.search("wheel: red lies between (orange and rose|rose and orange)", result(5, 2))


def test_a_dot_product_fails_before_any_tap_and_w_cures_it():
    assert "misses this rule" in result(6, 0) and "only 2 of the 3" in result(6, 0)
    assert all("learns this rule" in result(6, tap) for tap in (1, 2))
    assert "to the cyan" not in result(7, 0) and "opposite of red: cyan" in result(7, 0)
    assert "red page to the cyan button" in result(7, 1) and "3 of the 3" in result(7, 1)


def test_one_slice_gives_a_pair_up_which_a_second_learns_and_four_add_little():
    def correlations(tap):
        numbers = STEPS[7].slide(T, True, tap=tap).figure.numbers()
        return [value for what, *_, value in numbers if what == T("figure.csv.versus_true")]

    [suited], two, four = map(correlations, range(3))
    assert (
        suited > 0.75 and "learned nothing" in texts(8, 0) and "gives that pair up" in result(8, 0)
    )
    assert two[0] > suited and two[1] > 0.75
    assert all(0 < more - fewer < 0.1 for fewer, more in zip(two, four, strict=True))


def test_the_gates_follow_the_device_and_do_not_add_up_to_one():
    assert "phone, it has learned to turn hour and topic up, and age and region down" in result(
        9, 0
    )
    assert "laptop, it has learned to turn age and region up, and hour and topic down" in result(
        9, 1
    )
    assert all(float(re.search(r"to (\d\.\d)", result(9, tap))[1]) > 1.5 for tap in (0, 1))


def test_the_verdict_shows_a_real_gap_and_one_that_is_too_close():
    assert "it is real" in result(10, 0) and "too close" in result(10, 2)


def test_each_rule_shows_another_ad_and_bid_times_chance_earns_most():
    shown = [next(said for said in texts(11, tap) if said.startswith("▸")) for tap in range(3)]
    by_bid, by_chance, by_both = (percents(result(11, tap))[0] for tap in range(3))
    assert len(set(shown)) == 3 and by_bid < by_chance < by_both <= 100
    assert "made-up" in T("start.auction.text")


def test_senet_gains_with_the_shallow_head_alone():
    said = senet_gain(T)
    plain, gated = map(float, re.search(r"shallow head.* from (\S+) to (\S+) ", said).groups())
    assert gated - plain >= 0.04 and "deep head, SENET gains nothing" in said


@pytest.mark.parametrize("beat", [b for b in STEPS if b.requests()], ids=lambda beat: beat.name)
def test_explore_opens_a_model_that_the_step_shows(beat):
    view = beat.view()
    opened = view_of(beat.page, view).needs(load(view.data), view)
    assert {one.key.model for one in opened} <= {one.key.model for one in beat.requests()}


@pytest.mark.parametrize("tap", range(3))
def test_exploring_the_verdict_gives_its_own_gap(tap):
    said, view = result(10, tap), STEPS[9].view(tap)
    opened = Link("train", view)
    headline = opened.figure(Text(), baked_runs(opened.requests())).headline
    assert re.findall(r"0\.\d+", said) == re.findall(r"0\.\d+", headline)
