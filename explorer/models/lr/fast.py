"""The twin of model.py that trains several seeds in one pass: see layers/backprop.py."""

from collections.abc import Sequence

from explorer.layers.backprop import Array, Backprop, Layers, Output
from explorer.layers.stacked import LinearTerm, Rngs
from explorer.settings import ModelSettings


class FastLR(Backprop):
    def __init__(self, sizes: Sequence[int], settings: ModelSettings, rng: Rngs) -> None:
        super().__init__()
        self.linear = LinearTerm(sizes, rng)

    def run(self, x: Array, layers: Layers) -> Output:
        return layers.linear_term("linear", self.linear, x)
