"""How far a score on a finite test set can be trusted."""

from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Split


class Spread(NamedTuple):
    totals: np.ndarray  # [score, unit]: their squares sum to the score's variance
    freedom: float  # degrees of freedom


def spread(influence: np.ndarray, part: Split) -> Spread:
    """Resampling the test set, in closed form. The unit is the group, if there are groups.

    `influence` is [score, row]: how far each row moves each score. It sums to zero over rows.
    """
    unit, shares = _units(part)
    totals = np.array([np.bincount(unit, rows) for rows in influence])
    if len(shares) == 1:
        return Spread(totals, 0.0)
    # A large group pulls the mean towards itself.
    return Spread(totals / np.sqrt(1 - shares), _freedom(shares))


def auc_freedom(part: Split) -> float:
    """An AUC rests on the clicks and on the other rows alike, so the scarcer side sets this."""
    unit, _ = _units(part)
    sides = (unit[part.y == label] for label in (0, 1))
    return min(_freedom(np.bincount(side) / len(side)) for side in sides)


def _units(part: Split) -> tuple[np.ndarray, np.ndarray]:
    """Each row's unit, and each unit's share of the rows."""
    units = np.arange(len(part.y)) if part.groups is None else part.groups
    _, unit, sizes = np.unique(units, return_inverse=True, return_counts=True)
    return unit, sizes / len(units)


def _freedom(shares: np.ndarray) -> float:
    """A few large groups count as only a few."""
    return 1 / np.square(shares).sum() - 1


def critical(freedom: float, tail: float) -> float:
    """The value that Student's t exceeds with probability `tail`."""
    from scipy.special import stdtrit  # slow to import, and most pages never need it

    return float(-stdtrit(freedom, tail)) if freedom >= 0.5 else np.inf
