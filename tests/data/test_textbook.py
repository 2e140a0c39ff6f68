import numpy as np
import pytest

from explorer.analysis.importance import true_importance
from explorer.analysis.pairs import strength, swap_differences, true_strengths
from explorer.analysis.scoring import swapped
from explorer.data import load, textbook
from explorer.data.dataset import all_pairs
from explorer.data.names import Names
from explorer.data.truth import sigmoid
from explorer.export.saved import open_run, save_run
from explorer.models.counts import total
from explorer.text import LANGUAGES, Text
from explorer.topics import VIEWS, tabs_of
from explorer.topics.train import book_runs as book
from explorer.topics.train.book import book as figure
from explorer.topics.view import Viewing
from explorer.training import baked
from explorer.training.loop import train
from explorer.training.options import read_link

DATASET = load(book.TABLE.data)
LARGE = load(book.LADDER["rows"].data)


@pytest.fixture(scope="module")
def runs():
    return baked.baked_scores(book.requests())


def test_it_has_the_books_ten_fields_and_no_other_number_of_them():
    assert [size - 1 for size in DATASET.sizes] == [200, 400, 8, 40, 2, 5, 4, 6, 3, 2]
    assert len(DATASET.train.y) == 40_000
    settings, (_,) = read_link("data=textbook&fields=6")
    assert settings.data.fields == 10
    names = Names(DATASET, Text("zh"))
    assert (names.field(9), names.value(2, 0), names.value(1, 399)) == ("兴趣匹配", "游戏", "#400")


def test_all_parts_share_one_population():
    user, item, category, author, *_, match = np.hstack([part.x for part in LARGE.parts]).astype(
        int
    )
    for given, follows in (item, category), (item, author), (user * 400 + item, match):
        assert len(np.unique(given * 40 + follows)) == len(np.unique(given))
    assert all(map(np.array_equal, DATASET.test[:2], LARGE.test[:2]))


def test_clicks_follow_the_true_probability():
    probability = LARGE.truth.probability(LARGE.train.x)
    for rows in np.array_split(np.argsort(probability), 8):
        assert LARGE.train.y[rows].mean() == pytest.approx(probability[rows].mean(), abs=0.01)


def test_the_true_probability_is_the_mean_over_each_rows_noise():
    logits, (nodes, weights) = np.linspace(-9, 9, 99), np.polynomial.hermite_e.hermegauss(30)
    exact = np.average(sigmoid(logits[:, None] + textbook.JITTER * nodes), 1, weights)
    assert np.abs(sigmoid(logits * textbook.SHRINK) - exact).max() < 0.0003
    assert np.abs(sigmoid(logits) - exact).max() > 0.001


def test_true_strengths_are_what_swapping_measures_though_the_fields_are_not_independent():
    x, donors, truth = LARGE.train.x, LARGE.train.x[:, ::-1], LARGE.truth
    swaps = swap_differences(lambda ids: truth.logit(ids)[None], x, donors, all_pairs(10))
    measured = [strength(one)[0] for one in swaps]
    assert true_strengths(truth, 10) == pytest.approx(measured, rel=0.008, abs=1e-9)
    moved = [truth.logit(x) - truth.logit(swapped(x, donors, [i])) for i in range(10)]
    assert true_importance(truth, 10) == pytest.approx(np.std(moved, 1) / 2**0.5, rel=0.008)


def test_a_saved_run_keeps_the_whole_truth():
    settings = book.TABLE.replace(model="lr", seeds=1, steps=10)
    run = train(DATASET, settings.model, settings.train)
    saved = open_run(save_run(DATASET, run, settings)).dataset
    assert saved.fields == DATASET.fields
    assert np.array_equal(saved.truth.logit(saved.test.x), DATASET.truth.logit(DATASET.test.x))
    assert true_importance(saved.truth, 10) == pytest.approx(true_importance(DATASET.truth, 10))


def test_we_repeat_the_books_table_and_it_is_a_tie(runs):
    c = book.comparison(book.TABLE, runs)
    for n, published in enumerate(book.BOOK.values()):
        assert total(10, 670, c.models[n]) == published.parameters == c.parameters(n) - 40
        assert c.runs[n].test_auc.mean() == pytest.approx(published.auc, abs=0.015)
    assert len(c.contenders) == 5


def test_it_takes_both_rows_and_steps_to_break_the_tie(runs):
    winners = {name: book.comparison(rung, runs).winner for name, rung in book.LADDER.items()}
    assert winners == {"steps": None, "rows": None, "both": 0, "dim": 0}


def test_the_picture_shows_the_books_counts_and_explains_the_tie(runs):
    drawn = figure(Text(), runs)
    for width in 980, 340:
        assert all(n in drawn.sheet(width).html for n in ("4,025", "14,396", "14,540", "4,065"))
    assert max(value for what, *_, value in drawn.numbers() if what == "Test AUC") < 1
    assert ("Parameters", "MLP", "Book’s parameters", 4025) in drawn.numbers()
    values = {what: value for what, _, _, value in drawn.numbers()}
    # Each of 40,000 training rows misses a given one of 80,000 cells.
    assert values[Text()("textbook.csv.unseen")] == pytest.approx(np.exp(-0.5), abs=0.015)


@pytest.mark.slow
@pytest.mark.parametrize("page", VIEWS)
def test_every_view_draws_this_data(page):
    asked = book.TABLE.replace(seeds=2, steps=20, lineup=("lr", "fm"))
    for view in map(VIEWS[page].get, tabs_of(page, asked)):
        dataset = load((settings := view.settled(asked)).data)  # the map keeps to its own worlds
        requests = view.needs(dataset, settings)
        found = [baked.find_scores(request.key) or train(*request) for request in requests]
        for lang in LANGUAGES:
            drawn = view.draw(Viewing(Text(lang), settings, dataset, requests, found, view.replay))
            assert len(drawn.sheet().html) < 400_000 and drawn.numbers()
