"""AFM (Xiao et al., IJCAI 2017, arXiv 1708.04617): FM, with attention over the pairs."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model
from explorer.layers.batch_last import ColumnDense, batch_first, batch_last
from explorer.layers.plain import Embedding, LinearTerm, pair_indices
from explorer.layers.randomness import Rng

ATTENTION_UNITS = 8  # t


class PairAttention(nn.Module):
    def __init__(self, dim: int, rng: Rng) -> None:
        super().__init__()
        self.hidden = ColumnDense(dim, ATTENTION_UNITS, rng)  # W and b
        self.score = ColumnDense(ATTENTION_UNITS, 1, rng, bias=False)  # h

    def forward(self, products: Tensor) -> Tensor:  # [dim, pair, batch] -> [pair, batch]
        # a′_ij = hᵀ ReLU(W (e_i ⊙ e_j) + b)
        scores = self.score(self.hidden(products).relu()).squeeze(0)
        # a_ij = softmax(a′_ij), over the pairs of one impression
        return scores.softmax(dim=0)


class AfmTrace(NamedTuple):
    embeddings: Tensor  # e, [batch, field, dim]
    products: Tensor  # [batch, pair, dim]
    attention: Tensor  # a, [batch, pair]
    weighted: Tensor  # [batch, pair, dim]
    pooled: Tensor  # [batch, dim]
    crossed: Tensor  # the pairs' term of the logit, [batch]
    linear: Tensor  # [batch]
    logit: Tensor  # [batch]


class AFM(Model):
    def __init__(self, sizes: Sequence[int], rng: Rng, *, dim: int) -> None:
        super().__init__()
        self.embedding = Embedding(sizes, dim, rng, std=0.3)
        self.linear = LinearTerm(sizes, rng)
        self.i, self.j = pair_indices(len(sizes))
        self.attention = PairAttention(dim, rng)
        self.output = ColumnDense(dim, 1, rng, bias=False)  # p

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> AfmTrace:
        e = self.embedding(ids)
        columns = batch_last(e.mT)  # [dim, field, batch]
        # e_i ⊙ e_j
        products = columns.index_select(1, self.i) * columns.index_select(1, self.j)
        a = self.attention(products)
        # Σ a_ij (e_i ⊙ e_j)
        weighted = a * products
        pooled = weighted.sum(dim=1)
        # y = b + Σ w_i + pᵀ Σ a_ij (e_i ⊙ e_j)
        crossed, linear = self.output(pooled).squeeze(0), self.linear(ids)
        pairs = batch_first(products).mT, a.T, batch_first(weighted).mT
        return AfmTrace(e, *pairs, pooled.T, crossed, linear, linear + crossed)
