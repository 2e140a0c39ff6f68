"""DCN-V2 (Wang et al., WWW 2021, arXiv 2008.13535): each cross layer multiplies by x₀ once more.

This is the paper's parallel structure: an MLP reads the embeddings beside the cross layers.
"""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model
from explorer.layers.plain import DeepHead, Dense, Embedding, HeadTrace
from explorer.layers.randomness import Rng

EMBEDDING_STD = 0.3


class CrossLayer(nn.Module):
    def __init__(self, size: int, rng: Rng) -> None:
        super().__init__()
        self.dense = Dense(size, size, rng)  # W is F × F blocks of d × d, one for each two fields

    def forward(self, x_0: Tensor, x: Tensor) -> Tensor:  # both [batch, field · dim]
        # x_(l+1) = x₀ ⊙ (W_l x_l + b_l) + x_l
        return x_0 * self.dense(x) + x


class DcnV2Trace(NamedTuple):
    embeddings: Tensor  # e, [batch, field, dim]
    crossed: tuple[Tensor, ...]  # x₁ to x_L, each [batch, field, dim]
    cross: Tensor  # the cross layers' term of the logit, [batch]
    deep: HeadTrace | None  # the MLP's
    logit: Tensor  # [batch]


class DcnV2(Model):
    def __init__(
        self,
        sizes: Sequence[int],
        rng: Rng,
        *,
        dim: int,
        layers: int,
        head: str,  # "deep", or "shallow" for the cross layers alone
        hidden: Sequence[int],
        dropout: float,
    ) -> None:
        super().__init__()
        size, deep = len(sizes) * dim, head == "deep"
        self.embedding = Embedding(sizes, dim, rng, EMBEDDING_STD)
        self.layers = nn.ModuleList(CrossLayer(size, rng) for _ in range(layers))
        self.deep = DeepHead(size, hidden, dropout, rng) if deep else None
        self.output = Dense(size, 1, rng, bias=not deep)  # the MLP's output has the one bias

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> DcnV2Trace:
        e = self.embedding(ids)
        # x₀ = [e_1, …, e_F]
        x = x_0 = e.flatten(1)
        crossed = []
        for layer in self.layers:
            x = layer(x_0, x)
            crossed.append(x.view_as(e))
        # y = wᵀ[x_L, h] + b, where h is the MLP's last layer: a term for each of the two
        cross = self.output(x).squeeze(1)
        deep = None if self.deep is None else self.deep.trace(x_0)
        return DcnV2Trace(e, tuple(crossed), cross, deep, cross + deep.logit if deep else cross)
