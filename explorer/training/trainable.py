"""A model in the form that training takes: its fast twin if it has one, else the model itself."""

from collections.abc import Sequence

from torch import Tensor

from explorer.layers.base import Model
from explorer.layers.stacked import Draws, Stacked, Weights
from explorer.models import MODELS, build
from explorer.settings import ModelSettings


class Alone(Stacked):
    """One seed of a plain model."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(self, x: Tensor) -> Tensor:
        return self.model(x[0].T)[None]

    def penalty(self, progress: float) -> Tensor | None:
        return self.model.penalty(progress)

    def constrain(self) -> None:
        self.model.constrain()

    def state(self) -> Weights:
        return {name: tensor.numpy()[None] for name, tensor in self.model.state_dict().items()}

    def as_plain(self, weights: Weights) -> Weights:
        return weights


def trainable(sizes: Sequence[int], settings: ModelSettings, seeds: Sequence[int]) -> Stacked:
    """With dropout off. Only a fast twin takes more than one seed."""
    if fast := MODELS[settings.model].fast:
        return fast(sizes, settings, Draws(seeds)).eval()
    (seed,) = seeds
    return Alone(build(sizes, settings, seed)).eval()
