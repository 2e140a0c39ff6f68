"""How strongly each pair of fields interacts, in any model and in a world's true rule.

Score a row x as it is, with field i from a donor row, with j, and with both. What the two fields
do alone cancels in f(x) − f(xⁱ) − f(xʲ) + f(xⁱʲ), and four cells of their joint table remain.
Half its root mean square is that table's standard deviation, in logits: the pair's strength.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from math import comb
from typing import NamedTuple

import numpy as np

from explorer.analysis.scoring import Report, Scorer, budget, quiet, reporting, scorer, swapped
from explorer.data.dataset import Dataset, Pair, all_pairs
from explorer.data.truth import Truth
from explorer.training.run import Run

LEAST_ROWS, MOST_ROWS = 8, 1_024
DUST = 1e-5  # of the logits' size: what rounding leaves of an exact zero


def swap_rows(run: Run, dataset: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Test rows and their donors, as many as the budget allows, and always the same ones."""
    fields = len(run.sizes)
    rows = np.clip(budget(run) // (1 + fields + comb(fields, 2)), LEAST_ROWS, MOST_ROWS)
    drawn, donors = np.random.default_rng(0).integers(len(dataset.test.y), size=(2, rows))
    return dataset.test.x[:, drawn], dataset.test.x[:, donors]


def swap_differences(
    score: Scorer, x: np.ndarray, donors: np.ndarray, pairs: Sequence[Pair], report: Report = quiet
) -> Iterator[np.ndarray]:
    """f(x) − f(xⁱ) − f(xʲ) + f(xⁱʲ) for each pair, [seed, row]."""
    plain, one = score(x), cache(lambda i: score(swapped(x, donors, [i])))
    dust = DUST * max(1.0, np.abs(plain).max())
    for i, j in reporting(pairs, report):
        difference = plain - one(i) - one(j) + score(swapped(x, donors, [i, j]))
        yield np.where(np.abs(difference) > dust, difference, 0.0)


def strength(differences: np.ndarray) -> np.ndarray:
    return np.sqrt(np.square(differences).mean(axis=-1)) / 2


def pair_strengths(run: Run, dataset: Dataset, report: Report = quiet) -> np.ndarray:
    """[seed, pair]"""
    pairs = all_pairs(len(run.sizes))
    differences = swap_differences(scorer(run), *swap_rows(run, dataset), pairs, report)
    return np.stack([strength(one) for one in differences], axis=1)


def true_strengths(truth: Truth, fields: int) -> np.ndarray:
    """[pair] What the swap method gives on the true logit, with no sampling error."""
    return np.array([truth.strength(*pair) for pair in all_pairs(fields)])


def strongest(strengths: np.ndarray, most: int | None = None) -> list[int]:
    """Places in pair order, strongest first, from strengths [pair]. A zero is never listed."""
    order = np.argsort(-strengths, kind="stable")
    return order[strengths[order] > 0][:most].tolist()


class Recovery(NamedTuple):
    planted: int  # how many pairs truly interact
    hits: int  # how many of those are among the model's `planted` strongest
    match: float  # 1 − Σ(learned − true)² / Σ true², at least 0. NaN if nothing is planted.


def recovery(learned: np.ndarray, true: np.ndarray) -> Recovery:
    """Learned strengths [pair] against true ones."""
    planted = strongest(true)
    if not planted:
        return Recovery(0, 0, np.nan)
    hits = set(planted) & set(strongest(learned, len(planted)))
    match = 1 - np.square(learned - true).sum() / np.square(true).sum()
    return Recovery(len(planted), len(hits), max(0.0, float(match)))


class UnseenSwaps(NamedTuple):
    share: float  # of the rows with i or j swapped in: the data never holds that combination
    strength: float  # as in `pair_strengths`, averaged over seeds
    without: float  # the same, leaving out every row that makes such a combination


def unseen_swaps(run: Run, dataset: Dataset, pair: Pair, report: Report = quiet) -> UnseenSwaps:
    """Swapping makes rows such as 30 February. What do they do to this pair's strength?"""
    (i, j), (x, donors) = pair, swap_rows(run, dataset)

    def cell(left: np.ndarray, right: np.ndarray) -> np.ndarray:
        return left[i].astype(np.int64) * run.sizes[j] + right[j]

    held = np.concatenate([cell(part.x, part.x) for part in dataset.parts])
    seen = np.isin(np.stack([cell(donors, x), cell(x, donors)]), held)
    (differences,) = swap_differences(scorer(run), x, donors, [pair], report)
    kept = seen.all(axis=0)
    without = strength(differences[:, kept]).mean() if kept.any() else np.nan
    return UnseenSwaps(float(1 - seen.mean()), float(strength(differences).mean()), float(without))
