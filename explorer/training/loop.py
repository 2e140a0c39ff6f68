"""The training loop: step, score on validation at each checkpoint, keep each seed's best."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Dataset
from explorer.settings import ModelSettings, TrainSettings
from explorer.text import UserError
from explorer.training import cost
from explorer.training.learner import Learner
from explorer.training.metrics import aucs, log_loss, predict
from explorer.training.run import Curves, Run, RunKey, Weights


class Progress(NamedTuple):
    done: float  # from 0 to 1
    curves: Curves  # so far


def checkpoint_steps(steps: int) -> np.ndarray:
    """Closer together at the start, where most changes."""
    return np.unique((steps * np.linspace(0, 1, cost.CHECKPOINTS) ** 1.5).round().astype(int))


def train(
    dataset: Dataset,
    model: ModelSettings,
    settings: TrainSettings,
    report: Callable[[Progress], None] = lambda progress: None,
) -> Run:
    """`report` is called after every step, and stops the run by raising."""
    key, needs = RunKey.of(dataset, model, settings), cost.estimate(dataset, model, settings)
    cost.require_room(needs)
    learners = [
        Learner(dataset, key, key.seeds[start : start + needs.group])
        for start in range(0, settings.seeds, needs.group)
    ]
    valid, sample = dataset.valid.thinned(cost.CURVE_ROWS), dataset.train.thinned(cost.TRAIN_SAMPLE)
    steps = checkpoint_steps(settings.steps)
    scores = np.zeros((3, settings.seeds, len(steps)))  # in the order of Curves
    curves, best = Curves(steps[:0], *scores[:, :, :0]), np.zeros(settings.seeds, int)
    weights = _state(learners)
    frames = cost.HISTORY_BYTES // sum(array[0].nbytes // 2 for array in weights.values())
    remembered = np.unique(np.linspace(0, len(steps) - 2, min(frames, len(steps) - 1)).astype(int))
    history = {
        name: np.zeros((len(remembered), *a.shape[1:]), np.half) for name, a in weights.items()
    }

    for k, stop in enumerate(steps):
        start = steps[max(k - 1, 0)]
        for n, learner in enumerate(learners):
            learner.model.train()
            for step in range(start, stop):
                learner.step(step / settings.steps)
                done = start + (n * (stop - start) + step + 1 - start) / len(learners)
                report(Progress(done / settings.steps, curves))
            learner.model.eval()

        logits = _logits(learners, valid.x)
        train_loss = log_loss(_logits(learners, sample.x), sample.y)
        if not np.isfinite(logits).all():
            raise UserError("errors.diverged")
        scores[:, :, k] = aucs(logits, valid.y), log_loss(logits, valid.y), train_loss
        curves = Curves(steps[: k + 1], *scores[:, :, : k + 1])
        report(Progress(stop / settings.steps, curves))

        # The untrained weights are never the best, however lucky they are.
        best = 1 + curves.valid_auc[:, 1:].argmax(axis=1) if k else best
        for name, array in _state(learners).items():
            weights[name][best == k] = array[best == k]
            history[name][remembered == k] = _half(array[0])

    if (curves.train_loss[:, -1] > np.maximum(curves.train_loss[:, 0], 1.0)).any():
        raise UserError("errors.diverged")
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


def _logits(learners: list[Learner], x: np.ndarray) -> np.ndarray:
    return np.concatenate([predict(learner.model, x) for learner in learners])


def _state(learners: list[Learner]) -> Weights:
    states = [learner.model.state_dict() for learner in learners]
    return {name: np.concatenate([state[name].numpy() for state in states]) for name in states[0]}


def _restore(learners: list[Learner], weights: Weights) -> None:
    start = 0
    for learner in learners:
        stop = start + len(learner.batches)
        for name, tensor in learner.model.state_dict().items():
            tensor.numpy()[:] = weights[name][start:stop]
        start = stop


def _half(array: np.ndarray) -> np.ndarray:
    return array.clip(-65_000, 65_000).astype(np.half)
