"""When a run is scored, and which of those moments each seed keeps."""

import numpy as np

from explorer.training import cost
from explorer.training.run import Curves

NEAR_BEST = 0.01  # in validation AUC


def checkpoint_steps(steps: int) -> np.ndarray:
    """Closer together at the start, where most changes."""
    return np.unique((steps * np.linspace(0, 1, cost.CHECKPOINTS) ** 1.5).round().astype(int))


def kept(curves: Curves, rule: str) -> np.ndarray:
    """[seed] A checkpoint after the untrained one, however lucky that is.

    A model can order the rows well long before its chances are right, so AUC alone may keep it
    too early. Loss alone gives up a model that goes on ordering better as it grows too sure.
    """
    auc, loss = curves.valid_auc[:, 1:], curves.valid_loss[:, 1:]
    if rule == "last":
        return np.full(len(auc), auc.shape[1])
    if rule == "auc":
        return 1 + auc.argmax(axis=1)
    near = auc >= auc.max(axis=1, keepdims=True) - NEAR_BEST
    return 1 + np.where(near, loss, np.inf).argmin(axis=1)
