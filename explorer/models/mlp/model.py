"""A plain MLP on the embeddings, which must find any crossing by itself."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from explorer.layers.base import NO_EDITS, Edits, Model
from explorer.layers.plain import DeepHead, Embedding, HeadTrace
from explorer.layers.randomness import Rng


class MlpTrace(NamedTuple):
    embeddings: Tensor  # e, [batch, field, dim]
    head: HeadTrace
    logit: Tensor  # [batch]


class MLP(Model):
    def __init__(
        self, sizes: Sequence[int], rng: Rng, *, dim: int, hidden: Sequence[int], dropout: float
    ) -> None:
        super().__init__()
        self.embedding = Embedding(sizes, dim, rng)
        self.head = DeepHead(len(sizes) * dim, hidden, dropout, rng)

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> MlpTrace:
        e = self.embedding(ids)
        # y = MLP([e_1, …, e_F])
        head = self.head.trace(e.flatten(1))
        return MlpTrace(e, head, head.logit)
