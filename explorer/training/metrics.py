"""Scoring a model: its logits, and their AUC and loss."""

from typing import Any

import numpy as np
import torch

from explorer.data.auc import auc
from explorer.data.dataset import Dataset
from explorer.data.truth import sigmoid
from explorer.training.run import TEST_SCORES


def aucs(logits: np.ndarray, y: np.ndarray) -> np.ndarray:
    """One AUC for each seed."""
    return np.array([auc(row, y) for row in logits])


def log_loss(logits: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Binary cross-entropy, for each seed."""
    target = torch.from_numpy(y).expand(logits.shape)
    return cross_entropy(torch.from_numpy(logits), target).numpy()


def calibration(logits: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The mean chance over the click rate, for each seed: 1 is right on average."""
    return sigmoid(logits).mean(axis=1, dtype=float) / y.mean(dtype=float)


def scores_on_test(logits: np.ndarray, y: np.ndarray) -> dict[str, Any]:
    """By their names in a Run."""
    losses = log_loss(logits, y).astype(float)
    return dict(zip(TEST_SCORES, (aucs(logits, y), losses, calibration(logits, y)), strict=True))


def cross_entropy(logits: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    losses = torch.nn.functional.binary_cross_entropy_with_logits(logits, y, reduction="none")
    return losses.mean(dim=1)  # [seed]


def cross_entropy_slope(logits: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The derivative of each row's loss by its logit."""
    return sigmoid(logits) - y


def ceiling(dataset: Dataset, part: str = "test") -> float | None:
    """The AUC of the true rule, which no model can expect to beat. Real data has none."""
    rows = getattr(dataset, part)
    return None if dataset.truth is None else auc(dataset.truth.logit(rows.x), rows.y)
