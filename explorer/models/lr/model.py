"""Logistic regression: one weight for each value, and no crossing."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from explorer.layers.base import NO_EDITS, Edits, Model
from explorer.layers.plain import LinearTerm
from explorer.layers.randomness import Rng


class LrTrace(NamedTuple):
    logit: Tensor  # [batch]


class LR(Model):
    def __init__(self, sizes: Sequence[int], rng: Rng) -> None:
        super().__init__()
        self.linear = LinearTerm(sizes, rng)

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> LrTrace:
        # y = b + Σ w_i
        return LrTrace(self.linear(ids))
