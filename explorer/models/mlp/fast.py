"""The twin of model.py that trains several seeds in one pass: see layers/stacked.py."""

from collections.abc import Sequence

from torch import Tensor

from explorer.layers.stacked import (
    DeepHead,
    Draws,
    Embedding,
    Stacked,
)
from explorer.settings import ModelSettings


class FastMLP(Stacked):
    def __init__(self, sizes: Sequence[int], settings: ModelSettings, draw: Draws) -> None:
        super().__init__()
        self.embedding = Embedding(sizes, settings.dim, draw)
        self.head = DeepHead(len(sizes) * settings.dim, settings.hidden, settings.dropout, draw)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(self.embedding(x).flatten(1, 2))
