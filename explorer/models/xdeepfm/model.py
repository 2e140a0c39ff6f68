"""xDeepFM (Lian et al., KDD 2018, arXiv 1803.05170): each CIN layer adds one more factor."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model
from explorer.layers.plain import DeepHead, Dense, Embedding, HeadTrace, LinearTerm
from explorer.layers.randomness import Rng

MAPS = 8  # H, in each layer


class CinLayer(nn.Module):
    """One layer of the compressed interaction network."""

    def __init__(self, inputs: int, fields: int, rng: Rng) -> None:
        super().__init__()
        self.filters = nn.Parameter(rng.normal(MAPS, inputs, fields, std=(inputs * fields) ** -0.5))

    def forward(self, x: Tensor, e: Tensor) -> Tensor:  # [batch, input or field, dim]
        # X_i ⊙ e_j, for every vector i of the last layer and every field j
        products = torch.einsum("bid,bjd->bdij", x, e)
        # Map h = Σ_ij W^h_ij (X_i ⊙ e_j)
        return torch.einsum("bdij,hij->bhd", products, self.filters)


class XDeepFmTrace(NamedTuple):
    embeddings: Tensor  # e, [batch, field, dim]
    maps: tuple[Tensor, ...]  # X¹ to X^L, each [batch, map, dim]
    pooled: Tensor  # p⁺, [batch, layer · map]
    cin: Tensor  # its term of the logit, [batch]
    linear: Tensor  # [batch]
    deep: HeadTrace | None  # the MLP's
    logit: Tensor  # [batch]


class XDeepFM(Model):
    def __init__(
        self,
        sizes: Sequence[int],
        rng: Rng,
        *,
        dim: int,
        layers: int,
        head: str,  # "deep", or "shallow" to leave out the MLP
        hidden: Sequence[int],
        dropout: float,
    ) -> None:
        super().__init__()
        fields = len(sizes)
        self.embedding = Embedding(sizes, dim, rng, std=0.3)
        self.linear = LinearTerm(sizes, rng)
        inputs = [fields, *[MAPS] * (layers - 1)]
        self.layers = nn.ModuleList(CinLayer(count, fields, rng) for count in inputs)
        self.output = Dense(layers * MAPS, 1, rng, bias=False)
        self.deep = DeepHead(fields * dim, hidden, dropout, rng) if head == "deep" else None

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> XDeepFmTrace:
        # X⁰ = e
        x = e = self.embedding(ids)
        maps = []
        for layer in self.layers:
            x = layer(x, e)
            maps.append(x)
        # p⁺ holds every map of every layer, summed over d
        pooled = torch.cat(maps, dim=1).sum(dim=2)
        # y = b + Σ w_i + wᵀ p⁺ + MLP([e_1, …, e_F])
        cin, linear = self.output(pooled).squeeze(1), self.linear(ids)
        deep = None if self.deep is None else self.deep.trace(e.flatten(1))
        logit = linear + cin + (deep.logit if deep else 0)
        return XDeepFmTrace(e, tuple(maps), pooled, cin, linear, deep, logit)
