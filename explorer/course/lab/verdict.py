"""Task 5's verdict rule. It is the lab's own, so that the app's can change and marks stay."""

from collections.abc import Sequence
from math import hypot, inf

import numpy as np

from explorer.data.auc import share_below
from explorer.training.run import Run

LEVEL = 0.975  # of Student's t, for a two-sided 95% interval


def gap_and_margin(runs: Sequence[Run], y: np.ndarray) -> tuple[float, float]:
    """Mean test AUC, the first's minus the second's, and what seeds and test rows could explain.

    The margin is Banerjee's: each source of noise is stretched by its own t.
    """
    from scipy.special import stdtrit  # slow to import, and only this task needs it

    a, b = runs
    gaps, rows = a.test_auc - b.test_auc, len(y)
    if (seeds := len(gaps)) == 1:
        return float(gaps[0]), inf
    of_seeds = gaps.std(ddof=1) / seeds**0.5
    of_rows = np.linalg.norm(_pull(a, y) - _pull(b, y)) * (rows / (rows - 1)) ** 0.5
    margin = hypot(stdtrit(seeds - 1, LEVEL) * of_seeds, stdtrit(rows - 1, LEVEL) * of_rows)
    return float(gaps.mean()), margin


def _pull(run: Run, y: np.ndarray) -> np.ndarray:
    """[row] How far each test row moves the run's mean AUC, from DeLong's placements."""
    clicked, pull = y == 1, np.zeros(len(y))
    for scores in run.test_logits.astype(np.float32):
        for side, sign in (clicked, 1), (~clicked, -1):
            placed = sign * share_below(scores[side], scores[~side])
            pull[side] += (placed - placed.mean()) / len(placed)
    return pull / len(run.test_logits)
