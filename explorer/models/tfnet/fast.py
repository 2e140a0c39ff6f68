"""The twin of model.py that trains several seeds in one pass: see layers/stacked.py."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from explorer.layers.plain import pair_indices
from explorer.layers.stacked import (
    DeepHead,
    Draws,
    Embedding,
    LinearTerm,
    ShallowHead,
    Stacked,
)
from explorer.models.tfnet.model import EMBEDDING_STD, l1_strength
from explorer.settings import ModelSettings


class FastTensorLayer(nn.Module):
    def __init__(self, fields: int, dim: int, slices: int, draw: Draws) -> None:
        super().__init__()
        self.i, self.j = pair_indices(fields)
        self.slices = draw.normal(slices, dim, dim, std=dim**-0.5)
        self.gate_slices = draw.normal(slices, dim, dim, std=dim**-0.5)
        self.control = draw.constant(len(self.i), value=1.0)

    def forward(self, e: Tensor) -> Tensor:  # s_h, [seed, m, batch]
        both = self.through(torch.cat([self.slices, self.gate_slices], dim=1), e)
        ungated, gate_logits = both.chunk(2, dim=2)
        scores = gate_logits.softmax(dim=2) * ungated
        return (self.control.unsqueeze(1) @ scores.flatten(2)).view_as(scores[:, 0])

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


class FastTFNet(Stacked):
    def __init__(self, sizes: Sequence[int], settings: ModelSettings, draw: Draws) -> None:
        super().__init__()
        fields, dim = len(sizes), settings.dim
        deep, mlp = settings.head == "deep", (settings.hidden, settings.dropout, draw)
        self.embedding = Embedding(sizes, dim, draw, EMBEDDING_STD)
        self.tensor = FastTensorLayer(fields, dim, settings.slices, draw)
        self.head = DeepHead(settings.slices, *mlp) if deep else ShallowHead()
        self.deep = DeepHead(fields * dim, *mlp) if deep else None
        self.linear = LinearTerm(sizes, draw)

    def forward(self, x: Tensor) -> Tensor:
        e = self.embedding(x)
        logit = self.head(self.tensor(e))
        if self.deep is not None:
            logit = logit + self.deep(e.flatten(1, 2))
        return logit + self.linear(x)

    def penalty(self, progress: float) -> Tensor:
        return l1_strength(progress) * self.tensor.control.sum()

    def constrain(self) -> None:
        self.tensor.control.data.clamp_(min=0)
