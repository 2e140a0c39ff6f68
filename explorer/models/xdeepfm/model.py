"""xDeepFM (Lian et al., KDD 2018, arXiv 1803.05170): each CIN layer adds one more factor."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model
from explorer.layers.batch_last import ColumnDense, batch_first, batch_last
from explorer.layers.plain import DeepHead, Embedding, HeadTrace, LinearTerm
from explorer.layers.randomness import Rng

MAPS = 8  # H, in each layer


class CinLayer(nn.Module):
    """One layer of the compressed interaction network."""

    def __init__(self, inputs: int, fields: int, rng: Rng) -> None:
        super().__init__()
        self.filters = nn.Parameter(rng.normal(MAPS, inputs, fields, std=(inputs * fields) ** -0.5))

    def forward(self, x: Tensor, e: Tensor) -> Tensor:  # [input or field, dim, batch]
        # Map h = Σ_ij W^h_ij (X_i ⊙ e_j), over the last layer's vectors i and the fields j
        #       = Σ_i X_i ⊙ (Σ_j W^h_ij e_j), which need not hold every X_i ⊙ e_j
        mixed = torch.tensordot(self.filters, e, dims=1)  # [map, input, dim, batch]
        return (x * mixed).sum(dim=1)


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
        self.output = ColumnDense(layers * MAPS, 1, rng, bias=False)
        self.deep = DeepHead(fields * dim, hidden, dropout, rng) if head == "deep" else None

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> XDeepFmTrace:
        e = self.embedding(ids)
        # X⁰ = e
        x = x_0 = batch_last(e)
        maps = []
        for layer in self.layers:
            x = layer(x, x_0)
            maps.append(x)
        # p⁺ holds every map of every layer, summed over d
        pooled = torch.cat(maps).sum(dim=1)
        # y = b + Σ w_i + wᵀ p⁺ + MLP([e_1, …, e_F])
        cin, linear = self.output(pooled).squeeze(0), self.linear(ids)
        deep = None if self.deep is None else self.deep.trace(e.flatten(1))
        logit = linear + cin + (deep.logit if deep else 0)
        return XDeepFmTrace(e, tuple(map(batch_first, maps)), pooled.T, cin, linear, deep, logit)
