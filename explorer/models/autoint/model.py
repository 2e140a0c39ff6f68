"""AutoInt (Song et al., CIKM 2019, arXiv 1810.11921): each field attends to all the fields."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model
from explorer.layers.plain import Dense, Embedding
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
            Dense(size, JOINED, rng, bias=False) for _ in range(4)
        )

    def forward(self, x: Tensor) -> InteractingTrace:  # x: [batch, field, size]
        # Q, K and V for each head, [batch, head, field, 4]
        q, k, v = (
            w(x).unflatten(2, (HEADS, HEAD_SIZE)).transpose(1, 2)
            for w in (self.query, self.key, self.value)
        )
        # α = softmax(Q Kᵀ). The paper does not divide by √d′, as a Transformer does.
        attention = (q @ k.mT).softmax(dim=3)
        # ẽ_i = Σ_j α_ij V_j, with the heads joined
        mixed = (attention @ v).transpose(1, 2).flatten(2)
        # e_i ← ReLU(ẽ_i + W_Res e_i)
        return InteractingTrace(attention, (mixed + self.residual(x)).relu())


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
        self.output = Dense(len(sizes) * JOINED, 1, rng)

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> AutoIntTrace:
        x = e = self.embedding(ids)
        layers = []
        for layer in self.layers:
            layers.append(layer(x))
            x = layers[-1].x
        # y = wᵀ[e_1, …, e_F] + b, on the last layer's vectors
        return AutoIntTrace(e, tuple(layers), self.output(x.flatten(1)).squeeze(1))
