"""The factorisation machine (Rendle, ICDM 2010): a dot product for each pair of fields."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from explorer.layers.base import NO_EDITS, Edits, Model, overwrite
from explorer.layers.batch_last import pair_dots
from explorer.layers.plain import Embedding, LinearTerm, pair_indices
from explorer.layers.randomness import Rng


class FmTrace(NamedTuple):
    embeddings: Tensor  # e, [batch, field, dim]
    dots: Tensor  # [batch, pair]
    linear: Tensor  # [batch]
    logit: Tensor  # [batch]


class FM(Model):
    def __init__(self, sizes: Sequence[int], rng: Rng, *, dim: int) -> None:
        super().__init__()
        self.embedding = Embedding(sizes, dim, rng)
        self.linear = LinearTerm(sizes, rng)
        self.i, self.j = pair_indices(len(sizes))

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> FmTrace:
        e = self.embedding(ids)
        # ⟨e_i, e_j⟩ is entry (i, j) of E Eᵀ
        dots = pair_dots(e, self.i, self.j)
        dots = overwrite(dots, 1, edits.pairs)
        # y = b + Σ w_i + Σ ⟨e_i, e_j⟩
        linear = self.linear(ids)
        return FmTrace(e, dots, linear, linear + dots.sum(dim=1))
