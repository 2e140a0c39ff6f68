"""FwFM (Pan et al., WWW 2018, arXiv 1806.03514): FM, with a weight for each pair of fields."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model, overwrite
from explorer.layers.batch_last import pair_dots
from explorer.layers.plain import Embedding, LinearTerm, pair_indices
from explorer.layers.randomness import Rng


class FwfmTrace(NamedTuple):
    embeddings: Tensor  # e, [batch, field, dim]
    dots: Tensor  # [batch, pair]
    weighted: Tensor  # [batch, pair]
    linear: Tensor  # [batch]
    logit: Tensor  # [batch]


class FwFM(Model):
    def __init__(self, sizes: Sequence[int], rng: Rng, *, dim: int) -> None:
        super().__init__()
        self.embedding = Embedding(sizes, dim, rng)
        self.linear = LinearTerm(sizes, rng)
        self.i, self.j = pair_indices(len(sizes))
        self.r = nn.Parameter(torch.ones(len(self.i)))  # it starts as FM

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> FwfmTrace:
        e = self.embedding(ids)
        # ⟨e_i, e_j⟩ is entry (i, j) of E Eᵀ
        dots = pair_dots(e, self.i, self.j)
        # r_ij ⟨e_i, e_j⟩: r depends on the two fields, and not on their values
        weighted = overwrite(self.r * dots, 1, edits.pairs)
        # y = b + Σ w_i + Σ r_ij ⟨e_i, e_j⟩
        linear = self.linear(ids)
        return FwfmTrace(e, dots, weighted, linear, linear + weighted.sum(dim=1))
