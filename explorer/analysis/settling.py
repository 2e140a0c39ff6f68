"""What would settle a gap that is too close to call."""

from math import ceil
from typing import NamedTuple

import numpy as np

from explorer.analysis.verdict import Verdict, seed_margins

ROOM = 1.4  # a true gap of this many margins is found four times in five
SEEDS = (*range(2, 21), 25, 30, 40, 50, 70, 100, 150, 200, 300, 500, 1_000)  # round numbers
MOST_TIMES = 1_000  # as many test rows


class Remedy(NamedTuple):
    cause: str  # of most of the margin: "seeds" or "rows"
    # In all, if the gap is as large as it looks. Both are None if it is too small to settle.
    seeds: int | None = None
    rows: int | None = None  # in the test part


def remedy(aucs: np.ndarray, pair: tuple[int, int], verdict: Verdict, rows: int) -> Remedy:
    """For a line-up's test AUCs [model, seed], on this many test rows."""
    now, goal = aucs.shape[1], (verdict.difference / ROOM) ** 2
    # Squared, the two parts of the margin add up, and that of the rows falls as 1 / rows.
    of_seeds = {n: seed_margins(aucs, n)[pair] ** 2 for n in SEEDS if n >= now}
    of_rows = max(0.0, verdict.margin**2 - of_seeds[now])
    cause = "seeds" if of_seeds[now] > of_rows else "rows"
    # The seeds take what the rows leave of the goal. If that is little, each takes half.
    share = max(goal - of_rows, goal / 2)
    seeds = next((n for n, part in of_seeds.items() if part <= share), SEEDS[-1])
    if of_rows >= MOST_TIMES * (goal - of_seeds[seeds]):
        return Remedy(cause)
    needed = rows * of_rows / (goal - of_seeds[seeds])
    unit = 10 ** max(0, len(str(int(needed))) - 2)  # up to two significant digits
    return Remedy(cause, seeds, rows if needed <= rows else ceil(needed / unit) * unit)
