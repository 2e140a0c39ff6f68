"""What an AUC is made of: two heaps of scores, pairs that are drawn from them, and a threshold."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.scoring import Report, logits_on_test, quiet
from explorer.data.auc import auc
from explorer.data.dataset import Dataset
from explorer.training.run import Run

BINS = 40
TAILS = 0.002  # of the rows at each end, which the first and the last bin take in
MOST_PAIRS = 10_000
ROC_POINTS = 200


class Heaps(NamedTuple):
    edges: np.ndarray  # [edge] logits
    shares: np.ndarray  # [class, bin] of the other rows, and then of the clicks

    @staticmethod
    def of(logits: np.ndarray, y: np.ndarray, edges: np.ndarray) -> "Heaps":
        bins = np.digitize(logits, edges[1:-1])
        counts = np.array([np.bincount(bins[y == k], minlength=len(edges) - 1) for k in (0, 1)])
        return Heaps(edges, counts / counts.sum(axis=1, keepdims=True))

    @property
    def above(self) -> np.ndarray:
        """[class, edge] The share that passes each edge: a point of the ROC curve."""
        return np.pad(self.shares[:, ::-1].cumsum(axis=1)[:, ::-1], [(0, 0), (0, 1)])


def edges_for(logits: np.ndarray, bins: int = BINS) -> np.ndarray:
    low, high = np.quantile(logits, [TAILS, 1 - TAILS])
    return np.linspace(low - 0.01, high + 0.01, bins + 1)


def roc(logits: np.ndarray, y: np.ndarray) -> np.ndarray:
    """[class, threshold] The share of the other rows and of the clicks that pass, from 1 to 0."""
    thresholds = np.append(np.quantile(logits, np.linspace(0, 1, ROC_POINTS)), np.inf)
    heaps = (np.sort(logits[y == k]) for k in (0, 1))
    return np.array([1 - heap.searchsorted(thresholds) / len(heap) for heap in heaps])


class Ordering(NamedTuple):
    auc: float
    counts: tuple[int, int]  # of the other rows, and of the clicks
    heaps: Heaps
    roc: np.ndarray
    pairs: np.ndarray  # [class, pair] the logits of a random other row, and of a random click

    @property
    def in_order(self) -> np.ndarray:
        """[pair] 1 if the click is scored higher. A tie counts as half."""
        return (1 + np.sign(self.pairs[1] - self.pairs[0])) / 2

    @property
    def running_share(self) -> np.ndarray:
        return self.in_order.cumsum() / np.arange(1, self.pairs.shape[1] + 1)


def ordering(run: Run, dataset: Dataset, report: Report = quiet) -> Ordering:
    logits, y, rng = logits_on_test(run, dataset), dataset.test.y, np.random.default_rng(1)
    others, clicks = logits[y == 0], logits[y == 1]
    pairs = np.array([rng.choice(heap, MOST_PAIRS) for heap in (others, clicks)], np.float32)
    heaps = Heaps.of(logits, y, edges_for(logits))
    return Ordering(auc(logits, y), (len(others), len(clicks)), heaps, roc(logits, y), pairs)
