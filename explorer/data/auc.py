"""The AUC: how well scores put the clicks above the other rows."""

import numpy as np


def share_below(values: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each value, the share of `others` that lie below it. A tie counts as half."""
    ordered = np.sort(others)
    below = ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")
    return below / (2 * len(others))


def auc(scores: np.ndarray, y: np.ndarray) -> float:
    """The chance that a random click is scored above a random non-click: 0.5 without both."""
    clicks, others = scores[y == 1], scores[y == 0]
    if not len(clicks) or not len(others):
        return 0.5
    return float(share_below(np.sort(clicks), others).mean())
