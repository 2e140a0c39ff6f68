"""The baselines: logistic regression, the factorisation machine (Rendle, 2010) and a plain MLP."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from explorer.models.base import NO_EDITS, Edits, Model, overwrite
from explorer.models.layers import DeepHead, Draw, Embedding, HeadTrace, LinearTerm, pair_indices
from explorer.settings import ModelSettings


class LrTrace(NamedTuple):
    logit: Tensor  # [seed, batch]


class LR(Model):
    title = "LR"
    reads = ()
    rate = 0.025
    activations = "3·F"

    def __init__(self, sizes: Sequence[int], settings: ModelSettings, draw: Draw) -> None:
        super().__init__(sizes, settings, draw)
        self.linear = LinearTerm(sizes, draw)

    def trace(self, x: Tensor, edits: Edits = NO_EDITS) -> LrTrace:
        # y = b + Σ w_i
        return LrTrace(self.linear(x))

    @staticmethod
    def formulas(settings: ModelSettings) -> dict[str, str]:
        return {"linear": "V + 1"}


class FmTrace(NamedTuple):
    embeddings: Tensor  # [seed, field, dim, batch]
    dots: Tensor  # [seed, pair, batch]
    linear: Tensor  # [seed, batch]
    logit: Tensor  # [seed, batch]


class FM(Model):
    title = "FM"
    reads = ("dim",)
    rate = 0.025
    activations = "4·q·d + q + 3·F·d"

    def __init__(self, sizes: Sequence[int], settings: ModelSettings, draw: Draw) -> None:
        super().__init__(sizes, settings, draw)
        self.embedding = Embedding(sizes, settings.dim, draw)
        self.linear = LinearTerm(sizes, draw)
        self.i, self.j = pair_indices(len(sizes))

    def trace(self, x: Tensor, edits: Edits = NO_EDITS) -> FmTrace:
        e = self.embedding(x)
        # ⟨e_i, e_j⟩
        dots = (e.index_select(1, self.i) * e.index_select(1, self.j)).sum(dim=2)
        dots = overwrite(dots, 1, edits.pairs)
        # y = b + Σ w_i + Σ ⟨e_i, e_j⟩
        linear = self.linear(x)
        return FmTrace(e, dots, linear, linear + dots.sum(dim=1))

    @staticmethod
    def formulas(settings: ModelSettings) -> dict[str, str]:
        return {"embedding": "V·d", "linear": "V + 1"}


class MlpTrace(NamedTuple):
    embeddings: Tensor  # [seed, field, dim, batch]
    head: HeadTrace
    logit: Tensor  # [seed, batch]


class MLP(Model):
    title = "MLP"
    reads = ("dim", "hidden", "dropout")
    rate = 0.025
    activations = "3·F·d"

    def __init__(self, sizes: Sequence[int], settings: ModelSettings, draw: Draw) -> None:
        super().__init__(sizes, settings, draw)
        self.embedding = Embedding(sizes, settings.dim, draw)
        self.head = DeepHead(len(sizes) * settings.dim, settings.hidden, settings.dropout, draw)

    def trace(self, x: Tensor, edits: Edits = NO_EDITS) -> MlpTrace:
        e = self.embedding(x)
        # y = MLP([e_1, …, e_F])
        head = self.head.trace(e.flatten(1, 2))
        return MlpTrace(e, head, head.logit)

    @staticmethod
    def formulas(settings: ModelSettings) -> dict[str, str]:
        return {"embedding": "V·d", "head": DeepHead.formula("F·d", settings.hidden)}
