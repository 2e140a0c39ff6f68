"""Scoring made-up rows with a trained run, within a budget."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np

from explorer.data.dataset import Dataset
from explorer.layers.base import NO_EDITS, Edits
from explorer.models import MODELS
from explorer.training.run import Run
from explorer.training.trainable import load, predict, trainable

Scorer = Callable[[np.ndarray], np.ndarray]  # ids [field, row] -> logits [seed, row]
Report = Callable[[float], None]  # is told the share done, and stops the work by raising
T = TypeVar("T")


def quiet(done: float) -> None:
    """The report that nobody reads."""


def reporting(items: Sequence[T], report: Report) -> Iterator[T]:
    for n, item in enumerate(items, 1):
        yield item
        report(n / len(items))


def share(report: Report, n: int, count: int) -> Report:
    """The report for the nth of `count` equal pieces of work."""
    return lambda done: report((n + done) / count)


def first_seed_of(run: Run) -> Run:
    return run if len(run.best) == 1 else run.first_seed


def scorer(run: Run, edits: Edits = NO_EDITS) -> Scorer:
    """The probes score many rows, so they borrow the fast twin wherever it can serve."""
    if any(edits) or MODELS[run.key.model.model].fast is None:
        models = run.models()
        return lambda x: models.predict(x, edits).astype(float)
    twin = trainable(run.sizes, run.key.model, run.key.seeds)
    load(twin, run.weights)
    return lambda x: predict(twin, x).astype(float)


def logits_on_test(run: Run, dataset: Dataset) -> np.ndarray:
    """[row] Of the first seed, and in full precision, which the run's own record of them is not."""
    return scorer(first_seed_of(run))(dataset.test.x)[0]


def budget(run: Run) -> int:
    """How many rows one analysis may score: a third of the forward passes that training made.

    A training row counts as three, for its backward pass. The test part stands in for the
    validation part, which is half its size.
    """
    validated = len(run.curves.steps) * (run.test_logits.shape[1] // 2)
    assert run.key.train.batch  # RunKey.of fills it in
    return run.steps * run.key.train.batch + validated // 3


def swapped(x: np.ndarray, donors: np.ndarray, fields: Sequence[int]) -> np.ndarray:
    """The rows x, with these fields taken from the donors."""
    result = x.copy()
    result[list(fields)] = donors[list(fields)]
    return result


@np.errstate(all="ignore")
def correlations(rows: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Pearson's, of each row with b. It is NaN where either side does not vary."""
    if len(b) < 2:
        return np.full(len(rows), np.nan)
    varied = np.minimum(np.ptp(rows, axis=1), np.ptp(b)) > 1e-9
    return np.where(varied, np.corrcoef(rows, b)[:-1, -1], np.nan)


def correlation(a: np.ndarray, b: np.ndarray) -> float:
    return float(correlations(np.asarray(a)[None], b)[0])
