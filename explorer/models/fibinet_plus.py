"""FiBiNet++ (Zhang et al., arXiv 2209.05016): FiBiNet with far fewer inputs to its head."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from explorer.models.base import NO_EDITS, Edits, Model, overwrite
from explorer.models.bilinear import Bilinear
from explorer.models.layers import DeepHead, Dense, Draw, Embedding, HeadTrace
from explorer.models.senet import bottleneck
from explorer.settings import ModelSettings

GROUPS = 2  # g: SENet+ squeezes each embedding in this many pieces, or in one if d = 1
COMPRESSED = 50  # the q pair scores become this many numbers
EPSILON = 1e-5


class BatchNorm(nn.Module):
    """Standardise each of the d entries over fields and rows, then scale and shift it."""

    def __init__(self, dim: int, std: float, draw: Draw) -> None:
        super().__init__()
        self.scale, self.shift = draw.constant(dim, value=1.0), draw.constant(dim, value=0.0)
        # Averages kept while training. A prediction uses these, so no other row affects it.
        self.mean = nn.Buffer(torch.zeros(self.scale.shape))
        self.variance = nn.Buffer(torch.full(self.scale.shape, std**2))

    def forward(self, e: Tensor) -> Tensor:  # [seed, field, dim, batch]
        channels = e.transpose(0, 1).flatten(1, 2)  # each entry of each seed on its own
        state = (t.view(-1) for t in (self.mean, self.variance, self.scale, self.shift))
        mean, variance, scale, shift = state
        v = nn.functional.batch_norm(
            channels, mean, variance, scale, shift, self.training, eps=EPSILON
        )
        return v.unflatten(1, self.scale.shape).transpose(0, 1).contiguous()


class SenetPlusTrace(NamedTuple):
    squeezed: Tensor  # Z, [seed, field · 2g, batch]
    weights: Tensor  # A, [seed, field, dim, batch]
    fused: Tensor  # [seed, field, dim, batch]


class SenetPlus(nn.Module):
    def __init__(self, fields: int, dim: int, ratio: int, draw: Draw) -> None:
        super().__init__()
        self.groups = min(GROUPS, dim)
        hidden = 2 * self.groups * bottleneck(fields, ratio)
        self.reduce = Dense(2 * self.groups * fields, hidden, draw, bias=False)  # W₂
        self.expand = Dense(hidden, fields * dim, draw, bias=False)  # W₃
        self.scale, self.shift = (draw.constant(1, dim, 1, value=v) for v in (1.0, 0.0))

    def trace(self, v: Tensor) -> SenetPlusTrace:  # v: [seed, field, dim, batch]
        # Squeeze: the maximum and the mean of each group of each embedding
        groups = v.tensor_split(self.groups, dim=2)
        squeezed = torch.stack([z for g in groups for z in (g.amax(2), g.mean(2))], 2).flatten(1, 2)
        # Excite: A = W₃ ReLU(W₂ Z), a weight for every entry of every embedding
        weights = self.expand(self.reduce(squeezed).relu()).view_as(v)
        # Reweight and fuse: LayerNorm(v_i + A_i ⊙ v_i)
        summed = v + weights * v
        centred = summed - summed.mean(2, keepdim=True)
        normal = centred * (centred.square().mean(2, keepdim=True) + EPSILON).rsqrt()
        return SenetPlusTrace(squeezed, weights, self.scale * normal + self.shift)


class FibinetPlusTrace(NamedTuple):
    embeddings: Tensor  # e, [seed, field, dim, batch]
    normalised: Tensor  # v, [seed, field, dim, batch]
    scores: Tensor  # P, [seed, pair, batch]
    compressed: Tensor  # [seed, 50, batch]
    senet_plus: SenetPlusTrace
    head: HeadTrace
    logit: Tensor  # [seed, batch]


class FiBiNetPlus(Model):
    title = "FiBiNet++"
    reads = ("dim", "ratio", "sharing", "hidden", "dropout")
    rate = 0.025
    activations = "4·q·d + 2·products·d + 2·q + 16·F·d + 150"

    def __init__(self, sizes: Sequence[int], settings: ModelSettings, draw: Draw) -> None:
        super().__init__(sizes, settings, draw)
        fields, dim, std = len(sizes), settings.dim, 0.1
        self.embedding = Embedding(sizes, dim, draw, std)
        self.norm = BatchNorm(dim, std, draw)
        self.bilinear = Bilinear(fields, dim, settings.sharing, draw)
        self.compress = Dense(len(self.bilinear.i), COMPRESSED, draw)  # W₁
        self.senet_plus = SenetPlus(fields, dim, settings.ratio, draw)
        self.head = DeepHead(COMPRESSED + fields * dim, settings.hidden, settings.dropout, draw)

    def trace(self, x: Tensor, edits: Edits = NO_EDITS) -> FibinetPlusTrace:
        e = self.embedding(x)
        v = self.norm(e)
        # Bi-linear+: p_ij = v_i W v_jᵀ, one number for each pair, and then H = W₁ P + b
        scores = overwrite(self.bilinear.trace(v).pairs.sum(dim=2), 1, edits.pairs)
        compressed = self.compress(scores)
        # SENet+ feeds the head directly: it has no bilinear layer, and there is no linear term.
        senet = self.senet_plus.trace(v)
        head = self.head.trace(torch.cat([compressed, senet.fused.flatten(1, 2)], dim=1))
        return FibinetPlusTrace(e, v, scores, compressed, senet, head, head.logit)

    @staticmethod
    def formulas(settings: ModelSettings) -> dict[str, str]:
        z = 2 * min(GROUPS, settings.dim)  # what one field is squeezed to
        return {
            "embedding": "V·d + 2·d",
            "senet": f"{z * z}·F·k + {z}·k·F·d + 2·d",
            "bilinear": f"{Bilinear.formula(settings.sharing)} + {COMPRESSED}·q + {COMPRESSED}",
            "head": f"{COMPRESSED}·h₁ + {DeepHead.formula('F·d', settings.hidden)}",
        }
