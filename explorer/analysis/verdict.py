"""Which model wins, and is the gap real?"""

from collections.abc import Sequence
from itertools import combinations
from math import comb, hypot, inf
from typing import NamedTuple

import numpy as np

from explorer.analysis.uncertainty import critical, spread
from explorer.data.dataset import Part
from explorer.training.metrics import share_below
from explorer.training.run import Run

RISK = 0.05  # the chance of naming any winner in a line-up of equals


class Verdict(NamedTuple):
    difference: float  # mean test AUC, a's minus b's
    margin: float  # infinite with one seed
    decided: bool  # the difference exceeds the margin


def compare(runs: Sequence[Run], test: Part) -> dict[tuple[int, int], Verdict]:
    """A verdict for every ordered pair (a, b) of places in `runs`."""
    if len({(run.key.data, run.key.seeds) for run in runs}) > 1:
        raise ValueError("Only runs with the same data and seeds can be paired.")
    if len(runs) < 2:
        return {}
    seeds = len(runs[0].test_auc)
    totals, freedom = spread(np.array([influence(run.test_logits, test.y) for run in runs]), test)
    tail = RISK / 2 / comb(len(runs), 2)  # Bonferroni's correction
    t_seeds, t_test = critical(seeds - 1, tail), critical(freedom, tail)

    verdicts = {}
    for a, b in combinations(range(len(runs)), 2):
        gaps, margin = runs[a].test_auc - runs[b].test_auc, inf
        if max(t_seeds, t_test) < inf:
            # Banerjee's interval: each source of noise is stretched by its own t.
            seed_noise = gaps.std(ddof=1) / seeds**0.5
            test_noise = np.linalg.norm(totals[a] - totals[b])
            margin = hypot(t_seeds * seed_noise, t_test * test_noise)
        gap = float(gaps.mean())
        verdicts[a, b] = Verdict(gap, margin, abs(gap) > margin)
        verdicts[b, a] = Verdict(-gap, margin, abs(gap) > margin)
    return verdicts


def influence(logits: np.ndarray, y: np.ndarray) -> np.ndarray:
    """How far each row moves the mean AUC of logits [seed, row], from DeLong's placements."""
    clicks, others = np.flatnonzero(y == 1), np.flatnonzero(y == 0)
    result = np.zeros(len(y))
    for scores in logits.astype(np.float32):
        for own, rest, sign in (clicks, others, 1), (others, clicks, -1):
            rows = own[scores[own].argsort()]  # in order, the look-ups are several times faster
            placed = sign * share_below(scores[rows], scores[rest])
            result[rows] += (placed - placed.mean()) / len(rows)
    return result / len(logits)


class Band(NamedTuple):
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray


def band(lines: np.ndarray) -> Band:
    """The mean of lines [seed, ...], and the range from the lowest seed to the highest."""
    return Band(lines.mean(axis=0), lines.min(axis=0), lines.max(axis=0))
