from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from explorer.analysis import scoring
from explorer.analysis.additive import field_terms, logistic_fit
from explorer.analysis.evidence import found_pairs
from explorer.analysis.importance import field_importance
from explorer.analysis.pairs import (
    pair_strengths,
    recovery,
    strength,
    strongest,
    swap_differences,
    true_strengths,
    unseen_swaps,
)
from explorer.analysis.tables import pair_table
from explorer.data import load
from explorer.data.dataset import Split, all_pairs
from explorer.settings import DataSettings, ModelSettings, TrainSettings
from explorer.training.loop import train


def test_swapping_in_the_true_rule_gives_the_planted_strengths():
    world = load(DataSettings(fields=4, noise=2.0, plant=((0, 1, 2.0), (1, 3, 0.5))))
    x, donors = np.split(world.train.x, 2, axis=1)
    differences = swap_differences(lambda x: world.truth.logit(x)[None], x, donors, all_pairs(4))
    expected = [1.0, 0, 0, 0, 0.25, 0]
    assert [strength(one).item() for one in differences] == pytest.approx(expected, rel=0.03)
    assert true_strengths(world.truth, 4) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("model", ["fibinet", "tfnet"])
def test_the_three_strongest_pairs_are_the_planted_three(trained, model):
    right = announced = 0
    for world in range(700, 710):
        run, dataset = trained(model=model, data_seed=world)
        strengths, true = pair_strengths(run, dataset), true_strengths(dataset.truth, 8)
        right += recovery(strengths[0], true).hits == 3
        announced += set(found_pairs(run, dataset, strengths).found) == set(strongest(true))
    assert right >= 9
    assert announced >= 9


@pytest.mark.parametrize("options", [{}, {"fields": 40, "noise": 0.25}, {"data": "flights"}])
def test_lr_has_no_pairs(trained, options):
    run, dataset = trained(model="lr", steps=100, **options)
    strengths = pair_strengths(run, dataset)
    assert not strengths.any()
    assert strongest(strengths[0]) == found_pairs(run, dataset, strengths).found == []


@pytest.mark.slow
@pytest.mark.parametrize("model", ["fm", "mlp", "fibinet", "tfnet"])
@pytest.mark.parametrize("options", [{}, {"rows": 300, "noise": 0.25}])
def test_no_pair_is_announced_where_none_is_planted(trained, model, options):
    run, dataset = trained(model=model, plant="none", steps=200, **options)
    strengths = pair_strengths(run, dataset)
    assert strengths.any()
    assert found_pairs(run, dataset, strengths).found == []


def test_without_a_planted_pair_the_evidence_is_standard_normal(trained):
    evidence = []
    for world in range(1, 13):
        run, dataset = trained(
            model="fm", plant="none", steps=100, rows=300, noise=0.25, data_seed=world
        )
        evidence.append(found_pairs(run, dataset, pair_strengths(run, dataset)).evidence)
    assert abs(np.nanmean(evidence)) < 0.25
    assert np.nanstd(evidence) == pytest.approx(1, abs=0.17)


def test_fields_that_move_together_are_no_interaction():
    rng = np.random.default_rng(0)
    world = load(DataSettings(fields=6, plant=(), noise=0.25))

    def tangled(part):
        x = np.where(rng.random(part.x.shape) < 0.7, part.x[0], part.x)
        return Split(x, (rng.random(len(part.y)) < world.truth.probability(x)).astype(np.float32))

    parts = dict(zip(("train", "valid", "test"), map(tangled, world.parts), strict=True))
    dataset = replace(world, **parts)
    run = train(dataset, ModelSettings(), TrainSettings(seeds=1, steps=200))
    assert found_pairs(run, dataset, pair_strengths(run, dataset)).found == []


