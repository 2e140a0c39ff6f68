"""Copies of rows, as oversampling or a join leaves them. Across a split they flatter any model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.data.table.column import Cells
from explorer.data.table.splits import group_rows

LEAST_DISTINCT = 100  # a table with fewer distinct rows repeats them by nature
LEAST_SURPRISES = 10  # repeats that chance would have given another label


def find_copies(
    columns: Sequence[Cells], rows: np.ndarray, clicks: np.ndarray
) -> np.ndarray | None:
    """Each row's number, the same for copies; or None, if rows repeat only by nature.

    The evidence is these `rows` and their `clicks`. Rows of a few small fields repeat about as
    often as chance predicts, and a user's visits repeat with other labels. Copies repeat more often
    than chance predicts, and always with the same label. After a join, one column may differ.
    """
    if len(columns) < 2 or len(rows) < LEAST_DISTINCT:
        return None
    random = np.random.default_rng(0)
    salts = [random.integers(2**63, size=len(column.texts), dtype=np.uint64) for column in columns]

    def terms(k: int) -> tuple[np.ndarray, np.ndarray]:
        """For each row: a hash of its value, and the log of the share of rows that hold it too."""
        codes = columns[k].codes[rows]
        return salts[k][codes], np.log((np.bincount(codes)[codes] - 1).clip(1e-9) / (len(rows) - 1))

    hashes, chances = np.zeros(len(rows), np.uint64), np.zeros(len(rows))
    for observed, chance in map(terms, range(len(columns))):
        hashes, chances = hashes + observed, chances + chance
    for excess_chi2, agreement in _repeats(hashes, chances, clicks):
        least = (
            1 / 3 if len(columns) > 2 else 0.9
        )  # of two fields, the row is what is to be learned
        if excess_chi2 >= least and agreement >= min(0.5, 0.75 * excess_chi2):
            return group_rows(columns)
    for k, (observed, chance) in enumerate(map(terms, range(len(columns)))):
        if any(
            s >= 0.9 and a >= 0.98 for s, a in _repeats(hashes - observed, chances - chance, clicks)
        ):
            return group_rows([*columns[:k], *columns[k + 1 :]])
    return None


def _repeats(
    hashes: np.ndarray, chances: np.ndarray, clicks: np.ndarray
) -> list[tuple[float, float]]:
    """For each class: the share of its repeats beyond chance, and how far their labels agree.

    Agreement is Cohen's κ: 0 for chance, and 1 for always.
    """
    same, distinct = pd.factorize(hashes)
    others, found = np.bincount(same)[same] - 1, []
    for side in (clicks, ~clicks):
        repeated, share = side & (others > 0), side.mean()
        if len(distinct) >= LEAST_DISTINCT and repeated.sum() * (1 - share) >= LEAST_SURPRISES:
            by_chance = (len(same) - 1) * np.exp(chances[side]).sum()
            agreeing = ((np.bincount(same, side)[same[repeated]] - 1) / others[repeated]).mean()
            found.append((1 - by_chance / others[side].sum(), (agreeing - share) / (1 - share)))
    return found
