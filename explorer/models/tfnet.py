"""TFNet (Wu et al., SIGIR 2020, arXiv 2006.15939)."""

from collections.abc import Sequence
from typing import NamedTuple

from torch import Tensor

from explorer.models.base import NO_EDITS, Edits, Model, make_head
from explorer.models.layers import DeepHead, Draw, Embedding, HeadTrace, LinearTerm
from explorer.models.tensor_layer import TensorLayer, TensorTrace
from explorer.settings import ModelSettings

L1 = 1e-3


class TfnetTrace(NamedTuple):
    embeddings: Tensor  # e, [seed, field, dim, batch]
    tensor: TensorTrace
    head: HeadTrace  # the branch on s_h
    deep: HeadTrace | None  # the branch on the embeddings
    linear: Tensor  # the branch on the raw features, [seed, batch]
    logit: Tensor  # [seed, batch]


class TFNet(Model):
    title = "TFNet"
    reads = ("dim", "slices", "head", "hidden", "dropout")
    rate, shallow_rate = 0.025, 0.06
    activations = "16·q·m + 6·F·m·d + 4·F·d"

    def __init__(self, sizes: Sequence[int], settings: ModelSettings, draw: Draw) -> None:
        super().__init__(sizes, settings, draw)
        fields, dim = len(sizes), settings.dim
        self.embedding = Embedding(sizes, dim, draw, std=0.3)
        self.tensor = TensorLayer(fields, dim, settings.slices, draw)
        self.head = make_head(settings.slices, settings, draw)
        self.deep = make_head(fields * dim, settings, draw) if settings.head == "deep" else None
        self.linear = LinearTerm(sizes, draw)

    def trace(self, x: Tensor, edits: Edits = NO_EDITS) -> TfnetTrace:
        e = self.embedding(x)
        tensor = self.tensor.trace(e, edits)
        # Three branches meet: y = dense(s_h) + MLP([e_1, …, e_F]) + (b + Σ w_i)
        head = self.head.trace(tensor.pooled)
        deep = None if self.deep is None else self.deep.trace(e.flatten(1, 2))
        linear = self.linear(x)
        logit = head.logit + linear if deep is None else head.logit + deep.logit + linear
        return TfnetTrace(e, tensor, head, deep, linear, logit)

    def penalty(self, progress: float) -> Tensor:
        # L1 on g_c. At full strength from the start, it closes pairs before they show their worth.
        return L1 * min(1.0, 2 * progress) * self.tensor.control.sum()

    def constrain(self) -> None:
        # g_c ≥ 0. A clamped gate can open again; one behind a ReLU could not.
        self.tensor.control.data.clamp_(min=0)

    @staticmethod
    def formulas(settings: ModelSettings) -> dict[str, str]:
        parts = {"embedding": "V·d", "linear": "V + 1", "tensor": TensorLayer.formula}
        if settings.head == "deep":
            parts["head"] = " + ".join(DeepHead.formula(n, settings.hidden) for n in ("m", "F·d"))
        return parts
