"""FiBiNet (Huang, Zhang and Zhang, RecSys 2019, arXiv 1905.09433)."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from explorer.models.base import NO_EDITS, Edits, Model, make_head, overwrite
from explorer.models.bilinear import Bilinear, BilinearTrace
from explorer.models.layers import DeepHead, Draw, Embedding, HeadTrace, LinearTerm
from explorer.models.senet import Senet, SenetTrace
from explorer.settings import ModelSettings


class FibinetTrace(NamedTuple):
    embeddings: Tensor  # e, [seed, field, dim, batch]
    senet: SenetTrace | None
    plain: BilinearTrace  # P
    gated: Tensor | None  # Q, [seed, pair, dim, batch]
    head: HeadTrace
    linear: Tensor | None  # [seed, batch]
    logit: Tensor  # [seed, batch]


class FiBiNet(Model):
    title = "FiBiNet"
    reads = (
        *("dim", "ratio", "sharing", "head", "hidden", "dropout"),
        *("gate", "senet_bias", "senet_start", "shared_w", "linear", "senet", "bilinear"),
    )
    rate, shallow_rate = 0.025, 0.06
    activations = "3·sets·q·d + 2·sets·products·d + 2·q·d + 3·q + 4·F·d"

    def __init__(self, sizes: Sequence[int], settings: ModelSettings, draw: Draw) -> None:
        super().__init__(sizes, settings, draw)
        fields, dim = len(sizes), settings.dim

        def bilinear() -> Bilinear:
            return Bilinear(fields, dim, settings.sharing, draw, learn=settings.bilinear)

        self.embedding = Embedding(sizes, dim, draw)
        self.senet = Senet(fields, settings, draw) if settings.senet else None
        self.bilinear = bilinear()
        self.gated_bilinear = bilinear() if settings.senet and not settings.shared_w else None
        paths = 2 if settings.senet else 1
        self.head = make_head(paths * len(self.bilinear.i) * dim, settings, draw)
        self.linear = LinearTerm(sizes, draw) if settings.linear else None

    def trace(self, x: Tensor, edits: Edits = NO_EDITS) -> FibinetTrace:
        e = self.embedding(x)
        # P: p_ij = (e_i W) ⊙ e_j
        plain = self.bilinear.trace(e)
        crossed = [plain.pairs]
        senet = gated = None
        if self.senet is not None:
            # v_i = a_i e_i
            senet = self.senet.trace(e, edits)
            # Q: q_ij = (v_i W) ⊙ v_j
            gated = self.gated_pairs(senet, plain)
            crossed.append(gated)
        # [P, Q] goes into an MLP (deep) or is summed (shallow)
        head = self.head.trace(*(overwrite(path, 1, edits.pairs).flatten(1, 2) for path in crossed))
        linear = None if self.linear is None else self.linear(x)
        logit = head.logit if linear is None else head.logit + linear
        return FibinetTrace(e, senet, plain, gated, head, linear, logit)

    def gated_pairs(self, senet: SenetTrace, plain: BilinearTrace) -> Tensor:
        if self.gated_bilinear is not None:
            return self.gated_bilinear.trace(senet.reweighted).pairs
        # When one W serves both paths, q_ij = a_i a_j p_ij exactly.
        a, i, j = senet.gates, self.bilinear.i, self.bilinear.j
        return (a.index_select(1, i) * a.index_select(1, j)).unsqueeze(2) * plain.pairs

    @staticmethod
    def formulas(settings: ModelSettings) -> dict[str, str]:
        parts = {"embedding": "V·d"}
        if settings.linear:
            parts["linear"] = "V + 1"
        if settings.senet:
            parts["senet"] = Senet.formula(settings)
        if settings.bilinear:
            sets = "2·" if settings.senet and not settings.shared_w else ""
            parts["bilinear"] = sets + Bilinear.formula(settings.sharing)
        if settings.head == "deep":
            parts["head"] = DeepHead.formula("2·q·d" if settings.senet else "q·d", settings.hidden)
        return parts
