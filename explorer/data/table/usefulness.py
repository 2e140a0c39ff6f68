"""What the train part says about fields: how well they predict, and whether they cheat."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.auc import auc
from explorer.data.dataset import all_pairs

MOST_ROWS = 50_000
LEAK_AUC = 0.98
LEAK_LEAST = 10  # with fewer rows of either class, a column can reach that AUC by luck
PRIOR_ROWS = 5
CLEAR_SIGMAS = 4  # standard deviations
BY_CHANCE = 1e-6  # what is less likely than this is no accident
PAIR_VALUES = 64  # a field's commonest, in the search for pairs
PAIR_FIELDS = 200
PAIR_WORK = 50_000_000  # pairs × rows


class ExcessChi2(NamedTuple):
    """Pearson's χ², less what chance gives."""

    size: float
    variance: float


def excess_chi2(
    ids: np.ndarray, clicks: np.ndarray, rates: np.ndarray | float, fitted: int
) -> ExcessChi2:
    """How far the ids' clicks stray from `rates`, of which `fitted` came from these rows."""
    if isinstance(rates, float):
        spread, rate = np.bincount(ids) * rates * (1 - rates), rates
    else:
        spread, rate = np.bincount(ids, rates * (1 - rates)), float(clicks.mean())
    used = spread > 0
    squares = np.bincount(ids, clicks - rates)[used] ** 2 / spread[used]
    variance = (2 + (1 - 6 * rate * (1 - rate)) / spread[used]).clip(1).sum()
    return ExcessChi2(float(squares.sum() - used.sum() + fitted), float(max(variance, 2)))


def follows_click(codes: np.ndarray, empty: np.ndarray, clicks: np.ndarray) -> bool:
    """Rows without a click all hold one value, and any other comes with a click.

    `empty` marks the codes for 0 or nothing, which count as one value.
    """
    if clicks.all() or not clicks.any():
        return False
    usual = np.bincount(codes[~clicks]).argmax()
    other = ~empty[codes] if empty[usual] else codes != usual
    hits, misses, rate = (other & clicks).sum(), (other & ~clicks).sum(), clicks.mean()
    certain = hits >= misses * max(9, 100 * rate / (1 - rate))  # 100 times the usual odds
    return bool(certain and misses <= (~clicks).sum() / 100 and rate**hits < BY_CHANCE)


class FieldScorer:
    """Scores fields on the train part, or on a sample of a large one that keeps a rare class."""

    def __init__(self, clicks: np.ndarray, groups: np.ndarray | None, seed: int) -> None:
        rows = np.random.default_rng(seed).permutation(len(clicks))
        in_class = np.where(clicks[rows], np.cumsum(clicks[rows]), np.cumsum(~clicks[rows]))
        kept = np.sort(np.argsort(in_class, kind="stable")[:MOST_ROWS])
        self.rows = rows[kept]
        self.clicks = clicks[self.rows]
        units = in_class[kept] if groups is None else pd.factorize(groups[self.rows])[0]
        self.half = units % 2 == 0

    def held_out_auc(self, ids: np.ndarray) -> float:
        """Each half is scored by its values' click rates in the other, so ids earn nothing."""
        return self._held_out(ids[self.rows])

    def _held_out(self, ids: np.ndarray) -> float:
        size, prior = int(ids.max(initial=0)) + 1, self.clicks.sum() / max(len(ids), 1)
        total = 0.0
        for half in (self.half, ~self.half):
            clicked = np.bincount(ids[half], self.clicks[half], size) + PRIOR_ROWS * prior
            rates = clicked / (np.bincount(ids[half], minlength=size) + PRIOR_ROWS)
            total += auc(rates[ids[~half]], self.clicks[~half])
        return total / 2

    def ordered_auc(self, numbers: np.ndarray) -> float:
        """Of the numbers themselves, whose bins could blur a threshold."""
        score = auc(np.nan_to_num(numbers[self.rows], nan=-np.inf), self.clicks)
        return max(score, 1 - score)

    def leaks(self, score: float) -> bool:
        return score >= LEAK_AUC and min(self.clicks.sum(), (~self.clicks).sum()) >= LEAK_LEAST

    def rates_differ(self, ids: np.ndarray, within: np.ndarray | None = None) -> bool:
        """Whether these ids clearly differ in their click rates, among rows of equal `within`."""
        if not len(self.rows):
            return False
        coarse = np.zeros(len(self.rows), int) if within is None else within[self.rows]
        sizes = np.bincount(coarse)
        rates = (np.bincount(coarse, self.clicks) / sizes.clip(1))[coarse]
        found = excess_chi2(ids[self.rows], self.clicks, rates, int((sizes > 0).sum()))
        return found.size > CLEAR_SIGMAS * found.variance**0.5

    def pairs(self, fields: Sequence[np.ndarray]) -> dict[tuple[int, int], float]:
        """The held-out AUC of pairs that clearly say more than their two fields do apart."""
        if min(self.clicks.sum(), (~self.clicks).sum()) < LEAK_LEAST:
            return {}
        ids = [_commonest(field[self.rows]) for field in fields[:PAIR_FIELDS]]
        pairs = all_pairs(len(ids))
        some = slice(PAIR_WORK // max(len(pairs), 1))
        clicks = self.clicks[some].astype(float)

        def strays(values: np.ndarray) -> ExcessChi2:
            return excess_chi2(values, clicks, float(clicks.mean()), 1)

        alone, evidence = [strays(field[some]).size for field in ids], {}
        for i, j in pairs:
            both = strays(ids[i][some] * PAIR_VALUES + ids[j][some])
            evidence[i, j] = (both.size - alone[i] - alone[j]) / both.variance**0.5
        best = sorted(evidence, key=evidence.__getitem__, reverse=True)[: 2 * len(ids)]
        clear = [pair for pair in best if evidence[pair] > 2 * CLEAR_SIGMAS]
        return {(i, j): self._held_out(ids[i] * PAIR_VALUES + ids[j]) for i, j in clear}


def _commonest(ids: np.ndarray) -> np.ndarray:
    ranks = np.argsort(np.argsort(-np.bincount(ids), kind="stable"))
    return ranks.clip(max=PAIR_VALUES - 1).astype(np.int16)[ids]
