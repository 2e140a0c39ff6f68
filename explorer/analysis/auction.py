"""A market's auctions. Each offers one visitor five ads, and shows the one that is worth the most.

An ad's worth is its bid times its chance of a click. A model ranks by its own chances, and earns by
the true ones. Worths are in dollars for 1,000 views.
"""

from dataclasses import dataclass
from functools import cached_property
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from explorer.analysis.cache import analysed
from explorer.analysis.scoring import Report, first_seed_of, quiet, scorer
from explorer.data import market
from explorer.data.dataset import Dataset
from explorer.data.truth import sigmoid
from explorer.training.run import Run

AUCTIONS, OFFERED = 5_000, 5
VIEWS = 1_000


def worth(bids: np.ndarray, chances: np.ndarray) -> np.ndarray:
    return VIEWS * bids * chances


def points_for(gain: float, auc_gap: float, share_gap: float) -> float:
    """The percentage points of earnings for this gain in AUC, at the rate of two models' gaps."""
    return 100 * gain * share_gap / auc_gap


class Reserved(NamedTuple):
    """What a reserve price does. Each is a share, from 0 to 1."""

    shown: float  # of the auctions, whose winner passes it
    wrongly: float  # of the auctions, whose winner passes it and is truly worth less
    earned: float  # above it, of the most that could be. Below 0, the reserve alone earns more.


@dataclass(frozen=True, eq=False)
class Auctions:
    x: np.ndarray  # [field, auction, ad] ids
    bids: np.ndarray  # [auction, ad]
    true_chances: np.ndarray  # [auction, ad]

    @cached_property
    def true_worth(self) -> np.ndarray:
        return worth(self.bids, self.true_chances)

    def _earned(self, ranked_by: np.ndarray) -> np.ndarray:
        return self.true_worth[np.arange(len(ranked_by)), ranked_by.argmax(axis=1)]

    def share(self, chances: np.ndarray | float) -> float:
        """What ranking by these chances earns, of what ranking by the true ones would."""
        best = self.true_worth.max(axis=1)
        return float(self._earned(self.bids * chances).sum() / best.sum())

    @cached_property
    def reserve(self) -> float:
        """What the space earns without an auction. About half of the auctions can beat it."""
        return float(f"{np.median(self.true_worth.max(axis=1)):.2g}")

    def with_reserve(self, chances: np.ndarray) -> Reserved:
        predicted = worth(self.bids, chances)
        shown, gain = predicted.max(axis=1) > self.reserve, self._earned(predicted) - self.reserve
        most = np.maximum(self.true_worth.max(axis=1) - self.reserve, 0).sum()
        return Reserved(shown.mean(), (shown & (gain < 0)).mean(), gain[shown].sum() / most)


@cached(WeakKeyDictionary(), key=lambda dataset: dataset, lock=Lock())
def auctions(dataset: Dataset) -> Auctions:
    """The visitors are those of the first test rows, and the ads are drawn at random."""
    assert dataset.truth and dataset.bids is not None
    count = min(AUCTIONS, len(dataset.test.y))
    every_ad = np.tile(np.arange(len(dataset.bids), dtype=dataset.test.x.dtype), (count, 1))
    ads = np.random.default_rng(0).permuted(every_ad, axis=1)[:, :OFFERED]
    x = np.repeat(dataset.test.x[:, :count, None], OFFERED, axis=2)
    x[market.AD], x[market.TOPIC] = ads, market.topic_of(ads)
    chances = dataset.truth.probability(x.reshape(len(x), -1)).reshape(ads.shape)
    return Auctions(x, dataset.bids[ads], chances)


def offered_logits(run: Run, dataset: Dataset, report: Report = quiet) -> np.ndarray:
    """[seed, auction, ad]"""
    x = auctions(dataset).x
    return scorer(run)(x.reshape(len(x), -1)).astype(np.float32).reshape(-1, *x.shape[1:])


def offered_chances(run: Run, dataset: Dataset) -> np.ndarray:
    """[auction, ad] Of the first seed."""
    return sigmoid(analysed(offered_logits, first_seed_of(run), dataset)[0])


def revenue_shares(run: Run, dataset: Dataset) -> list[float]:
    """For each seed."""
    return [auctions(dataset).share(sigmoid(one)) for one in offered_logits(run, dataset)]
