"""On a user's table, the steps and the penalty follow from the data."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.special import expit

from benchmarks.logs import click_log
from explorer.data import UPLOAD, load
from explorer.data.dataset import Column, encode, split_in_order
from explorer.layers.versions import as_ids
from explorer.models import build
from explorer.settings import DataSettings, ModelSettings, TrainSettings, limits
from explorer.training import automatic, cost
from explorer.training.learner import Batches, Learner
from explorer.training.loop import train
from explorer.training.metrics import cross_entropy
from explorer.training.packing import pack, unpack
from explorer.training.run import RunKey
from explorer.training.search import Search, Trial

FM, LR, ONE = ModelSettings("fm"), ModelSettings("lr"), TrainSettings(seeds=1)
SLOW = TrainSettings(seeds=2, batch=512, rate=0.01)  # one pass is far too little


@pytest.fixture
def table(monkeypatch):
    monkeypatch.setenv(limits.VARIABLE, "own")
    monkeypatch.setattr(automatic, "STEPS", 20)
    return replace(load(DataSettings("chequerboard", 4, rows=10_000)), name=UPLOAD, truth=None)


def test_a_table_trains_until_twice_the_steps_no_longer_help(table):
    seen = []
    run = train(table, FM, SLOW, seen.append)
    assert run.steps >= 80 and not run.cut_short and run.key == RunKey.of(table, FM, SLOW)
    given = (replace(SLOW, steps=n, l2=run.l2) for n in (20, run.steps, 800))
    short, same, long = (train(table, FM, settings) for settings in given)
    assert short.test_auc.mean() + 0.03 < long.test_auc.mean() < run.test_auc.mean() + 0.005
    np.testing.assert_equal(run.weights, same.weights)
    done = [progress.done for progress in seen]
    assert (np.diff(done) > -1e-12).all() and done[-1] == pytest.approx(1)
    assert {len(progress.curves.valid_auc) for progress in seen} == {1, 2}  # never 5 penalties


def test_the_first_seed_takes_the_same_steps_alone(table):
    together, alone = (train(table, FM, replace(SLOW, seeds=n)) for n in (3, 1))
    assert (together.first_seed.key, together.steps) == (alone.key, alone.steps)
    assert together.first_seed.l2 == alone.l2
    assert together.test_auc[0] == pytest.approx(alone.test_auc[0], abs=1e-4)


@pytest.mark.parametrize(("room", "steps"), [(1.2, 20), (4.5, 40)])
def test_a_run_that_the_hosts_limit_ends_says_so(table, monkeypatch, room, steps):
    given = replace(SLOW, l2=1.0)
    seconds = room * cost.estimate(table, FM, replace(given, steps=20)).seconds
    monkeypatch.setattr(
        limits, "DEDICATED_LIMITS", replace(limits.DEDICATED_LIMITS, run_seconds=seconds)
    )
    run = train(table, FM, given)
    assert run.cut_short and run.steps == steps
    assert not train(table, FM, replace(given, steps=20)).cut_short
    assert train(table, FM, replace(SLOW, steps=20)).cut_short == (room < 2)  # no time to try l2


def test_the_estimate_counts_the_penalties_that_are_tried(table):
    model = ModelSettings("dcn-v2")  # it has no twin, so each trial costs a whole seed
    one, given = (cost.estimate(table, model, replace(ONE, steps=20, l2=l2)) for l2 in (None, 1.0))
    assert one.seconds == pytest.approx(6 * given.seconds) and one.bytes == given.bytes


def test_penalties_take_turns_where_they_do_not_fit_together(table, monkeypatch):
    settings = replace(ONE, steps=40)
    together, needs = train(table, FM, settings), cost.estimate(table, FM, settings).bytes
    least = cost.estimate(table, FM, replace(settings, l2=1.0)).bytes
    monkeypatch.setattr(
        limits, "DEDICATED_LIMITS", replace(limits.DEDICATED_LIMITS, run_bytes=least)
    )
    assert needs > least and cost.trials_at_once(table, FM, settings) == 1
    np.testing.assert_equal(train(table, FM, settings).weights, together.weights)


def test_training_sees_every_row_of_a_table_and_built_in_data_keeps_its_steps():
    world = load(DataSettings(rows=20_000))
    settings = TrainSettings(batch=16)
    assert cost.lengths(replace(world, name=UPLOAD), LR, settings)[0].steps == 1_250
    assert [length.steps for length in cost.lengths(world, LR, settings)] == [600]
    assert RunKey.of(world, LR, settings).train == replace(settings, steps=600, rate=0.025)


def test_only_a_large_table_gets_larger_batches():
    def batch(dataset):
        return RunKey.of(dataset, LR, ONE).train.batch

    large = click_log(500_000, 10, alone=0.5, together=0.0)
    assert (batch(large), batch(replace(large, name="flights"))) == (1024, 256)
    assert batch(click_log(100_000, 10, alone=0.5, together=0.0)) == 256


def test_rare_clicks_all_count_in_validation():
    rng, rows = np.random.default_rng(0), 400_000
    columns = [Column(name, list("abcdef"), rng.integers(6, size=rows)) for name in "xyz"]
    clicks = np.zeros(rows, bool)
    clicks[rng.choice(np.flatnonzero(columns[0].codes == 0), 80, replace=False)] = True
    log = encode(UPLOAD, columns, clicks, split_in_order(np.arange(rows)))
    evenly_spaced = np.linspace(0, len(log.valid.y) - 1, 10_000).astype(int)
    log.valid.y[evenly_spaced] = 0
    run = train(log, LR, ONE)
    assert run.test_auc[0] > 0.89 and np.isfinite(run.curves.valid_auc).all()
    assert run.curves.train_loss[0, -1] == pytest.approx(run.curves.valid_loss[0, -1], rel=0.8)


@pytest.mark.parametrize(
    ("log", "strong"),
    [
        (click_log(20_000, 1_000, alone=0.6, together=0.0), True),  # rare ids would be memorised
        (replace(load(DataSettings("chequerboard", 4, rows=300)), name=UPLOAD), False),
    ],
)
def test_the_penalty_is_the_one_that_suits_the_table(log, strong):
    run, *fixed = (train(log, FM, replace(ONE, steps=300, l2=l2)) for l2 in (None, 0.0, 3.0, 30.0))
    aucs = [one.test_auc[0] for one in fixed]
    assert (run.l2 == 30) == strong and run.key.train.l2 is None and not run.cut_short
    assert run.test_auc[0] > max(aucs) - 0.005 > min(aucs)
    assert [unpack(pack(one), one.key, one.sizes).l2 for one in (run, fixed[1])] == [run.l2, 3]


def rounds(*peaks, passes=1):
    search = Search(list(peaks[0]))
    for k, by_l2 in enumerate(peaks):
        search.record([Trial(l2, 1 << k, auc, auc, -l2) for l2, auc in by_l2.items()], passes)
    return search.going, search.choice[:2]


def test_a_penalty_goes_on_while_it_gains_and_may_take_the_lead():
    first = {0: 0.6, 1: 0.7, 3: 0.7, 10: 0.73, 30: 0.75}
    assert rounds(first) == ([30, 10, 1, 3, 0], (30, 1))
    second = {0: 0.65, 1: 0.74, 3: 0.76, 10: 0.71, 30: 0.7505}
    assert rounds(first, second) == ([3, 1], (3, 2))
    assert rounds(first, second | {1: 0.72}) == ([3], (3, 2))
    assert rounds(first, second | {10: 0.755}) == ([3, 10], (3, 2))  # two at most
    assert rounds(first, second, {3: 0.7605, 1: 0.745}) == ([], (3, 2))


def test_a_long_trial_must_gain_more_to_be_doubled():
    peaks = {3: 0.7}, {3: 0.71}
    assert [rounds(*peaks, passes=n) for n in (40, 60)] == [([3], (3, 2)), ([], (3, 2))]


def test_the_loss_decides_between_penalties_that_are_as_good():
    assert rounds({1: 0.7, 3: 0.699, 10: 0.697})[1] == (3, 1)


def test_the_penalty_is_the_one_that_the_docs_state():
    data = load(DataSettings(fields=3, rows=500))
    key = RunKey.of(data, FM, TrainSettings(batch=64, rate=0.01))
    learner, model = Learner(data, key, [7] * 3, [0.0, 50.0, 5.0]), build(data.sizes, FM, 7)
    optimizer, batches = torch.optim.Adam(model.parameters(), 0.01), Batches(500, 7)
    for _ in range(10):
        learner.step(0)
        rows = batches.take(64)
        y = torch.from_numpy(data.train.y[None, rows])
        squares = model.embedding.weight.square().sum()
        squares += model.linear.weights.weight.square().sum() / 10
        optimizer.zero_grad()
        logits = model(as_ids(data.train.x[:, rows]))[None]
        (cross_entropy(logits, y) + squares * 50 / 1000).backward()
        optimizer.step()
    for name, array in learner.model.state().items():
        np.testing.assert_allclose(array[1], model.state_dict()[name], atol=1e-4)


@pytest.mark.parametrize("model", ["lr", "fibinet", "deepfm"])
def test_a_value_that_training_never_saw_gets_an_ordinary_chance(table, model):
    """The fields say nothing and 3% are clicked. Each field's last id is in no training row."""
    rng = np.random.default_rng(0)
    parts = {
        name: part._replace(y=(rng.random(len(part.y)) < 0.03).astype(part.y.dtype))
        for name, part in zip(("train", "valid", "test"), table.parts, strict=True)
    }
    run = train(replace(table, **parts), ModelSettings(model), replace(ONE, steps=300, l2=0.0))
    new = table.test.x.copy()
    new[:2] = np.array(table.sizes)[:2, None] - 1
    assert table.train.x[0].max() < new[0, 0]
    known, unseen = (expit(run.models().predict(x)).mean() for x in (table.test.x, new))
    assert unseen == pytest.approx(known, rel=0.2)


def test_the_chosen_trial_serves_as_the_first_seed_and_changes_nothing(table):
    model = ModelSettings("deepfm")  # which has no twin, so each trial is alone
    run = train(table, model, replace(SLOW, steps=20))
    same = train(table, model, replace(SLOW, steps=20, l2=run.l2))
    np.testing.assert_equal(pack(replace(run, chosen_l2=None)), pack(same))
