"""FiBiNet (Huang, Zhang and Zhang, RecSys 2019, arXiv 1905.09433).

SENET gives each field of an impression a gate, and the bilinear layer crosses each pair of fields.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model, overwrite
from explorer.layers.plain import (
    DeepHead,
    Dense,
    Embedding,
    HeadTrace,
    LinearTerm,
    ShallowHead,
    pair_indices,
)
from explorer.layers.randomness import Rng


def bottleneck(fields: int, ratio: int) -> int:
    """k, SENET's number of hidden units. The ratio r shrinks F; it never touches d."""
    return max(1, fields // ratio)


class SenetTrace(NamedTuple):
    squeezed: Tensor  # z, [batch, field]
    hidden: Tensor  # [batch, k]
    gates: Tensor  # a, [batch, field]
    reweighted: Tensor  # v, [batch, field, dim]


class Senet(nn.Module):
    def __init__(
        self, fields: int, ratio: int, gate: str, bias: bool, bias_start: float, rng: Rng
    ) -> None:
        super().__init__()
        k = bottleneck(fields, ratio)
        # A ReLU unit whose input falls below zero for every row never learns again, and the
        # gates then stop following it. Biases that start above zero keep the units alive.
        self.reduce = Dense(fields, k, rng, bias, bias_start)  # W₁
        self.expand = Dense(k, fields, rng, bias)  # W₂
        self.activation = {"sigmoid": torch.sigmoid, "relu": torch.relu}[gate]  # σ₂

    def trace(self, e: Tensor, edits: Edits = NO_EDITS) -> SenetTrace:  # e: [batch, field, dim]
        # Squeeze: z_i = mean(e_i)
        z = e.mean(dim=2)
        # Excite: a = σ₂(W₂ ReLU(W₁ z)). This is no softmax: the gates do not sum to 1.
        hidden = self.reduce(z).relu()
        a = self.activation(self.expand(hidden))
        for field, value in edits.gates:
            a = overwrite(a, 1, [field], value)
        # Reweight: v_i = a_i e_i
        return SenetTrace(z, hidden, a, a[:, :, None] * e)


def matrix_owners(sharing: str, fields: int) -> tuple[Tensor, int]:
    """Which matrix each pair uses, and how many there are. The modes differ in nothing else."""
    i, _ = pair_indices(fields)
    return {
        "all": (torch.zeros_like(i), 1),
        "each": (i, fields),  # the last field is never on the left, so its matrix never learns
        "interaction": (torch.arange(len(i)), len(i)),
    }[sharing]


class BilinearTrace(NamedTuple):
    projected: Tensor  # e_i W, [batch, pair, dim]
    pairs: Tensor  # p_ij, [batch, pair, dim]


class Bilinear(nn.Module):
    def __init__(self, fields: int, dim: int, sharing: str, rng: Rng, learn: bool = True) -> None:
        super().__init__()
        self.i, self.j = pair_indices(fields)
        self.owner, count = matrix_owners(sharing, fields)
        # Each matrix is drawn with std 1/√d, so no sharing mode starts at a different scale.
        drawn = rng.normal(count, dim, dim, std=dim**-0.5)
        # A path without W multiplies e_i ⊙ e_j, which is to fix every W at the identity.
        self.weight = nn.Parameter(drawn) if learn else torch.eye(dim).expand_as(drawn)

    def trace(self, e: Tensor) -> BilinearTrace:  # e: [batch, field, dim]
        e_i, e_j = e.index_select(1, self.i), e.index_select(1, self.j)  # [batch, pair, dim]
        w = self.weight[self.owner]  # [pair, dim, dim]: the sharing modes differ only here
        # p_ij = (e_i W) ⊙ e_j
        projected = torch.einsum("bpd,pde->bpe", e_i, w)
        return BilinearTrace(projected, e_j * projected)


class FibinetTrace(NamedTuple):
    embeddings: Tensor  # e, [batch, field, dim]
    senet: SenetTrace | None
    plain: BilinearTrace  # P
    gated: Tensor | None  # Q, [batch, pair, dim]
    head: HeadTrace
    linear: Tensor | None  # [batch]
    logit: Tensor  # [batch]


class FiBiNet(Model):
    def __init__(
        self,
        sizes: Sequence[int],
        rng: Rng,
        *,
        dim: int,
        ratio: int,
        sharing: str,  # "all", "each" or "interaction"
        head: str,  # "deep" or "shallow"
        hidden: Sequence[int],
        dropout: float,
        gate: str,  # "sigmoid" or "relu"
        senet_bias: bool,
        senet_start: float,
        shared_w: bool,  # one set of W serves the plain and the gated path
        linear: bool,
        senet: bool,
        bilinear: bool | str,  # W on both paths (the paper's 11), the "gated" one (01) or none (00)
    ) -> None:
        super().__init__()
        fields, gated_only = len(sizes), bilinear == "gated"
        plain_w, gated_w = bool(bilinear) and not gated_only, bool(bilinear)
        two_layers = senet and (gated_only or not shared_w)
        self.embedding = Embedding(sizes, dim, rng)
        self.senet = Senet(fields, ratio, gate, senet_bias, senet_start, rng) if senet else None
        self.bilinear = Bilinear(fields, dim, sharing, rng, plain_w)
        self.gated_bilinear = Bilinear(fields, dim, sharing, rng, gated_w) if two_layers else None
        inputs = (2 if senet else 1) * len(self.bilinear.i) * dim
        self.head = DeepHead(inputs, hidden, dropout, rng) if head == "deep" else ShallowHead()
        self.linear = LinearTerm(sizes, rng) if linear else None

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> FibinetTrace:
        e = self.embedding(ids)
        # P: p_ij = (e_i W) ⊙ e_j
        plain = self.bilinear.trace(e)
        senet = gated = None
        if self.senet is not None:
            # v_i = a_i e_i
            senet = self.senet.trace(e, edits)
            # Q: q_ij = (v_i W) ⊙ v_j
            gated = (self.gated_bilinear or self.bilinear).trace(senet.reweighted).pairs
        # [P, Q] goes into an MLP (deep) or is summed (shallow)
        paths = [overwrite(p, 1, edits.pairs) for p in (plain.pairs, gated) if p is not None]
        head = self.head.trace(torch.cat(paths, dim=1).flatten(1))
        linear = None if self.linear is None else self.linear(ids)
        logit = head.logit if linear is None else head.logit + linear
        return FibinetTrace(e, senet, plain, gated, head, linear, logit)
