"""DCN (Wang et al., ADKDD 2017, arXiv 1708.05123): each cross layer adds a multiple of x₀."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model
from explorer.layers.plain import DeepHead, Dense, Embedding, HeadTrace
from explorer.layers.randomness import Rng


class CrossTrace(NamedTuple):
    factor: Tensor  # x_l · w_l, [batch]
    x: Tensor  # x_(l+1), [batch, field · dim]


class VectorCross(nn.Module):
    def __init__(self, size: int, rng: Rng) -> None:
        super().__init__()
        self.w = nn.Parameter(rng.normal(size, std=size**-0.5))
        self.b = nn.Parameter(torch.zeros(size))

    def forward(self, x_0: Tensor, x: Tensor) -> CrossTrace:  # both [batch, field · dim]
        # x_l · w_l is one number for the whole impression
        factor = x @ self.w
        # x_(l+1) = x₀ (x_l · w_l) + b_l + x_l
        return CrossTrace(factor, x_0 * factor[:, None] + self.b + x)


class DcnTrace(NamedTuple):
    embeddings: Tensor  # e, [batch, field, dim]
    layers: tuple[CrossTrace, ...]
    cross: Tensor  # the cross layers' term of the logit, [batch]
    deep: HeadTrace | None  # the MLP's
    logit: Tensor  # [batch]


class DCN(Model):
    def __init__(
        self,
        sizes: Sequence[int],
        rng: Rng,
        *,
        dim: int,
        layers: int,
        head: str,  # "deep", or "shallow" for the cross layers alone
        hidden: Sequence[int],
        dropout: float,
    ) -> None:
        super().__init__()
        size, deep = len(sizes) * dim, head == "deep"
        self.embedding = Embedding(sizes, dim, rng, std=0.3)
        self.layers = nn.ModuleList(VectorCross(size, rng) for _ in range(layers))
        self.deep = DeepHead(size, hidden, dropout, rng) if deep else None
        self.output = Dense(size, 1, rng, bias=not deep)  # the MLP's output has the one bias

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> DcnTrace:
        e = self.embedding(ids)
        # x₀ = [e_1, …, e_F]
        x = x_0 = e.flatten(1)
        layers = []
        for layer in self.layers:
            layers.append(layer(x_0, x))
            x = layers[-1].x
        # y = wᵀ[x_L, h] + b, where h is the MLP's last layer: a term for each of the two
        cross = self.output(x).squeeze(1)
        deep = None if self.deep is None else self.deep.trace(x_0)
        return DcnTrace(e, tuple(layers), cross, deep, cross + deep.logit if deep else cross)
