"""AutoInt (Song et al., CIKM 2019, arXiv 1810.11921): each field attends to all the fields."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model
from explorer.layers.batch_last import (
    ColumnDense,
    batch_first,
    batch_last,
    matmul,
    softmax,
    transposed,
)
from explorer.layers.plain import Embedding
from explorer.layers.randomness import Rng

HEADS, HEAD_SIZE = 2, 4  # H and d′
JOINED = HEADS * HEAD_SIZE  # each field's size after a layer, whatever d is


class InteractingTrace(NamedTuple):
    attention: Tensor  # α, [batch, head, field, field]. Each row adds up to 1.
    x: Tensor  # [batch, field, 8]


class Interacting(nn.Module):
    def __init__(self, size: int, rng: Rng) -> None:
        super().__init__()
        self.query, self.key, self.value, self.residual = (
            ColumnDense(size, JOINED, rng, bias=False) for _ in range(4)
        )

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor]:  # x: [size, field, batch]
        # Q, K and V for each head, with a column for each field, [head, 4, field, batch]
        q, k, v = (
            w(x).unflatten(0, (HEADS, HEAD_SIZE)) for w in (self.query, self.key, self.value)
        )
        # α = softmax(Qᵀ K). The paper does not divide by √d′, as a Transformer does.
        attention = softmax(matmul(transposed(q), k), dim=2)
        # ẽ_i = Σ_j α_ij V_j, with the heads joined
        mixed = matmul(v, transposed(attention)).flatten(0, 1)
        # e_i ← ReLU(ẽ_i + W_Res e_i)
        y = (self.residual(x) + mixed).relu()
        return attention, y


class AutoIntTrace(NamedTuple):
    embeddings: Tensor  # e, [batch, field, dim]
    layers: tuple[InteractingTrace, ...]
    logit: Tensor  # [batch]


class AutoInt(Model):
    def __init__(self, sizes: Sequence[int], rng: Rng, *, dim: int, layers: int) -> None:
        super().__init__()
        self.embedding = Embedding(sizes, dim, rng, std=0.3)
        inputs = [dim, *[JOINED] * (layers - 1)]
        self.layers = nn.ModuleList(Interacting(size, rng) for size in inputs)
        self.output = ColumnDense(len(sizes) * JOINED, 1, rng)

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> AutoIntTrace:
        e = self.embedding(ids)
        x, layers = batch_last(e.mT), []
        for layer in self.layers:
            attention, x = layer(x)
            layers.append(InteractingTrace(batch_first(attention), batch_first(x).mT))
        # y = wᵀ[e_1, …, e_F] + b, on the last layer's vectors
        joined = x.transpose(0, 1).flatten(0, 1)
        return AutoIntTrace(e, tuple(layers), self.output(joined).squeeze(0))
