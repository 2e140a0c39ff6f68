"""A model in the form that training takes: its fast twin if it has one, else the model itself."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from explorer.layers.base import Model
from explorer.layers.stacked import Rngs, Stacked, Weights
from explorer.layers.user_model.model import UserModel
from explorer.layers.versions import ROWS_AT_ONCE
from explorer.models import MODELS, build
from explorer.settings import ModelSettings


class OnePlainSeed(Stacked):
    """One seed of a plain model."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(self, x: Tensor) -> Tensor:
        return self.model(x[0].T)[None]

    def gradients(self, slopes: dict[Tensor, Tensor], parameters: list[Tensor]) -> Sequence[Tensor]:
        if isinstance(self.model, UserModel):  # it finds the line that is to blame for a bad one
            return self.model.gradients(slopes, parameters)
        return super().gradients(slopes, parameters)

    def penalty(self, progress: float) -> Tensor | None:
        return self.model.penalty(progress)

    def constrain(self) -> None:
        self.model.constrain()

    def state(self) -> Weights:
        return {name: tensor.numpy()[None] for name, tensor in self.model.state_dict().items()}


def trainable(sizes: Sequence[int], settings: ModelSettings, seeds: Sequence[int]) -> Stacked:
    """With dropout off. Only a fast twin takes more than one seed."""
    if fast := MODELS[settings.model].fast:
        return fast(sizes, settings, Rngs(seeds)).eval()
    (seed,) = seeds
    return OnePlainSeed(build(sizes, settings, seed)).eval()


def load(model: Stacked, weights: Weights) -> None:
    for name, array in model.state().items():
        array[:] = weights[name]


@torch.inference_mode()
def predict(model: Stacked, x: np.ndarray) -> np.ndarray:
    """Logits [seed, row] for ids [field, row]."""
    chunks = torch.from_numpy(x.astype(np.int64))[None].split(ROWS_AT_ONCE, dim=2)
    return torch.cat([model(chunk) for chunk in chunks], dim=1).numpy()
