"""One pair opened: its value × value table, as it is, as it was observed and as it was learned."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.additive import field_terms, remainder
from explorer.analysis.scoring import Report, budget, correlation, quiet, reporting, scorer
from explorer.analysis.value_tables import commonest
from explorer.data.dataset import Dataset, Pair
from explorer.data.truth import sigmoid
from explorer.training.run import Run

FEW = 20  # a cell with fewer rows is marked
MOST_ROWS = 32_000


class PairTable(NamedTuple):
    """Click rates over the same held-out rows, [left, right]. NaN where a cell has no row."""

    left: np.ndarray  # the ids of field i that are shown
    right: np.ndarray  # and of field j
    counts: np.ndarray
    few: np.ndarray  # fewer than FEW rows, but some
    observed: np.ndarray
    learned: np.ndarray  # the model's mean probability, over seeds too
    true: np.ndarray | None  # the rule's
    agreement: float  # learned and observed correlate so, over the cells that have enough rows
    crossed_agreement: float  # the same, after taking out what each field explains alone


def pair_table(
    run: Run, dataset: Dataset, pair: Pair, most: tuple[int, int] = (40, 40), report: Report = quiet
) -> PairTable:
    """Each side shows its `most` commonest values, in the order of their ids."""
    rows = min(budget(run), MOST_ROWS)
    parts = dataset.valid.sample(rows // 3), dataset.test.sample(rows - rows // 3)
    x, y = np.hstack([part.x for part in parts]), np.hstack([part.y for part in parts])
    left, right = (commonest(x[field], n) for field, n in zip(pair, most, strict=True))
    shown = np.isin(x[pair[0]], left) & np.isin(x[pair[1]], right)
    x, y, shape = x[:, shown], y[shown], (len(left), len(right))
    cells = left.searchsorted(x[pair[0]]) * len(right) + right.searchsorted(x[pair[1]])
    counts = np.bincount(cells, minlength=np.prod(shape)).reshape(shape)

    def mean(values: np.ndarray) -> np.ndarray:
        totals = np.bincount(cells, values, counts.size).reshape(shape)
        return totals / np.where(counts > 0, counts, np.nan)

    score, predicted = scorer(run), np.zeros(len(y))
    for start in reporting(range(0, len(y), 2048), report):
        predicted[start : start + 2048] = sigmoid(score(x[:, start : start + 2048])).mean(axis=0)
    observed, learned = mean(y), mean(predicted)
    true = None if dataset.truth is None else mean(dataset.truth.probability(x))
    enough = counts >= FEW
    plain = crossed = np.nan
    if enough.any():
        sides = field_terms(np.array(enough.nonzero()))
        plain = correlation(learned[enough], observed[enough])
        crossed = correlation(
            *(remainder(rates[enough], sides, counts[enough]) for rates in (learned, observed))
        )
    few = ~enough & (counts > 0)
    return PairTable(left, right, counts, few, observed, learned, true, plain, crossed)


def split_rates(
    dataset: Dataset, pair: Pair, third: int
) -> tuple[np.ndarray, dict[int, np.ndarray]]:
    """A pair's observed click rates: in all rows, and at two unlike values of a third field."""
    x, y = (
        np.concatenate(arrays, axis=-1)
        for arrays in zip(*(p[:2] for p in dataset.parts), strict=True)
    )
    cells, shape = tuple(x[[third, *pair]]), [dataset.sizes[i] - 1 for i in (third, *pair)]
    clicks, rows = np.zeros(shape), np.zeros(shape)
    np.add.at(clicks, cells, y)
    np.add.at(rows, cells, 1)
    each = clicks / rows
    apart = np.abs(each[:, None] - each).sum(axis=(2, 3))
    ends = np.unravel_index(apart.argmax(), apart.shape)
    return clicks.sum(axis=0) / rows.sum(axis=0), {int(value): each[value] for value in ends}
