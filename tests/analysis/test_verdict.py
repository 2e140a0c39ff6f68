from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from explorer.analysis.settling import remedy
from explorer.analysis.uncertainty import spread
from explorer.analysis.verdict import (
    LEAST_CLICKS,
    band,
    compare,
    influence,
    obstacle,
    seed_margins,
)
from explorer.data.dataset import Split
from explorer.training.metrics import aucs


def simulate(rng, skills, seeds=5, rows=400, groups=None, seed_noise=0.05, clicks=None):
    """Models whose errors are tied to the row, the group and the seed. Equal skills: equal AUC."""
    y = (np.arange(rows) < clicks if clicks else rng.random(rows) < 0.3).astype(np.float32)
    who = None if groups is None else rng.choice(len(groups), rows, p=groups / groups.sum())
    shared, runs = rng.normal(size=rows), []
    for skill, noise in zip(skills, np.broadcast_to(seed_noise, len(skills)), strict=True):
        edge = skill + noise * rng.normal(size=(seeds, 1))
        if who is not None:
            edge = edge + 0.5 * rng.normal(size=len(groups))[who]
        logits = edge * y + shared + 0.4 * rng.normal(size=rows)
        logits = logits + 0.1 * rng.normal(size=(seeds, rows))
        key = SimpleNamespace(data="", seeds=range(seeds))
        scores = {"test_auc": aucs(logits, y), "test_logits": logits.astype(np.half)}
        runs.append(SimpleNamespace(key=key, cut_short=False, **scores))
    return runs, Split(np.zeros((2, rows)), y, who)


def winners_named(trials, skills, forget_groups=False, **how):
    rng, named = np.random.default_rng(0), 0
    for _ in range(trials):
        runs, test = simulate(rng, skills, **how)
        verdicts = compare(runs, test._replace(groups=None) if forget_groups else test)
        named += any(verdict.decided for verdict in verdicts.values())
    return named / trials


@pytest.mark.slow
@pytest.mark.parametrize(
    ("entries", "how"),
    [
        (2, {"seed_noise": 0.0}),
        (2, {"seed_noise": 0.6}),
        (2, {"seeds": 2, "seed_noise": 0.3}),
        (2, {"groups": np.ones(12)}),
        (2, {"groups": 1 / np.arange(1, 31)}),
        (8, {"seeds": 3, "seed_noise": 0.3}),
        (8, {"seeds": 3, "seed_noise": 0.0, "groups": np.ones(20)}),
        (2, {"rows": 100}),
        (4, {"rows": 100}),
        (2, {"rows": 1000, "clicks": LEAST_CLICKS, "seeds": 3}),
        (4, {"rows": 1000, "clicks": LEAST_CLICKS, "seeds": 3}),
        (2, {"clicks": LEAST_CLICKS, "groups": 1 / np.arange(1, 31)}),
        (4, {"seeds": 2, "seed_noise": [0.3, 0, 0, 0]}),
        (4, {"seed_noise": [0.3, 0.3, 0, 0]}),
    ],
)
def test_equals_are_told_apart_at_most_5_percent_of_the_time(entries, how):
    trials = 800 // entries
    sampling_error = 2 * (0.05 * 0.95 / trials) ** 0.5
    assert winners_named(trials, [1.0] * entries, **how) <= 0.05 + sampling_error


@pytest.mark.parametrize("seeds", [2, 3, 5, 20])
@pytest.mark.parametrize(("entries", "noisy"), [(3, 1), (7, 1), (7, 2), (7, 7), (12, 3)])
def test_unequal_seed_noise_alone_names_a_winner_at_most_5_percent_of_the_time(
    entries, noisy, seeds
):
    """The hardest case for pooling: no test noise widens the margin."""
    noise = np.where(np.arange(entries) < noisy, 0.01, 0.0001)[:, None]
    trials = np.random.default_rng(0).normal(0.8, noise, (1500, entries, seeds))
    gaps = (abs(np.subtract.outer(*[one.mean(axis=1)] * 2)) for one in trials)
    named = [(gap > seed_margins(one, seeds)).any() for gap, one in zip(gaps, trials, strict=True)]
    assert np.mean(named) <= 0.05 + 2 * (0.05 * 0.95 / len(named)) ** 0.5


@pytest.mark.parametrize("clicks", [1, LEAST_CLICKS - 1, 400 - LEAST_CLICKS + 1])
def test_too_few_clicks_decide_nothing(clicks):
    runs, test = simulate(np.random.default_rng(0), [4.0, -1.0], clicks=clicks)
    assert obstacle(runs, test) == "few_clicks" and not compare(runs, test)[0, 1].decided


def test_among_models_that_only_guess_a_lucky_one_does_not_win():
    trials = [simulate(np.random.default_rng(k), [0.0, 0.0], seed_noise=0.0) for k in range(100)]
    assert {obstacle(*trial) for trial in trials} == {"guessing"}
    assert not any(compare(*trial)[0, 1].decided for trial in trials)
    assert obstacle(*simulate(np.random.default_rng(0), [0.0, 0.6])) is None


