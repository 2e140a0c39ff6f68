"""The training loop: step, score on validation at each checkpoint, keep each seed's best."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Dataset
from explorer.layers.stacked import Weights
from explorer.models import MODELS, essential
from explorer.settings import ModelSettings, TrainSettings
from explorer.text import UserError
from explorer.training import cost
from explorer.training.checkpoints import checkpoint_steps, kept
from explorer.training.learner import Learner
from explorer.training.metrics import aucs, log_loss
from explorer.training.run import Curves, Run, RunKey, Snapshot
from explorer.training.trainable import load, predict

LEAST_GAIN = 0.001  # in validation AUC, for which twice the steps are worth taking
RASH_RATE = 0.1  # above every tuned rate


class Progress(NamedTuple):
    done: float  # from 0 to 1
    curves: Curves  # so far
    snapshot: Snapshot | None = None  # at a checkpoint, where one seed trains alone


Report = Callable[[Progress], None]
Training = Generator[Progress, None, Run]


def train(
    dataset: Dataset,
    model: ModelSettings,
    settings: TrainSettings,
    report: Report = lambda progress: None,
) -> Run:
    """`report` is called after every step, and stops the run by raising."""
    steps = training(dataset, model, settings)
    while isinstance(reached := advance(steps), Progress):
        report(reached)
    return reached


def advance(steps: Training) -> Progress | Run:
    try:
        return next(steps)
    except StopIteration as end:
        return end.value


def training(dataset: Dataset, model: ModelSettings, settings: TrainSettings) -> Training:
    """A run that pauses after every step. It holds all of its state, so any thread may go on."""
    model = essential(model)
    cost.require_room(cost.estimate(dataset, model, settings))
    key, lengths = RunKey.of(dataset, model, settings), cost.lengths(dataset, model, settings)
    done = 0.0

    def stage(steps: int, seeds: int, share: float) -> Training:
        """One training from the start, which takes this share of what is left of the progress."""
        nonlocal done
        start, done = done, done + (1 - done) * share
        fit = _fit(dataset, key._replace(train=replace(key.train, steps=steps, seeds=seeds)))
        while isinstance(reached := advance(fit), Progress):
            yield reached._replace(done=start + (done - start) * reached.done)
        return reached

    # Where the steps are open, the first seed tries twice as many until validation stops improving.
    # Each trial starts afresh, because the learning rate must fall to zero by its end.
    run, cut_short = None, key.train.steps is None
    for length in lengths if len(lengths) > 1 else []:
        trial = yield from stage(length.steps, 1, length.trial / (3 * length.trial + length.final))
        if run is not None and _peak(trial) < _peak(run) + LEAST_GAIN:
            cut_short = False
            break
        run = trial
    if run is None or settings.seeds > 1:
        run = yield from stage(run.steps if run else lengths[0].steps, settings.seeds, 1.0)
    return replace(run, key=key, cut_short=cut_short)


def _peak(run: Run) -> float:
    return float(run.curves.peak_auc[0])


def _fit(dataset: Dataset, key: RunKey) -> Training:
    """Every seed, for a known number of steps."""
    settings, learners = key.train, _learners(dataset, key)
    assert settings.steps is not None
    valid, sample = dataset.valid, dataset.train.thinned(cost.sample_rows(dataset))
    steps = checkpoint_steps(settings.steps)
    scores = np.zeros((3, settings.seeds, len(steps)))  # in the order of Curves
    curves = Curves(steps[:0], *scores[:, :, :0])
    weights, held = _state(learners), np.zeros(settings.seeds, int)  # and their checkpoints
    frames = cost.HISTORY_BYTES // sum(array[0].nbytes // 2 for array in weights.values())
    remembered = np.unique(np.linspace(0, len(steps) - 2, min(frames, len(steps) - 1)).astype(int))
    history = {
        name: np.zeros((len(remembered), *a.shape[1:]), _half(a[:0]).dtype)
        for name, a in weights.items()
    }

    for k, stop in enumerate(steps):
        for done in _descend(learners, steps, k):
            yield Progress(done, curves)

        logits = _logits(learners, valid.x)
        train_loss = log_loss(_logits(learners, sample.x), sample.y)
        if not np.isfinite(logits).all():
            raise _diverged(key)
        scores[:, :, k] = aucs(logits, valid.y), log_loss(logits, valid.y), train_loss
        curves = Curves(steps[: k + 1], *scores[:, :, : k + 1])
        state, snapshot = _state(learners), None
        if settings.seeds == 1 and stop < settings.steps and _excess(curves)[0, -1] <= 1:
            snapshot = Snapshot(int(stop), settings.steps, state)
        yield Progress(stop / settings.steps, curves, snapshot)

        best = kept(curves, settings.checkpoint) if k else held
        held[best == k] = k
        for name, array in state.items():
            weights[name][best == k] = array[best == k]
            history[name][remembered == k] = _half(array[0])

    if _blew_up(key, curves, best, logits):
        raise _diverged(key)
    # A late rise in AUC can move the choice to a checkpoint that was passed over. Holding them
    # all would take several times the memory, so training is retraced as far as that one.
    if (missed := best != held).any():
        learners.clear()
        learners = _learners(dataset, key)
        for k in range(best[missed].max() + 1):
            for _ in _descend(learners, steps, k):
                yield Progress(1.0, curves)
            for name, array in _state(learners).items():
                weights[name][best == k] = array[best == k]
    _restore(learners, weights)
    logits = _logits(learners, dataset.test.x)
    earlier = remembered < best[0]
    return Run(
        key,
        dataset.sizes,
        curves,
        best,
        weights,
        test_auc=aucs(logits, dataset.test.y),
        test_logits=_half(logits),
        history_steps=steps[remembered[earlier]],
        history={name: array[earlier] for name, array in history.items()},
    )


def _learners(dataset: Dataset, key: RunKey) -> list[Learner]:
    group = cost.estimate(dataset, key.model, key.train).group
    starts = range(0, key.train.seeds, group)
    return [Learner(dataset, key, key.seeds[start : start + group]) for start in starts]


def _descend(learners: list[Learner], steps: np.ndarray, k: int) -> Iterator[float]:
    """Train up to checkpoint k from the one before. Each step gives the share of the run done."""
    start, stop, last = int(steps[max(k - 1, 0)]), int(steps[k]), int(steps[-1])
    for n, learner in enumerate(learners):
        learner.model.train()
        for step in range(start, stop):
            learner.step(step / last)
            yield (start + (n * (stop - start) + step + 1 - start) / len(learners)) / last
        learner.model.eval()


def _excess(curves: Curves) -> np.ndarray:
    """[seed, checkpoint] Above 1, the training loss is worse than random weights should give."""
    return curves.train_loss / np.maximum(curves.train_loss[:, :1], 1.0)


def _blew_up(key: RunKey, curves: Curves, best: np.ndarray, last_logits: np.ndarray) -> bool:
    """As the rate falls to zero, even a wrecked model's loss comes down: its end is not enough."""
    excess = _excess(curves)
    failed = excess[:, -1] > 1
    if (key.train.rate or 0) > RASH_RATE:
        dead = np.ptp(last_logits, axis=1) < 1e-5  # every row gets the same score
        failed |= dead | (excess[np.arange(len(best)), best] > 1) | (excess.max(axis=1) > 10)
    return bool(failed.any())


def _diverged(key: RunKey) -> UserError:
    return UserError("errors.diverged", model=MODELS[key.model.model].title, rate=key.train.rate)


def _logits(learners: list[Learner], x: np.ndarray) -> np.ndarray:
    return np.concatenate([predict(learner.model, x) for learner in learners])


def _state(learners: list[Learner]) -> Weights:
    states = [learner.model.state() for learner in learners]
    return {name: np.concatenate([state[name] for state in states]) for name in states[0]}


def _restore(learners: list[Learner], weights: Weights) -> None:
    start = 0
    for learner in learners:
        stop = start + len(learner.batches)
        load(learner.model, {name: array[start:stop] for name, array in weights.items()})
        start = stop


def _half(array: np.ndarray) -> np.ndarray:
    """Whole numbers, such as a user's table of offsets, stay exact."""
    return array.clip(-65_000, 65_000).astype(np.half) if array.dtype.kind == "f" else array
