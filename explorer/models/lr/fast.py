"""The twin of model.py that trains several seeds in one pass: see layers/stacked.py."""

from collections.abc import Sequence

from torch import Tensor

from explorer.layers.stacked import (
    Draws,
    LinearTerm,
    Stacked,
)
from explorer.settings import ModelSettings


class FastLR(Stacked):
    def __init__(self, sizes: Sequence[int], settings: ModelSettings, draw: Draws) -> None:
        super().__init__()
        self.linear = LinearTerm(sizes, draw)

    def forward(self, x: Tensor) -> Tensor:
        return self.linear(x)
