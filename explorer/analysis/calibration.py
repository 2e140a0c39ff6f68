"""Predicted chances beside the click rates that were observed."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.scoring import Report, logits_on_test, quiet
from explorer.data.dataset import Dataset
from explorer.data.truth import sigmoid
from explorer.training.run import Run

BINS = 10
CLOSE = 1.25  # a mean chance within this factor of the click rate counts as right


class Reliability(NamedTuple):
    """Each is [bin]. The bins hold equal numbers of rows, as far as ties allow."""

    predicted: np.ndarray
    observed: np.ndarray
    rows: np.ndarray

    @staticmethod
    def of(chances: np.ndarray, y: np.ndarray) -> "Reliability":
        bins = np.quantile(chances, np.linspace(0, 1, BINS + 1))[1:-1].searchsorted(chances)
        _, bins, rows = np.unique(bins, return_inverse=True, return_counts=True)
        return Reliability(np.bincount(bins, chances) / rows, np.bincount(bins, y) / rows, rows)

    @property
    def mean_chance(self) -> float:
        return float(np.average(self.predicted, weights=self.rows))

    @property
    def click_rate(self) -> float:
        return float(np.average(self.observed, weights=self.rows))

    @property
    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """Where each bin's true rate lies, 19 times in 20. Wilson's holds for few clicks too."""
        p, z2 = self.observed, 1.96**2 / self.rows
        centre, half = p + z2 / 2, np.sqrt(z2 * p * (1 - p) + z2**2 / 4)
        return (centre - half) / (1 + z2), (centre + half) / (1 + z2)


def reliability(run: Run, dataset: Dataset, report: Report = quiet) -> Reliability:
    return Reliability.of(sigmoid(logits_on_test(run, dataset)), dataset.test.y)
