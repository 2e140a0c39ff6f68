"""The training loop: step, score on validation at each checkpoint, keep one for each seed."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Dataset
from explorer.layers.stacked import Weights
from explorer.models import MODELS, essential
from explorer.settings import ModelSettings, TrainSettings
from explorer.text import UserError
from explorer.training import cost
from explorer.training.automatic import batch_rows, penalties
from explorer.training.checkpoints import checkpoint_steps, kept
from explorer.training.learner import Learner
from explorer.training.metrics import aucs, log_loss, scores_on_test
from explorer.training.run import Curves, Run, RunKey, Snapshot
from explorer.training.search import Search, trials
from explorer.training.thinning import Thinning, rows_kept
from explorer.training.trainable import load, predict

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
    options, done = penalties(dataset, settings), 0.0
    at_once = cost.trials_at_once(dataset, model, settings)

    def stage(steps: int, seeds: Sequence[int], l2s: Sequence[float], share: float) -> Training:
        """One training from the start, which takes this share of what is left of the progress."""
        nonlocal done
        start, done = done, done + (1 - done) * share
        fit = _fit(dataset, key._replace(train=replace(key.train, steps=steps)), seeds, l2s)
        while isinstance(reached := advance(fit), Progress):
            # Penalties side by side would look like seeds, so only the first is shown.
            shown = reached.curves.first(len(set(seeds)))
            yield reached._replace(done=start + (done - start) * reached.done, curves=shown)
        return reached

    # Each trial starts afresh, because the learning rate must fall to zero by its end.
    search, steps, l2 = Search(options), lengths[0].steps, options[0]
    alone: dict[tuple[float, int], Run] = {}  # trials that can serve as the run's first seed
    for length in lengths if lengths[0].trial else []:
        results, going = [], search.going
        ahead = 3 * length.trial + length.final if key.train.steps is None else length.seconds
        for start in range(0, len(going), at_once):
            some = going[start : start + at_once]
            share = length.trial / ahead * len(some) / len(going)
            trial = yield from stage(length.steps, [settings.seed] * len(some), some, share)
            results += trials(trial, some)
            alone |= {(some[0], length.steps): trial} if len(some) == 1 else {}
        rows = rows_kept(dataset, settings.non_clicks)
        search.record(results, length.steps * batch_rows(dataset, settings) / rows)
        l2, steps = search.choice[:2]
        alone = {tried: one for tried, one in alone.items() if tried == (l2, steps)}
        if not search.going:
            break
    runs = list(alone.values())
    if rest := key.seeds[len(runs) :]:
        runs.append((yield from stage(steps, rest, [l2] * len(rest), 1.0)))
    run = reduce(Run.joined, runs)
    untried = len(options) > 1 and not lengths[0].trial
    cut_short = untried or (key.train.steps is None and bool(search.going))
    return replace(run, key=key, cut_short=cut_short, chosen_l2=l2 if len(options) > 1 else None)


def _fit(dataset: Dataset, key: RunKey, seeds: Sequence[int], l2s: Sequence[float]) -> Training:
    """Each of these seeds with its own penalty, for a known number of steps.

    A thinned run's curves are with the correction, so that on and off keep the same checkpoint.
    """
    settings, thin = key.train, Thinning.of(dataset, key.model, key.train)
    learners = _learners(thin, key, seeds, l2s)
    assert settings.steps is not None
    valid, sample = dataset.valid, thin.trained_on(dataset.train.sample(cost.sample_rows(dataset)))
    steps = checkpoint_steps(settings.steps)
    scores = np.zeros((3, len(seeds), len(steps)))  # in the order of Curves
    curves = Curves(steps[:0], *scores[:, :, :0])
    weights = thin.corrected(_state(learners))
    held = np.zeros(len(seeds), int)  # the checkpoint of each seed's weights
    frames = cost.HISTORY_BYTES // sum(array[0].nbytes // 2 for array in weights.values())
    remembered = np.unique(np.linspace(0, len(steps) - 2, min(frames, len(steps) - 1)).astype(int))
    history = {
        name: np.zeros((len(remembered), *a.shape[1:]), _half(a[:0]).dtype)
        for name, a in weights.items()
    }

    for k, stop in enumerate(steps):
        for done in _descend(learners, steps, k):
            yield Progress(done, curves)

        logits = _logits(learners, valid.x) + thin.shift
        train_loss = log_loss(_logits(learners, sample.x) + thin.shift, sample.y)
        if not np.isfinite(logits).all():
            raise _diverged(key)
        scores[:, :, k] = aucs(logits, valid.y), log_loss(logits, valid.y), train_loss
        curves = Curves(steps[: k + 1], *scores[:, :, : k + 1])
        state, snapshot = thin.corrected(_state(learners)), None
        if settings.seeds == 1 and stop < settings.steps and _excess(curves)[0, -1] <= 1:
            first = {name: array[:1].copy() for name, array in state.items()}
            snapshot = Snapshot(int(stop), settings.steps, first)
        yield Progress(stop / settings.steps, curves, snapshot)

        best = kept(curves, settings.checkpoint) if k else held
        held[best == k] = k
        for name, array in state.items():
            weights[name][best == k] = array[best == k]
            history[name][remembered == k] = _half(array[0])

    failed = _blew_up(key, curves, best, logits)
    if failed.all() if len(set(l2s)) > 1 else failed.any():  # a bad penalty only loses its trial
        raise _diverged(key)
    # A late rise in AUC can move the choice to a checkpoint that was passed over. Holding them
    # all would take several times the memory, so training is retraced as far as that one.
    if (missed := best != held).any():
        learners.clear()
        learners = _learners(thin, key, seeds, l2s)
        for k in range(best[missed].max() + 1):
            for _ in _descend(learners, steps, k):
                yield Progress(1.0, curves)
            for name, array in thin.corrected(_state(learners)).items():
                weights[name][best == k] = array[best == k]
    _restore(learners, weights)
    logits = _logits(learners, dataset.test.x)
    earlier = remembered < best[0]
    return Run(
        key,
        curves,
        best,
        sizes=dataset.sizes,
        weights=weights,
        **scores_on_test(logits, dataset.test.y),
        test_logits=_half(logits),
        history_steps=steps[remembered[earlier]],
        history={name: array[earlier] for name, array in history.items()},
    )


def _learners(
    thin: Thinning, key: RunKey, seeds: Sequence[int], l2s: Sequence[float]
) -> list[Learner]:
    dataset = thin.dataset
    group = cost.Size.of(dataset, key.model).group(len(seeds), batch_rows(dataset, key.train))
    passes = (slice(start, start + group) for start in range(0, len(seeds), group))
    return [Learner(dataset, key, seeds[some], l2s[some], thin.offset) for some in passes]


def _descend(learners: list[Learner], steps: np.ndarray, k: int) -> Iterator[float]:
    """Train up to checkpoint k from the one before. Each step gives the share of the run done."""
    start, stop, last = int(steps[max(k - 1, 0)]), int(steps[k]), int(steps[-1])
    for n, learner in enumerate(learners):
        learner.model.train()
        for step in range(start, stop):
            learner.step(step / last)
            yield (start + (n * (stop - start) + step + 1 - start) / len(learners)) / last
        learner.rest()


def _excess(curves: Curves) -> np.ndarray:
    """[seed, checkpoint] Above 1, the training loss is worse than random weights should give."""
    return curves.train_loss / np.maximum(curves.train_loss[:, :1], 1.0)


def _blew_up(key: RunKey, curves: Curves, best: np.ndarray, last_logits: np.ndarray) -> np.ndarray:
    """[seed] As the rate falls to zero, even a wreck's loss comes down: its end is not enough."""
    excess = _excess(curves)
    failed = excess[:, -1] > 1
    if (key.train.rate or 0) > RASH_RATE:
        dead = np.ptp(last_logits, axis=1) < 1e-5  # every row gets the same score
        failed |= dead | (excess[np.arange(len(best)), best] > 1) | (excess.max(axis=1) > 10)
    return failed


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
