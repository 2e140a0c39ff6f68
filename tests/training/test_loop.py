import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

import numpy as np
import pytest
import torch

from explorer.data import load
from explorer.data.dataset import Dataset
from explorer.layers.versions import as_ids
from explorer.models import MODELS, build
from explorer.settings import DataSettings, ModelSettings, TrainSettings
from explorer.text import UserError
from explorer.training import cost, loop
from explorer.training.checkpoints import checkpoint_steps, kept
from explorer.training.learner import Batches, Learner, schedule
from explorer.training.loop import train
from explorer.training.metrics import aucs, cross_entropy
from explorer.training.run import Curves, RunKey

SHORT = TrainSettings(seeds=3, steps=40, batch=64)
every_model = pytest.mark.parametrize("name", MODELS)


def small(fields=5):
    full = load(DataSettings(fields=fields, rows=500))
    return Dataset(full.name, full.fields, *(part.sample(500) for part in full.parts))


def assert_same_seed(run, k, alone):
    for line, own in zip(run.curves[1:], alone.curves[1:], strict=True):
        np.testing.assert_allclose(line[k], own[0], atol=1e-4)
    np.testing.assert_allclose(run.test_auc[k], alone.test_auc[0], atol=1e-4)


@every_model
def test_a_seeds_curve_is_the_same_alone_and_among_others(name):
    together = train(small(), ModelSettings(name), SHORT)
    alone = train(small(), ModelSettings(name), replace(SHORT, seed=2, seeds=1))
    assert_same_seed(together, 2, alone)
    assert not np.allclose(together.curves.train_loss[0], together.curves.train_loss[2])


def test_a_seeds_curve_is_the_same_when_seeds_train_in_separate_passes(monkeypatch):
    alone = train(small(), ModelSettings(), replace(SHORT, seed=2, seeds=1))
    monkeypatch.setattr(cost, "GROUP_BYTES", 1)
    assert cost.estimate(small(), ModelSettings(), SHORT).group == 1
    assert_same_seed(train(small(), ModelSettings(), SHORT), 2, alone)


def test_a_seeds_curve_is_the_same_while_another_thread_trains():
    one, names, in_step = replace(SHORT, seeds=1), ["fibinet", "tfnet"], Barrier(2, timeout=60)

    def beside_the_other(name):
        return train(small(), ModelSettings(name), one, lambda p: p.done < 1 and in_step.wait())

    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(beside_the_other, names))
    for name, run in zip(names, runs, strict=True):
        assert_same_seed(run, 0, train(small(), ModelSettings(name), one))


def test_a_learner_takes_the_steps_of_pytorchs_adam():
    dataset, settings = small(), ModelSettings(dropout=0.0)
    key = RunKey.of(dataset, settings, replace(SHORT, rate=0.01))
    learner, model = Learner(dataset, key, [7]), build(dataset.sizes, settings, 7)
    optimizer, batches = torch.optim.Adam(model.parameters()), Batches(len(dataset.train.y), 7)
    for progress in np.linspace(0, 0.9, 10):
        learner.step(progress)
        rows = batches.take(SHORT.batch)
        optimizer.param_groups[0]["lr"] = 0.01 * schedule(progress)
        optimizer.zero_grad()
        y = torch.from_numpy(dataset.train.y[None, rows])
        cross_entropy(model(as_ids(dataset.train.x[:, rows]))[None], y).backward()
        optimizer.step()
    for name, array in learner.model.state().items():
        np.testing.assert_allclose(array[0], model.state_dict()[name], atol=1e-4)


def test_the_rate_follows_only_what_the_model_reads_and_a_given_rate_wins():
    def rate(model, given=None, **values):
        key = RunKey.of(small(), ModelSettings(model, **values), TrainSettings(rate=given))
        return key.train.rate

    assert rate("lr", head="shallow") == rate("lr")
    assert rate("fibinet") < rate("fibinet", head="shallow")
    assert rate("fibinet", 0.5, head="shallow") == 0.5


def test_batches_use_every_row_once_in_each_pass():
    batches = Batches(10, seed=0)
    passes = np.concatenate([batches.take(count) for count in (4, 4, 22)]).reshape(3, 10)
    assert (np.sort(passes) == np.arange(10)).all()
    assert not np.array_equal(passes[0], passes[1])


@every_model
def test_a_run_keeps_each_seeds_best_checkpoint_and_scores_the_test_part_with_it(name):
    dataset = small()
    run = train(dataset, ModelSettings(name), SHORT)
    on_valid = aucs(run.models().predict(dataset.valid.x), dataset.valid.y)
    np.testing.assert_allclose(on_valid, run.curves.valid_auc[range(3), run.best], atol=1e-4)
    assert run.best.tolist() == kept(run.curves, "loss").tolist()
    on_test = aucs(run.models().predict(dataset.test.x), dataset.test.y)
    np.testing.assert_allclose(on_test, run.test_auc, atol=1e-4)


