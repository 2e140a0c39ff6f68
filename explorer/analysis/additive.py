"""Models with no interaction of their own, fitted one term at a time. They are the null."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.data.truth import sigmoid

MOST_SWEEPS = 20
SETTLED = 1e-3  # a sweep that moves the rows by this share of their size is the last


class Term(NamedTuple):
    """Row r gets `weight[ids[r]] · scale[r]`. A field is its ids, with a scale of 1."""

    ids: np.ndarray
    scale: np.ndarray | float = 1.0


def field_terms(x: np.ndarray) -> list[Term]:
    return [Term(ids.astype(np.intp)) for ids in x]


def remainder(
    values: np.ndarray, terms: Sequence[Term], weights: np.ndarray, ridge: float = 1e-9
) -> np.ndarray:
    """What is left of values [row] after a weighted least-squares fit of the terms."""
    left = values - np.average(values, weights=weights)
    masses = [np.bincount(ids, weights * scale**2) + ridge for ids, scale in terms]
    fitted = [np.zeros_like(mass) for mass in masses]
    for _ in range(MOST_SWEEPS):
        before = left.copy()
        for (ids, scale), mass, of_term in zip(terms, masses, fitted, strict=True):
            step = (np.bincount(ids, weights * scale * left) - ridge * of_term) / mass
            of_term += step
            left -= step[ids] * scale
        if np.square(left - before).sum() <= SETTLED**2 * np.square(left).sum():
            break
    return left


def logistic_fit(y: np.ndarray, terms: Sequence[Term], ridge: float) -> np.ndarray:
    """Click probabilities [row], by Newton's method."""
    p = np.full(len(y), y.mean(dtype=float))
    logit = np.log(p / (1 - p))
    for _ in range(5):
        weights = p * (1 - p)
        target = logit + (y - p) / weights
        logit = target - remainder(target, terms, weights, ridge)
        p = sigmoid(logit.clip(-12, 12))
    return p
