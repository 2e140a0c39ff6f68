"""FiBiNet++ (Zhang et al., arXiv 2209.05016): FiBiNet with far fewer inputs to its head."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model, overwrite
from explorer.layers.plain import DeepHead, Dense, Embedding, HeadTrace
from explorer.layers.randomness import Rng
from explorer.models.fibinet.model import Bilinear, bottleneck

GROUPS = 2  # g: SENet+ squeezes each embedding in this many pieces, or in one if d = 1
COMPRESSED = 50  # the q pair scores become this many numbers
EMBEDDING_STD = 0.1


class BatchNorm(nn.Module):
    """Standardise each of the d entries over fields and rows, then scale and shift it."""

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.scale, self.shift = nn.Parameter(torch.ones(dim)), nn.Parameter(torch.zeros(dim))
        # Averages kept while training. A prediction uses these, so no other row affects it.
        self.mean = nn.Buffer(torch.zeros(dim))
        self.variance = nn.Buffer(torch.full([dim], EMBEDDING_STD**2))

    def forward(self, e: Tensor) -> Tensor:  # [batch, field, dim]
        return nn.functional.batch_norm(
            e.flatten(0, 1), self.mean, self.variance, self.scale, self.shift, self.training
        ).view_as(e)


class SenetPlusTrace(NamedTuple):
    squeezed: Tensor  # Z, [batch, field · 2g]
    weights: Tensor  # A, [batch, field, dim]
    fused: Tensor  # [batch, field, dim]


class SenetPlus(nn.Module):
    def __init__(self, fields: int, dim: int, ratio: int, rng: Rng) -> None:
        super().__init__()
        self.groups = min(GROUPS, dim)
        hidden = 2 * self.groups * bottleneck(fields, ratio)
        self.reduce = Dense(2 * self.groups * fields, hidden, rng, bias=False)  # W₂
        self.expand = Dense(hidden, fields * dim, rng, bias=False)  # W₃
        self.scale, self.shift = nn.Parameter(torch.ones(dim)), nn.Parameter(torch.zeros(dim))

    def trace(self, v: Tensor) -> SenetPlusTrace:  # v: [batch, field, dim]
        # Squeeze: the maximum and the mean of each group of each embedding
        groups = v.tensor_split(self.groups, dim=2)
        z = torch.stack([one for g in groups for one in (g.amax(2), g.mean(2))], 2).flatten(1)
        # Excite: A = W₃ ReLU(W₂ Z), a weight for every entry of every embedding
        a = self.expand(self.reduce(z).relu()).view_as(v)
        # Reweight and fuse: LayerNorm(v_i + A_i ⊙ v_i)
        fused = nn.functional.layer_norm(v + a * v, self.scale.shape, self.scale, self.shift)
        return SenetPlusTrace(z, a, fused)


class FibinetPlusTrace(NamedTuple):
    embeddings: Tensor  # e, [batch, field, dim]
    normalised: Tensor  # v, [batch, field, dim]
    scores: Tensor  # P, [batch, pair]
    compressed: Tensor  # [batch, 50]
    senet_plus: SenetPlusTrace
    head: HeadTrace
    logit: Tensor  # [batch]


class FiBiNetPlus(Model):
    def __init__(
        self,
        sizes: Sequence[int],
        rng: Rng,
        *,
        dim: int,
        ratio: int,
        sharing: str,
        hidden: Sequence[int],
        dropout: float,
    ) -> None:
        super().__init__()
        fields = len(sizes)
        self.embedding = Embedding(sizes, dim, rng, EMBEDDING_STD)
        self.norm = BatchNorm(dim)
        self.bilinear = Bilinear(fields, dim, sharing, rng)
        self.compress = Dense(len(self.bilinear.i), COMPRESSED, rng)  # W₁
        self.senet_plus = SenetPlus(fields, dim, ratio, rng)
        self.head = DeepHead(COMPRESSED + fields * dim, hidden, dropout, rng)

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> FibinetPlusTrace:
        e = self.embedding(ids)
        v = self.norm(e)
        # Bi-linear+: p_ij = v_i W v_jᵀ, one number for each pair, and then H = W₁ P + b
        scores = overwrite(self.bilinear.trace(v).pairs.sum(dim=2), 1, edits.pairs)
        compressed = self.compress(scores)
        # SENet+ feeds the head directly: it has no bilinear layer, and there is no linear term.
        senet = self.senet_plus.trace(v)
        head = self.head.trace(torch.cat([compressed, senet.fused.flatten(1)], dim=1))
        return FibinetPlusTrace(e, v, scores, compressed, senet, head, head.logit)
