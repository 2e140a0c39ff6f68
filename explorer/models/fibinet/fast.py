"""The twin of model.py that trains several seeds in one pass: see layers/stacked.py."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from explorer.layers.plain import pair_indices
from explorer.layers.stacked import (
    DeepHead,
    Dense,
    Draws,
    Embedding,
    LinearTerm,
    ShallowHead,
    Stacked,
)
from explorer.models.fibinet.model import bottleneck, matrix_owners
from explorer.settings import ModelSettings


class FastSenet(nn.Module):
    def __init__(self, fields: int, settings: ModelSettings, draw: Draws) -> None:
        super().__init__()
        k = bottleneck(fields, settings.ratio)
        self.reduce = Dense(fields, k, draw, settings.senet_bias, settings.senet_start)
        self.expand = Dense(k, fields, draw, settings.senet_bias)
        self.activation = getattr(torch, settings.gate)

    def forward(self, e: Tensor) -> Tensor:  # the gates, [seed, field, batch]
        return self.activation(self.expand(self.reduce(e.mean(dim=2)).relu()))


class FastBilinear(nn.Module):
    def __init__(
        self, fields: int, dim: int, sharing: str, draw: Draws, learn: bool = True
    ) -> None:
        super().__init__()
        self.i, self.j = pair_indices(fields)
        owner, count = matrix_owners(sharing, fields)
        # Pairs with the same left field and the same matrix share one product e_i W.
        distinct, self.product = (self.i * count + owner).unique(return_inverse=True)
        self.left, self.matrix = distinct // count, distinct % count
        drawn = draw.normal(count, dim, dim, std=dim**-0.5)
        self.weight = drawn if learn else torch.eye(dim).expand_as(drawn)

    def forward(self, e: Tensor) -> Tensor:  # [seed, field, dim, batch] -> [seed, pair, dim, batch]
        products = self.weight.mT.index_select(1, self.matrix) @ e.index_select(1, self.left)
        return products.index_select(1, self.product) * e.index_select(1, self.j)


class FastFiBiNet(Stacked):
    def __init__(self, sizes: Sequence[int], settings: ModelSettings, draw: Draws) -> None:
        super().__init__()
        fields, dim = len(sizes), settings.dim

        def bilinear() -> FastBilinear:
            return FastBilinear(fields, dim, settings.sharing, draw, settings.bilinear)

        self.embedding = Embedding(sizes, dim, draw)
        self.senet = FastSenet(fields, settings, draw) if settings.senet else None
        self.bilinear = bilinear()
        self.gated_bilinear = bilinear() if settings.senet and not settings.shared_w else None
        inputs = (2 if settings.senet else 1) * len(self.bilinear.i) * dim
        deep, mlp = settings.head == "deep", (settings.hidden, settings.dropout, draw)
        self.head = DeepHead(inputs, *mlp) if deep else ShallowHead()
        self.linear = LinearTerm(sizes, draw) if settings.linear else None

    def forward(self, x: Tensor) -> Tensor:
        e = self.embedding(x)
        paths = [self.bilinear(e)]
        if self.senet is not None:
            paths.append(self._gated(e, self.senet(e), paths[0]))
        logit = self.head(*(path.flatten(1, 2) for path in paths))
        return logit if self.linear is None else logit + self.linear(x)

    def _gated(self, e: Tensor, a: Tensor, p: Tensor) -> Tensor:
        if self.gated_bilinear is not None:
            return self.gated_bilinear(e * a.unsqueeze(2))
        # When one W serves both paths, q_ij = a_i a_j p_ij exactly.
        i, j = self.bilinear.i, self.bilinear.j
        return (a.index_select(1, i) * a.index_select(1, j)).unsqueeze(2) * p