@pytest.mark.parametrize(("rule", "checkpoint"), [("loss", 3), ("auc", 2)])
def test_the_least_loss_is_kept_among_the_checkpoints_near_the_best_auc(rule, checkpoint):
    auc, loss = np.array([[[0.9, 0.789, 0.8, 0.791, 0.795]], [[0.1, 0.3, 0.6, 0.4, 0.5]]])
    assert kept(Curves(np.arange(5), auc, loss, loss), rule).tolist() == [checkpoint]


@pytest.mark.parametrize("name", ["fibinet", "dcn-v2"])
def test_a_checkpoint_that_is_chosen_only_later_has_its_own_weights(name, monkeypatch):
    def weights(rule):
        monkeypatch.setattr(loop, "kept", lambda curves, _: rule(len(curves.steps) - 1))
        return train(small(), ModelSettings(name), SHORT).weights

    wanted, last = np.array([3, 1, 6]), len(checkpoint_steps(SHORT.steps)) - 1
    at_once = weights(lambda k: np.minimum(wanted, k))
    later = weights(lambda k: wanted if k == last else np.array([1, 1, k]))
    np.testing.assert_equal(later, at_once)


def test_a_run_that_keeps_its_best_auc_has_the_name_that_was_released():
    key = RunKey.of(load(DataSettings()), ModelSettings(), TrainSettings(checkpoint="auc"))
    assert key.name == "e7957482950052d4"
    assert key._replace(train=replace(key.train, checkpoint="loss")).name != key.name


def test_test_labels_have_no_say_in_training():
    dataset = small()
    flipped = replace(dataset, test=dataset.test._replace(y=1 - dataset.test.y))
    run, other = (train(d, ModelSettings(), SHORT) for d in (dataset, flipped))
    np.testing.assert_equal(run.weights, other.weights)
    np.testing.assert_allclose(run.test_auc, 1 - other.test_auc)


def test_the_replay_retraces_the_first_seeds_curve():
    dataset = small()
    run = train(dataset, ModelSettings(), replace(SHORT, seed=1))
    model, steps = run.replay()
    assert len(steps) > 2 and steps == run.curves.steps[: run.best[0] + 1].tolist()
    replayed = aucs(model.predict(dataset.valid.x), dataset.valid.y)
    np.testing.assert_allclose(replayed, run.curves.valid_auc[0, : len(steps)], atol=0.002)


def test_progress_rises_to_one_with_curves_that_grow():
    seen = []
    train(small(), ModelSettings("lr"), SHORT, seen.append)
    done = [progress.done for progress in seen]
    assert done == sorted(done) and done[-1] == 1
    lengths = {len(progress.curves.steps) for progress in seen}
    assert lengths == set(range(1, len(checkpoint_steps(SHORT.steps)) + 1))


@every_model
def test_the_smallest_model_trains(name):
    settings = ModelSettings(name, dim=1, ratio=8, slices=1, hidden=(1,))
    run = train(small(fields=2), settings, TrainSettings(seeds=1, steps=10, batch=16))
    assert ((run.test_auc > 0.3) & (run.test_auc < 1)).all()


@every_model
def test_a_run_that_diverges_says_so(name):
    with pytest.raises(UserError, match="Training diverged"):
        train(small(), ModelSettings(name), replace(SHORT, rate=100.0))


@pytest.mark.parametrize(("name", "rate"), [("mlp", 0.3), ("fibinet", 1.0), ("tfnet", 1.0)])
def test_a_run_that_blew_up_or_died_does_not_pass_because_its_loss_came_down(name, rate):
    with pytest.raises(UserError, match=f"diverged for {MODELS[name].title}"):
        train(load(DataSettings()), ModelSettings(name), TrainSettings(seeds=1, rate=rate))


def test_a_high_rate_that_works_is_not_refused():
    run = train(load(DataSettings()), ModelSettings("fm"), TrainSettings(seeds=1, rate=0.3))
    assert run.test_auc[0] > 0.8


def test_tfnets_control_gates_close_but_never_go_negative():
    dataset = small()
    learner = Learner(dataset, RunKey.of(dataset, ModelSettings("tfnet"), SHORT), [0])
    learner.model.tensor.control.data[:] = 0.001
    for _ in range(3):
        learner.step(0.5)
    assert learner.model.tensor.control.min() == 0


@pytest.mark.slow
def test_training_never_imports_the_compiler():
    code = (
        "import sys; from explorer.data import load; from explorer.settings import Settings;"
        "from explorer.training.loop import train; s = Settings().replace(steps=10, seeds=1);"
        "train(load(s.data), s.model, s.train); sys.exit('torch._dynamo' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
