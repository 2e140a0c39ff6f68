"""The numbers behind the Ranking page, against scikit-learn's and against plain loops."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import log_loss, roc_auc_score

from explorer.analysis import rarity
from explorer.analysis.auction import auctions, offered_chances, revenue_shares
from explorer.analysis.calibration import Reliability, reliability
from explorer.analysis.ordering import ordering
from explorer.analysis.within_users import auc_within, user_field, within_users
from explorer.data import load, market
from explorer.data.dataset import Field
from explorer.data.market import AD, TOPIC, USER
from explorer.data.truth import sigmoid
from explorer.training import baked
from explorer.training.loop import train
from explorer.training.options import on
from explorer.training.request import Request

MARKET = on(market.NAME, seeds=1)


@cache
def run_of(data=market.NAME, **values):
    settings = on(data, seeds=1, **values)
    request = Request(load(settings.data), settings.model, settings.train)
    return baked.find(request.key) or train(*request), request.dataset


def chances_of(run, x):
    return sigmoid(run.models().predict(x)[0].astype(float))


def looped_within(scores, y, users):
    mixed = [users == one for one in set(users) if len(set(y[users == one])) == 2]
    aucs = [roc_auc_score(y[rows], scores[rows]) for rows in mixed]
    mean = np.average(aucs, weights=[rows.sum() for rows in mixed])
    return mean, len(mixed), len(set(users)) - len(mixed)


@pytest.mark.parametrize("data", [market.NAME, "flights"])
def test_auc_log_loss_and_bins_are_scikit_learns(data):
    run, dataset = run_of(data)
    chances, y = chances_of(run, dataset.test.x), dataset.test.y
    assert ordering(run, dataset).auc == pytest.approx(roc_auc_score(y, chances), abs=1e-6)
    assert run.test_log_loss[0] == pytest.approx(log_loss(y, chances), abs=1e-6)
    bins = reliability(run, dataset)
    observed, predicted = calibration_curve(y, chances, n_bins=10, strategy="quantile")
    assert bins.observed == pytest.approx(observed) and bins.predicted == pytest.approx(
        predicted, 1e-5
    )
    assert bins.mean_chance / bins.click_rate == pytest.approx(run.calibration[0], 1e-5)


@pytest.mark.parametrize("levels", [1, 3, 1_000])
def test_ties_are_handled_as_scikit_learn_does(levels):
    rng = np.random.default_rng(levels)
    scores, users = (rng.integers(levels, size=900) + 0.5) / levels, rng.integers(150, size=900) * 7
    y = (rng.random(900) < scores / 2).astype(np.float32)
    assert auc_within(scores, y, users) == pytest.approx(looped_within(scores, y, users))
    observed, predicted = calibration_curve(y, scores, n_bins=10, strategy="quantile")
    assert np.allclose(Reliability.of(scores, y)[:2], [predicted, observed])


def test_the_auc_within_users_leaves_out_what_only_tells_users_apart():
    run, dataset = run_of()
    found, (x, y, _) = within_users(run, dataset, USER), dataset.test
    assert found.within == pytest.approx(looped_within(chances_of(run, x), y, x[USER]), abs=1e-5)
    assert found.user_alone[0] > 0.58 and found.user_alone[1] == 0.5


def test_rows_that_share_the_id_of_rare_values_are_not_taken_for_one_user():
    run, dataset = run_of()
    x = dataset.test.x.copy()
    x[USER, pooled := x[USER] > 50] = market.SIZES[USER]
    found = within_users(run, replace(dataset, test=dataset.test._replace(x=x)), USER)
    assert found.pooled == pooled.sum() and found.within.counted + found.within.left_out == 51


@pytest.mark.parametrize(
    ("name", "is_user"),
    [("User ID", True), ("uid", True), ("用户ID", True), ("user_agent", False), ("fluid", False)],
)
def test_a_field_of_users_is_known_by_its_name(name, is_user):
    dataset = load(MARKET.data)
    named = replace(dataset, fields=(Field("ad", ()), Field(name, ())))
    assert user_field(named) == (1 if is_user else None)


def test_pairs_and_the_roc_curve_both_come_to_the_auc():
    run, dataset = run_of()
    order, chances, y = ordering(run, dataset), chances_of(run, dataset.test.x), dataset.test.y
    assert order.running_share[-1] == pytest.approx(order.auc, abs=0.015)
    assert -np.trapezoid(order.roc[1], order.roc[0]) == pytest.approx(order.auc, abs=0.001)
    for k in (5, 20, 35):
        passes = chances >= sigmoid(order.heaps.edges[k])
        assert order.heaps.above[:, k] == pytest.approx(
            [passes[y == c].mean() for c in (0, 1)], 1e-3
        )


def test_earnings_are_those_of_a_plain_loop():
    run, dataset = run_of(non_clicks=0.1, correct=False)
    many = auctions(dataset)
    rows = many.x.reshape(len(many.x), -1)
    said, true = chances_of(run, rows).tolist(), dataset.truth.probability(rows).tolist()
    earned = best = profit = most_profit = shown = wrongly = 0
    for auction in range(5_000):
        places = range(5 * auction, 5 * auction + 5)
        bid = {k: 1_000 * dataset.bids[rows[AD, k]] for k in places}
        winner = max(places, key=lambda k: bid[k] * said[k])
        paid, most = bid[winner] * true[winner], max(bid[k] * true[k] for k in places)
        earned, best, most_profit = (
            earned + paid,
            best + most,
            most_profit + max(most - many.reserve, 0),
        )
        if bid[winner] * said[winner] > many.reserve:
            shown, wrongly = shown + 1, wrongly + (paid < many.reserve)
            profit += paid - many.reserve
    assert revenue_shares(run, dataset) == pytest.approx([earned / best])
    looped = shown / 5_000, wrongly / 5_000, profit / most_profit
    assert many.with_reserve(offered_chances(run, dataset)) == pytest.approx(looped)
    assert many.share(many.true_chances) == 1


def test_an_auction_offers_one_visitor_five_different_ads():
    dataset = load(MARKET.data)
    x = auctions(dataset).x
    assert (x[:AD] == dataset.test.x[:AD, :5_000, None]).all()
    assert (np.diff(np.sort(x[AD]), axis=1) > 0).all() and (x[TOPIC] == x[AD] % 10).all()


def test_each_band_holds_the_rows_whose_id_was_seen_that_often():
    run, dataset = run_of()
    seen = np.bincount(dataset.train.x[USER], minlength=2_001)[dataset.test.x[USER]]
    bands, errors = rarity.bands(dataset, USER), rarity.errors(run, dataset, USER)
    assert [band[:2] for band in bands] == [(0, 0), (1, 9), (10, 99), (100, 999), (1_000, None)]
    for (least, most, rows), error in zip(bands, errors, strict=True):
        within = (least <= seen) & (seen <= (np.inf if most is None else most))
        assert np.array_equal(rows, np.flatnonzero(within))
        true = dataset.truth.probability(x := dataset.test.x[:, rows])
        assert error == pytest.approx(np.abs(chances_of(run, x) - true).sum() / true.sum(), 1e-4)


def test_on_real_data_the_error_is_a_log_loss_beside_that_of_the_average():
    run, dataset = run_of("flights")
    field = rarity.busiest_field(dataset)
    rows = rarity.bands(dataset, field)[0].rows
    y, guess = dataset.test.y[rows], np.full(len(rows), dataset.train.y.mean())
    expected = log_loss(y, chances_of(run, dataset.test.x[:, rows])) / log_loss(y, guess)
    assert rarity.errors(run, dataset, field)[0] == pytest.approx(expected, 1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(9_201, 9_206))
def test_in_a_fresh_market_crossing_pays_and_thinning_needs_its_correction(seed):
    def fresh(**values):
        return run_of(data_seed=seed, seed=seed + 50, **values)

    (whole, dataset), (lr, _) = fresh(), fresh(model="lr")
    thin, corrected = (fresh(non_clicks=0.1, correct=correct)[0] for correct in (False, True))
    gain = revenue_shares(whole, dataset)[0] - revenue_shares(lr, dataset)[0]
    print(gain, thin.test_auc - whole.test_auc, thin.calibration, corrected.calibration)
    assert gain >= 0.1 and abs(thin.test_auc[0] - whole.test_auc[0]) < 0.02
    assert thin.calibration[0] >= 3 and abs(corrected.calibration[0] - 1) <= 0.25