def test_the_null_model_is_a_logistic_regression():
    test = load(DataSettings("flights", 5)).test.sample(3000)
    one_hot = np.hstack([np.eye(ids.max() + 1)[ids] for ids in test.x])
    oracle = LogisticRegression(tol=1e-8, max_iter=1000).fit(one_hot, test.y)
    fitted = logistic_fit(test.y, field_terms(test.x), ridge=1.0)
    assert np.abs(fitted - oracle.predict_proba(one_hot)[:, 1]).mean() < 0.003


def test_recovery_scores_order_and_size():
    true = np.array([0, 2.0, 0, 1.0])
    assert recovery(true, true) == (2, 2, 1.0)
    assert recovery(np.array([1.0, 2.0, 0, 0]), true) == (2, 1, pytest.approx(0.6))
    assert recovery(np.zeros(4), true) == (2, 0, 0.0)
    assert np.isnan(recovery(true, np.zeros(4)).match)


def test_month_by_day_on_flights(trained):
    run, dataset = trained(data="flights")
    strengths = pair_strengths(run, dataset)
    assert 0 in strongest(strengths[0], 2)
    assert 0 in found_pairs(run, dataset, strengths).found

    table = pair_table(run, dataset, (0, 1))
    assert table.true is None
    assert table.agreement > 0.7 and table.crossed_agreement > 0.6
    assert pair_table(*trained(data="flights", model="lr"), (0, 1)).crossed_agreement < 0.3
    months, days = (field.values for field in dataset.fields[:2])
    empty = {
        f"{days[table.right[b]]}/{months[table.left[a]]}"
        for a, b in np.argwhere(np.isnan(table.learned))
    }
    assert {"29/2", "30/2", "31/2", "31/4", "31/6", "31/9", "31/11"} <= empty and len(empty) < 10
    assert np.array_equal(np.isnan(table.observed), np.isnan(table.learned))

    unseen = unseen_swaps(run, dataset, (0, 1))
    assert unseen.share == pytest.approx(0.014, abs=0.01)
    assert unseen.strength == pytest.approx(strengths[0, 0])
    assert unseen.without != unseen.strength == pytest.approx(unseen.without, rel=0.05)


def test_a_table_holds_the_rates_of_the_held_out_rows(trained):
    run, dataset = trained(model="fibinet", data_seed=700)
    i, j = next(fields for fields in dataset.truth.terms if len(fields) == 2)
    table = pair_table(run, dataset, (i, j))
    x, y = (np.hstack([dataset.valid[k], dataset.test[k]]) for k in (0, 1))
    rows = (x[i] == 2) & (x[j] == 7)
    assert table.counts[2, 7] == rows.sum()
    assert table.observed[2, 7] == pytest.approx(y[rows].mean())
    assert table.true[2, 7] == pytest.approx(dataset.truth.probability(x[:, rows]).mean())
    assert np.abs(table.learned - table.true).mean() < 0.04


def test_a_wide_table_shows_its_commonest_values_and_marks_thin_cells(trained):
    table = pair_table(*trained(data="flights"), (3, 5), most=(10, 10))
    assert table.counts.shape == (10, 10)
    assert table.few.any() and np.array_equal(table.few, (table.counts > 0) & (table.counts < 20))


@pytest.mark.parametrize(("fields", "steps"), [(2, 10), (8, 10), (40, 10), (20, 200)])
def test_analysis_scores_fewer_rows_than_training_and_reports(trained, monkeypatch, fields, steps):
    run, dataset = trained(model="mlp", fields=fields, steps=steps)
    scored, real = [], scoring.predict
    monkeypatch.setattr(
        scoring, "predict", lambda model, x: scored.append(x.shape[1]) or real(model, x)
    )
    reports = [], [], [], []
    strengths = pair_strengths(run, dataset, reports[0].append)
    found_pairs(run, dataset, strengths, reports[1].append)
    pair_table(run, dataset, (0, 1), report=reports[2].append)
    field_importance(run, dataset, reports[3].append)
    assert 0 < sum(scored) < 3 * steps * 256 + len(run.curves.steps) * 6_000 + 8_000
    assert all(done == sorted(done) and done[-1] == 1 for done in reports)
