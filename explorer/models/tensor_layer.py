"""TFNet's interaction layer: m slices give each pair m numbers, under two gates.

TFNet has no public implementation, so two details are our reading of it: T₁[k] = g_a[k]·T₂[k],
and a control gate that is kept at or above zero, under an L1 penalty.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from explorer.models.base import NO_EDITS, Edits, overwrite
from explorer.models.layers import Draw, pair_indices


class TensorTrace(NamedTuple):
    adaptive: Tensor  # g_a, [seed, pair, m, batch]
    ungated: Tensor  # e_iᵀ T₂[k] e_j, [seed, pair, m, batch]
    scores: Tensor  # S, [seed, pair, m, batch]
    control: Tensor  # g_c, [seed, pair]
    pooled: Tensor  # s_h, [seed, m, batch]


class OpenPair(NamedTuple):
    outer: Tensor  # e_i e_jᵀ, [seed, d, d, batch]
    operating: Tensor  # T₁, [seed, m, d, d, batch]
    terms: Tensor  # (e_i e_jᵀ) ⊙ T₁[k], [seed, m, d, d, batch]


class TensorLayer(nn.Module):
    def __init__(self, fields: int, dim: int, slices: int, draw: Draw) -> None:
        super().__init__()
        self.i, self.j = pair_indices(fields)
        self.slices = draw.normal(slices, dim, dim, std=dim**-0.5)  # T₂
        self.gate_slices = draw.normal(slices, dim, dim, std=dim**-0.5)  # T₃
        self.control = draw.constant(len(self.i), value=1.0)  # g_c

    def trace(self, e: Tensor, edits: Edits = NO_EDITS) -> TensorTrace:
        # e_iᵀ T₂ e_j and e_iᵀ T₃ e_j, in one pass
        both = self.through(torch.cat([self.slices, self.gate_slices], dim=1), e)
        ungated, gate_logits = both.chunk(2, dim=2)
        # The adaptive gate, new for each pair of each impression: g_a = softmax(e_iᵀ T₃ e_j)
        adaptive = gate_logits.softmax(dim=2)
        # s_ij[k] = e_iᵀ T₁[k] e_j, where T₁[k] = g_a[k]·T₂[k]
        scores = overwrite(adaptive * ungated, 2, edits.slices)
        # The control gate, the same for every impression: s_h = Sᵀ g_c
        control = overwrite(self.control, 1, edits.pairs)
        pooled = (control.unsqueeze(1) @ scores.flatten(2)).view_as(scores[:, 0])
        return TensorTrace(adaptive, ungated, scores, control, pooled)

    def through(self, slices: Tensor, e: Tensor) -> Tensor:
        """e_iᵀ T[k] e_j, for slices [seed, m, d, d] -> [seed, pair, m, batch]"""
        seeds, fields, dim, batch = e.shape
        if dim * dim <= 2 * slices.shape[1]:
            # sum((e_i e_jᵀ) ⊙ T[k]): one outer product serves every slice.
            outer = e.index_select(1, self.i).unsqueeze(3) * e.index_select(1, self.j).unsqueeze(2)
            return slices.flatten(2).unsqueeze(1) @ outer.flatten(2, 3)
        # The same numbers when d² is too many to hold: E T[k] Eᵀ, whose entry (i, j) is the pair's.
        rows = e.permute(0, 3, 1, 2).contiguous()  # E, [seed, batch, field, dim]
        left = rows.flatten(1, 2) @ slices.transpose(1, 2).flatten(2)  # e_iᵀ T[k]
        table = rows @ left.view(seeds, batch, -1, dim).mT  # [seed, batch, j, (i, k)]
        pairs = table.view(seeds, batch, fields**2, -1).index_select(2, self.j * fields + self.i)
        return pairs.permute(0, 2, 3, 1).contiguous()

    def open_pair(self, e: Tensor, trace: TensorTrace, pair: int) -> OpenPair:
        """One pair's scores spelled out: s_ij[k] = sum((e_i e_jᵀ) ⊙ T₁[k])."""
        outer = e[:, self.i[pair], :, None] * e[:, self.j[pair], None, :]
        operating = trace.adaptive[:, pair, :, None, None] * self.slices.unsqueeze(-1)
        return OpenPair(outer, operating, outer.unsqueeze(1) * operating)

    formula = "2·m·d² + q"
