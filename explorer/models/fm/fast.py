"""The twin of model.py that trains several seeds in one pass: see layers/stacked.py."""

from collections.abc import Sequence

from torch import Tensor

from explorer.layers.plain import pair_indices
from explorer.layers.stacked import (
    Draws,
    Embedding,
    LinearTerm,
    Stacked,
)
from explorer.settings import ModelSettings


class FastFM(Stacked):
    def __init__(self, sizes: Sequence[int], settings: ModelSettings, draw: Draws) -> None:
        super().__init__()
        self.embedding = Embedding(sizes, settings.dim, draw)
        self.linear = LinearTerm(sizes, draw)
        self.i, self.j = pair_indices(len(sizes))

    def forward(self, x: Tensor) -> Tensor:
        e = self.embedding(x)
        dots = (e.index_select(1, self.i) * e.index_select(1, self.j)).sum(dim=2)
        return self.linear(x) + dots.sum(dim=1)
