"""The twin of model.py that trains several seeds in one pass: see layers/stacked.py."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from explorer.layers.plain import pair_indices
from explorer.layers.stacked import DeepHead, Dense, Embedding, Rngs, Stacked
from explorer.models.fibinet.model import bottleneck, matrix_owners
from explorer.models.fibinet_plus.model import COMPRESSED, EMBEDDING_STD, GROUPS
from explorer.settings import ModelSettings

EPSILON = 1e-5  # PyTorch's default, in both normalisations


class FastBatchNorm(nn.Module):
    def __init__(self, dim: int, rng: Rngs) -> None:
        super().__init__()
        self.scale, self.shift = rng.constant(dim, value=1.0), rng.constant(dim, value=0.0)
        self.mean = nn.Buffer(torch.zeros(self.scale.shape))
        self.variance = nn.Buffer(torch.full(self.scale.shape, EMBEDDING_STD**2))

    def forward(self, e: Tensor) -> Tensor:  # [seed, field, dim, batch]
        channels = e.transpose(0, 1).flatten(1, 2)  # each entry of each seed on its own
        state = (t.view(-1) for t in (self.mean, self.variance, self.scale, self.shift))
        mean, variance, scale, shift = state
        v = nn.functional.batch_norm(channels, mean, variance, scale, shift, self.training)
        return v.unflatten(1, self.scale.shape).transpose(0, 1).contiguous()


class FastBilinear(nn.Module):
    def __init__(self, fields: int, dim: int, sharing: str, rng: Rngs) -> None:
        super().__init__()
        self.i, self.j = pair_indices(fields)
        owner, count = matrix_owners(sharing, fields)
        # Pairs with the same left field and the same matrix share one product e_i W.
        distinct, self.product = (self.i * count + owner).unique(return_inverse=True)
        self.left, self.matrix = distinct // count, distinct % count
        self.weight = rng.normal(count, dim, dim, std=dim**-0.5)

    def forward(self, e: Tensor) -> Tensor:  # [seed, field, dim, batch] -> [seed, pair, dim, batch]
        products = self.weight.mT.index_select(1, self.matrix) @ e.index_select(1, self.left)
        return products.index_select(1, self.product) * e.index_select(1, self.j)


class FastSenetPlus(nn.Module):
    def __init__(self, fields: int, dim: int, ratio: int, rng: Rngs) -> None:
        super().__init__()
        self.groups = min(GROUPS, dim)
        hidden = 2 * self.groups * bottleneck(fields, ratio)
        self.reduce = Dense(2 * self.groups * fields, hidden, rng, bias=False)
        self.expand = Dense(hidden, fields * dim, rng, bias=False)
        self.scale, self.shift = (rng.constant(1, dim, 1, value=v) for v in (1.0, 0.0))

    def forward(self, v: Tensor) -> Tensor:  # [seed, field, dim, batch]
        groups = v.tensor_split(self.groups, dim=2)
        squeezed = torch.stack([z for g in groups for z in (g.amax(2), g.mean(2))], 2).flatten(1, 2)
        summed = v + self.expand(self.reduce(squeezed).relu()).view_as(v) * v
        centred = summed - summed.mean(2, keepdim=True)
        normal = centred * (centred.square().mean(2, keepdim=True) + EPSILON).rsqrt()
        return self.scale * normal + self.shift


class FastFiBiNetPlus(Stacked):
    def __init__(self, sizes: Sequence[int], settings: ModelSettings, rng: Rngs) -> None:
        super().__init__()
        fields, dim = len(sizes), settings.dim
        self.embedding = Embedding(sizes, dim, rng, EMBEDDING_STD)
        self.norm = FastBatchNorm(dim, rng)
        self.bilinear = FastBilinear(fields, dim, settings.sharing, rng)
        self.compress = Dense(len(self.bilinear.i), COMPRESSED, rng)
        self.senet_plus = FastSenetPlus(fields, dim, settings.ratio, rng)
        self.head = DeepHead(COMPRESSED + fields * dim, settings.hidden, settings.dropout, rng)

    def forward(self, x: Tensor) -> Tensor:
        v = self.norm(self.embedding(x))
        compressed = self.compress(self.bilinear(v).sum(dim=2))
        return self.head(torch.cat([compressed, self.senet_plus(v).flatten(1, 2)], dim=1))
