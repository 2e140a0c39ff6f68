"""On a user's table, the steps and the penalty follow from the data."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from benchmarks.logs import click_log
from explorer import limits
from explorer.data import UPLOAD, load
from explorer.data.dataset import Column, encode, split_in_order
from explorer.models import build
from explorer.scene.versions import as_ids
from explorer.settings import DataSettings, ModelSettings, TrainSettings
from explorer.training import automatic, cost
from explorer.training.learner import Batches, Learner
from explorer.training.loop import train
from explorer.training.metrics import cross_entropy
from explorer.training.run import RunKey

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
    short, same, long = (train(table, FM, replace(SLOW, steps=n)) for n in (20, run.steps, 800))
    assert short.test_auc.mean() + 0.03 < long.test_auc.mean() < run.test_auc.mean() + 0.005
    np.testing.assert_equal(run.weights, same.weights)
    done = [progress.done for progress in seen]
    assert (np.diff(done) > -1e-12).all() and done[-1] == pytest.approx(1)


def test_the_first_seed_takes_the_same_steps_alone(table):
    together, alone = (train(table, FM, replace(SLOW, seeds=n)) for n in (3, 1))
    assert (together.first_seed.key, together.steps) == (alone.key, alone.steps)
    assert together.test_auc[0] == pytest.approx(alone.test_auc[0], abs=1e-4)


@pytest.mark.parametrize(("room", "steps"), [(1.2, 20), (4.5, 40)])
def test_a_run_that_the_hosts_limit_ends_says_so(table, monkeypatch, room, steps):
    seconds = room * cost.estimate(table, FM, replace(SLOW, steps=20)).seconds
    monkeypatch.setattr(limits, "OWN", replace(limits.OWN, run_seconds=seconds))
    run = train(table, FM, SLOW)
    assert run.cut_short and run.steps == steps
    assert not train(table, FM, replace(SLOW, steps=20)).cut_short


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


def test_the_default_penalty_keeps_rare_ids_from_being_memorised():
    log, settings = click_log(20_000, 1_000, alone=0.6, together=0.0), replace(ONE, steps=600)
    bare, default = (train(log, FM, replace(settings, l2=l2)).test_auc[0] for l2 in (0.0, None))
    assert default > bare + 0.01
    assert default > train(log, LR, settings).test_auc[0] - 0.005


def test_the_default_penalty_spares_a_small_table():
    tiny = replace(load(DataSettings("chequerboard", 4, rows=300)), name=UPLOAD)
    assert train(tiny, FM, replace(ONE, steps=300)).test_auc[0] > 0.75


def test_the_penalty_is_the_one_that_the_docs_state():
    data = load(DataSettings(fields=3, rows=500))
    key = RunKey.of(data, FM, TrainSettings(batch=64, rate=0.01, l2=50.0))
    learner, model = Learner(data, key, [7]), build(data.sizes, FM, 7)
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
        np.testing.assert_allclose(array[0], model.state_dict()[name], atol=1e-4)
