"""FiBiNet's SENET layer: squeeze, excite, reweight. It gives each field of an impression a gate."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from explorer.models.base import NO_EDITS, Edits, overwrite
from explorer.models.layers import Dense, Draw
from explorer.settings import ModelSettings


def bottleneck(fields: int, ratio: int) -> int:
    """k, the number of hidden units. The ratio r shrinks F; it never touches d."""
    return max(1, fields // ratio)


class SenetTrace(NamedTuple):
    squeezed: Tensor  # z, [seed, field, batch]
    hidden: Tensor  # [seed, k, batch]
    gates: Tensor  # a, [seed, field, batch]
    reweighted: Tensor  # v, [seed, field, dim, batch]


class Senet(nn.Module):
    def __init__(self, fields: int, settings: ModelSettings, draw: Draw) -> None:
        super().__init__()
        k = bottleneck(fields, settings.ratio)
        # A ReLU unit whose input falls below zero for every row never learns again, and the
        # gates then stop following it. Biases that start above zero keep the units alive.
        self.reduce = Dense(fields, k, draw, settings.senet_bias, settings.senet_start)  # W₁
        self.expand = Dense(k, fields, draw, settings.senet_bias)  # W₂
        self.activation = {"sigmoid": torch.sigmoid, "relu": torch.relu}[settings.gate]  # σ₂

    def trace(self, e: Tensor, edits: Edits = NO_EDITS) -> SenetTrace:
        # Squeeze: z_i = mean(e_i)
        squeezed = e.mean(dim=2)
        # Excite: a = σ₂(W₂ ReLU(W₁ z)). This is no softmax: the gates do not sum to 1.
        hidden = self.reduce(squeezed).relu()
        gates = self.activation(self.expand(hidden))
        for field, value in edits.gates:
            gates = overwrite(gates, 1, [field], value)
        # Reweight: v_i = a_i e_i
        return SenetTrace(squeezed, hidden, gates, e * gates.unsqueeze(2))

    @staticmethod
    def formula(settings: ModelSettings) -> str:
        return "2·F·k + k + F" if settings.senet_bias else "2·F·k"
