"""In the export of a user's own model, what predict.py loads: their file, which lies beside it."""

import runpy
from collections.abc import Sequence
from pathlib import Path

from torch import Tensor, nn

from explorer.layers.randomness import Rng


class FromFile(nn.Module):
    def __init__(self, sizes: Sequence[int], rng: Rng, *, dim: int) -> None:
        super().__init__()
        defined = runpy.run_path(str(Path(__file__).with_name("model.py")), run_name="model")
        self.net = defined["Model"](list(sizes), dim)

    def forward(self, ids: Tensor) -> Tensor:
        return self.net(ids.contiguous()).reshape(-1)


CHOSEN = FromFile
