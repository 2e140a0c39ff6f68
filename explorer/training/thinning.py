"""Training on every click and only a share w of the other rows, as large ad systems do.

Such a model's odds are 1 / w times too high. The correction adds ln w to its logit, by way of its
bias, so that every page and every export gives the corrected chance. A model that has no bias
learns the corrected logit from the start: the loss sees its logit less ln w.
"""

from dataclasses import replace
from math import ceil, log
from typing import NamedTuple

import numpy as np

from explorer.data.dataset import Dataset, Split
from explorer.layers.stacked import Weights
from explorer.layers.versions import Versions
from explorer.models import build
from explorer.settings import ModelSettings, TrainSettings


def _others(dataset: Dataset, share: float) -> tuple[int, int]:
    """How many non-clicks are kept, and how many there are."""
    count = len(dataset.train.y) - int(np.count_nonzero(dataset.train.y))
    return ceil(share * count), count


def rows_kept(dataset: Dataset, share: float) -> int:
    kept, count = _others(dataset, share) if share < 1 else (0, 0)
    return len(dataset.train.y) - count + kept


def correction(dataset: Dataset, share: float) -> float:
    """ln w, with w as near the share as whole rows allow."""
    kept, count = _others(dataset, share)
    return log(kept / count)


def thinned(dataset: Dataset, share: float) -> Dataset:
    """Only its train part changes, and alike for every seed and every model."""
    y, (kept, _) = dataset.train.y, _others(dataset, share)
    others = np.random.default_rng(0).permutation(np.flatnonzero(y == 0))[:kept]
    return replace(dataset, train=dataset.train.take(np.union1d(np.flatnonzero(y), others)))


def logit_bias(dataset: Dataset, model: ModelSettings) -> str | None:
    """The name of a weight that is simply added to the logit."""
    plain, x = build(dataset.sizes, model), dataset.train.x[:, :64]
    weights = {name: tensor.numpy()[None] for name, tensor in plain.state_dict().items()}
    before = Versions(plain, weights).predict(x)
    for name in (name for name, array in weights.items() if array.size == 1):
        after = Versions(plain, weights | {name: weights[name] - 3}).predict(x)
        if np.allclose(after, before - 3, atol=1e-3):
            return name
    return None


class Thinning(NamedTuple):
    """What it asks of one run."""

    dataset: Dataset  # to learn from
    shift: float = 0.0  # corrects the logits of the model as it trains
    bias: str | None = None  # takes that shift in the weights that are kept
    offset: float = 0.0  # is added to the logits in the loss alone

    @staticmethod
    def of(dataset: Dataset, model: ModelSettings, train: TrainSettings) -> "Thinning":
        if train.non_clicks == 1:
            return Thinning(dataset)
        thin, shift = thinned(dataset, train.non_clicks), correction(dataset, train.non_clicks)
        if not train.correct:
            return Thinning(thin, shift)
        bias = logit_bias(dataset, model)
        return Thinning(thin, shift, bias) if bias else Thinning(thin, offset=-shift)

    def trained_on(self, sample: Split) -> Split:
        """A sample of the whole train part, with non-clicks that were kept in place of its own."""
        if not (self.shift or self.offset):
            return sample
        kept, others, x = self.dataset.train, sample.y == 0, sample.x.copy()
        x[:, others] = kept.x[:, np.resize(np.flatnonzero(kept.y == 0), others.sum())]
        return Split(x, sample.y)

    def corrected(self, weights: Weights) -> Weights:
        return weights | ({self.bias: weights[self.bias] + self.shift} if self.bias else {})