def test_clicks_that_all_come_from_one_group_decide_nothing():
    runs, test = simulate(np.random.default_rng(0), [4.0, -1.0], clicks=40)
    test = test._replace(groups=np.arange(400) // 40)
    assert obstacle(runs, test) == "few_groups" and not compare(runs, test)[0, 1].decided


def test_rows_of_one_group_are_not_independent_evidence():
    assert winners_named(200, [1.0, 1.0], forget_groups=True, groups=np.ones(12)) > 0.12


def test_a_gap_of_two_hundredths_is_found():
    rng = np.random.default_rng(1)
    trials = [compare(*simulate(rng, [1.1, 1.0], rows=8000, seed_noise=0.01)) for _ in range(20)]
    assert np.mean([v[0, 1].difference for v in trials]) == pytest.approx(0.02, abs=0.003)
    assert sum(v[0, 1].decided and v[0, 1].difference > 0 for v in trials) >= 19


@pytest.mark.parametrize("groups", [None, np.ones(60)])
def test_the_closed_form_agrees_with_a_bootstrap(groups):
    rng = np.random.default_rng(2)
    (a, b), test = simulate(rng, [1.2, 1.0], seeds=1, rows=900, groups=groups)
    units = np.arange(900) if groups is None else test.groups
    gaps = []
    for _ in range(400):
        times = rng.multinomial(units.max() + 1, np.ones(units.max() + 1) / (units.max() + 1))
        rows = np.repeat(np.arange(900), times[units])
        gaps.append(np.subtract(*(aucs(r.test_logits[:, rows], test.y[rows]) for r in (a, b))))
    moved = influence(a.test_logits, test.y) - influence(b.test_logits, test.y)
    assert np.linalg.norm(spread(moved[None], test).totals) == pytest.approx(np.std(gaps), rel=0.1)


@pytest.mark.parametrize(
    ("cause", "skills", "rows", "seed_noise"),
    [
        ("rows", [1.1, 1.0], 400, 0.01),
        ("rows", [1.1, 1.0, 0.5], 400, 0.06),
        ("seeds", [1.3, 1.0], 1500, 0.25),
    ],
)
def test_the_advice_after_a_tie_settles_most_gaps_and_a_third_of_it_does_not(
    cause, skills, rows, seed_noise
):
    rng = np.random.default_rng(4)

    def trials(count, **how):
        return [simulate(rng, skills, seed_noise=seed_noise, **how) for _ in range(count)]

    def settled(**how):
        return np.mean([compare(*trial)[0, 1].decided for trial in trials(40, **how)])

    seen = [(runs, compare(runs, test)[0, 1]) for runs, test in trials(41, rows=rows)]
    assert np.mean([verdict.decided for _, verdict in seen]) < 0.5
    true = norm.cdf(
        np.array(skills) / (2 * 1.17 + seed_noise**2) ** 0.5
    )  # a score's variance: 1.17
    gap = true[0] - true[1]  # the advice is for a gap that is as large as it looks
    advice = [
        remedy(np.array([r.test_auc for r in runs]), (0, 1), verdict._replace(difference=gap), rows)
        for runs, verdict in seen
    ]
    assert np.mean([one.cause == cause for one in advice]) > 0.8
    seeds, rows = np.median([one[1:] for one in advice if one.seeds], axis=0).astype(int)
    assert settled(seeds=seeds, rows=rows) >= 0.8 - 2 * (0.8 * 0.2 / 40) ** 0.5
    assert settled(seeds=max(2, seeds // 3), rows=rows // 3) < 0.5


def test_every_ordered_pair_gets_its_verdict():
    runs, test = simulate(np.random.default_rng(3), [2.0, 1.0, 1.0])
    verdicts = compare(runs, test)
    means = [np.mean([roc_auc_score(test.y, s) for s in run.test_logits]) for run in runs]
    assert len(verdicts) == 6
    for (a, b), verdict in verdicts.items():
        assert verdict.difference == pytest.approx(means[a] - means[b], abs=1e-3)
        assert verdict.decided == (0 in (a, b))
    assert verdicts[0, 1].margin > compare(runs[:2], test)[0, 1].margin
    assert compare(runs[:1], test) == compare([], test) == {}
    assert compare([runs[0]] * 2, test)[0, 1] == (0, 0, False)


@pytest.mark.parametrize("how", [{"seeds": 1}, {"groups": np.ones(1)}])
def test_one_seed_or_one_group_decides_nothing(how):
    verdict = compare(*simulate(np.random.default_rng(4), [3.0, 0.0], **how))[0, 1]
    assert verdict.margin == np.inf and not verdict.decided


def test_runs_with_other_seeds_are_not_paired():
    runs, test = simulate(np.random.default_rng(5), [1.0, 1.0])
    runs[1].key.seeds = range(1, 6)
    with pytest.raises(ValueError, match="same data and seeds"):
        compare(runs, test)


def test_a_band_runs_from_the_lowest_seed_to_the_highest():
    assert np.array_equal(band(np.array([[1, 8], [2, 2], [6, 5]])), [[3, 5], [1, 2], [6, 8]])
