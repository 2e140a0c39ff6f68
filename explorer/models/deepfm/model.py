"""DeepFM (Guo et al., IJCAI 2017, arXiv 1703.04247): FM and an MLP, on the same embeddings."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from explorer.layers.base import NO_EDITS, Edits, Model
from explorer.layers.plain import DeepHead, HeadTrace
from explorer.layers.randomness import Rng
from explorer.models.fm.model import FM, FmTrace


class DeepFmTrace(NamedTuple):
    fm: FmTrace
    deep: HeadTrace
    logit: Tensor  # [batch]


class DeepFM(Model):
    def __init__(
        self, sizes: Sequence[int], rng: Rng, *, dim: int, hidden: Sequence[int], dropout: float
    ) -> None:
        super().__init__()
        self.fm = FM(sizes, rng, dim=dim)
        self.deep = DeepHead(len(sizes) * dim, hidden, dropout, rng)

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> DeepFmTrace:
        # y_FM = b + Σ w_i + Σ ⟨e_i, e_j⟩
        fm = self.fm.trace(ids, edits)
        # y_DNN = MLP([e_1, …, e_F]), on FM's own embeddings
        deep = self.deep.trace(fm.embeddings.flatten(1))
        # y = y_FM + y_DNN
        return DeepFmTrace(fm, deep, fm.logit + deep.logit)
