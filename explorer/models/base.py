"""What every model offers to training and to the pages."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from explorer.models.layers import DeepHead, Draw, ShallowHead
from explorer.settings import ModelSettings


class Edits(NamedTuple):
    """Interventions for one call of `trace`. They never change a weight."""

    gates: tuple[tuple[int, float], ...] = ()  # (field, value): pin that SENET gate
    pairs: tuple[int, ...] = ()  # close these pairs, by their place in pair order
    slices: tuple[int, ...] = ()  # silence these TFNet slices


NO_EDITS = Edits()


def overwrite(x: Tensor, dim: int, places: Sequence[int], value: float = 0.0) -> Tensor:
    """x with `value` at these places along `dim`."""
    return x.index_fill(dim, torch.tensor(places), value) if places else x


class Model(nn.Module):
    title: ClassVar[str]
    reads: ClassVar[tuple[str, ...]]  # the settings that make a difference to this model
    rate: ClassVar[float]  # Adam's learning rate, from benchmarks/learning_rates.py
    shallow_rate: ClassVar[float | None] = None  # if the shallow head does better with another
    activations: ClassVar[str]  # roughly how many numbers one row needs, for training/cost.py

    def __init__(self, sizes: Sequence[int], settings: ModelSettings, draw: Draw) -> None:
        """`sizes` holds the number of ids in each field."""
        super().__init__()

    def trace(self, x: Tensor, edits: Edits = NO_EDITS) -> Any:
        """Every intermediate, in a NamedTuple that ends with `logit`, [seed, batch].

        x holds ids, [seed, field, batch], or [1, field, batch] to give all seeds the same rows.
        """
        raise NotImplementedError

    def forward(self, x: Tensor, edits: Edits = NO_EDITS) -> Tensor:
        return self.trace(x, edits).logit

    @staticmethod
    def formulas(settings: ModelSettings) -> dict[str, str]:
        """Each part's parameter count, in the symbols of explorer.models.counts."""
        raise NotImplementedError

    @classmethod
    def tuned_rate(cls, settings: ModelSettings) -> float:
        return cls.shallow_rate if settings.head == "shallow" and cls.shallow_rate else cls.rate

    def penalty(self, progress: float) -> Tensor | None:
        """What training adds to the loss, summed over seeds. `progress` runs from 0 to 1."""
        return None

    def constrain(self) -> None:
        """Called after each step of training."""


def make_head(inputs: int, settings: ModelSettings, draw: Draw) -> DeepHead | ShallowHead:
    if settings.head == "shallow":
        return ShallowHead()
    return DeepHead(inputs, settings.hidden, settings.dropout, draw)
