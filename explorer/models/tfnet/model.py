"""TFNet (Wu et al., SIGIR 2020, arXiv 2006.15939): m slices give each pair m numbers.

We found no public code for it, so two details are our reading: T₁[k] = g_a[k]·T₂[k], and a control
gate that is kept at or above zero, under an L1 penalty.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model, overwrite
from explorer.layers.plain import (
    DeepHead,
    Embedding,
    HeadTrace,
    LinearTerm,
    ShallowHead,
    pair_indices,
)
from explorer.layers.randomness import Rng

EMBEDDING_STD = 0.3


def l1_strength(progress: float) -> float:
    """At full strength from the start, it would close pairs before they showed their worth."""
    return 1e-3 * min(1.0, 2 * progress)


class TensorTrace(NamedTuple):
    affinity: Tensor  # e_iᵀ T₃[k] e_j, [batch, pair, m]
    adaptive: Tensor  # g_a, [batch, pair, m]
    ungated: Tensor  # e_iᵀ T₂[k] e_j, [batch, pair, m]
    scores: Tensor  # S, [batch, pair, m]
    control: Tensor  # g_c, [pair]
    pooled: Tensor  # s_h, [batch, m]


class OpenPair(NamedTuple):
    outer: Tensor  # e_i e_jᵀ, [batch, d, d]
    operating: Tensor  # T₁, [batch, m, d, d]
    terms: Tensor  # (e_i e_jᵀ) ⊙ T₁[k], [batch, m, d, d]
    share: Tensor  # g_c s_ij, this pair's part of s_h, [batch, m]
    others: Tensor  # the rest of s_h


class TensorLayer(nn.Module):
    def __init__(self, fields: int, dim: int, slices: int, rng: Rng) -> None:
        super().__init__()
        self.i, self.j = pair_indices(fields)
        self.slices = nn.Parameter(rng.normal(slices, dim, dim, std=dim**-0.5))  # T₂
        self.gate_slices = nn.Parameter(rng.normal(slices, dim, dim, std=dim**-0.5))  # T₃
        self.control = nn.Parameter(torch.ones(len(self.i)))  # g_c

    def through(self, slices: Tensor, e: Tensor) -> Tensor:
        """e_iᵀ T[k] e_j for each pair and slice, [batch, pair, m]."""
        left = torch.einsum("bid,kde->bike", e, slices)
        return torch.einsum("bike,bje->bijk", left, e)[:, self.i, self.j]

    def trace(self, e: Tensor, edits: Edits = NO_EDITS) -> TensorTrace:  # e: [batch, field, dim]
        # The adaptive gate, new for each pair of each impression: g_a = softmax(e_iᵀ T₃ e_j)
        affinity = self.through(self.gate_slices, e)
        adaptive = affinity.mT.softmax(dim=1).mT  # quicker than dim=2
        # s_ij[k] = e_iᵀ T₁[k] e_j, where T₁[k] = g_a[k]·T₂[k]
        ungated = self.through(self.slices, e)
        scores = overwrite(adaptive * ungated, 2, edits.slices)
        # The control gate, the same for every impression: s_h = Sᵀ g_c
        control = overwrite(self.control, 0, edits.pairs)
        pooled = torch.einsum("bpk,p->bk", scores, control)
        return TensorTrace(affinity, adaptive, ungated, scores, control, pooled)

    def open_pair(self, e: Tensor, pair: int) -> OpenPair:
        """One pair's scores spelled out: s_ij[k] = sum((e_i e_jᵀ) ⊙ T₁[k])."""
        outer = e[:, self.i[pair], :, None] * e[:, self.j[pair], None, :]
        trace = self.trace(e)
        operating = trace.adaptive[:, pair, :, None, None] * self.slices
        share = self.control[pair] * trace.scores[:, pair]
        return OpenPair(outer, operating, outer[:, None] * operating, share, trace.pooled - share)


class TfnetTrace(NamedTuple):
    embeddings: Tensor  # e, [batch, field, dim]
    tensor: TensorTrace
    head: HeadTrace  # the branch on s_h
    deep: HeadTrace | None  # the branch on the embeddings
    linear: Tensor  # the branch on the raw features, [batch]
    logit: Tensor  # [batch]


class TFNet(Model):
    def __init__(
        self,
        sizes: Sequence[int],
        rng: Rng,
        *,
        dim: int,
        slices: int,
        head: str,  # "deep" or "shallow"
        hidden: Sequence[int],
        dropout: float,
    ) -> None:
        super().__init__()
        fields, deep = len(sizes), head == "deep"
        self.embedding = Embedding(sizes, dim, rng, EMBEDDING_STD)
        self.tensor = TensorLayer(fields, dim, slices, rng)
        self.head = DeepHead(slices, hidden, dropout, rng) if deep else ShallowHead()
        self.deep = DeepHead(fields * dim, hidden, dropout, rng) if deep else None
        self.linear = LinearTerm(sizes, rng)

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> TfnetTrace:
        e = self.embedding(ids)
        tensor = self.tensor.trace(e, edits)
        # Three branches meet: y = dense(s_h) + MLP([e_1, …, e_F]) + (b + Σ w_i)
        head = self.head.trace(tensor.pooled)
        deep = None if self.deep is None else self.deep.trace(e.flatten(1))
        linear = self.linear(ids)
        logit = head.logit + linear if deep is None else head.logit + deep.logit + linear
        return TfnetTrace(e, tensor, head, deep, linear, logit)

    def penalty(self, progress: float) -> Tensor:
        # L1 on g_c
        return l1_strength(progress) * self.tensor.control.sum()

    def constrain(self) -> None:
        # g_c ≥ 0. A clamped gate can open again; one behind a ReLU could not.
        self.tensor.control.data.clamp_(min=0)
