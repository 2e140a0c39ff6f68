"""What every model offers to training and to the pages."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import torch
from torch import Tensor, nn


class Edits(NamedTuple):
    """Interventions for one call of `trace`. They never change a weight."""

    gates: tuple[tuple[int, float], ...] = ()  # (field, value): pin that SENET gate
    pairs: tuple[int, ...] = ()  # close these pairs, by their place in pair order
    slices: tuple[int, ...] = ()  # silence these TFNet slices


NO_EDITS = Edits()
SHUT = 0.01  # a gate below this counts as closed


def overwrite(x: Tensor, dim: int, places: Sequence[int], value: float = 0.0) -> Tensor:
    """x with `value` at these places along `dim`."""
    return x.index_fill(dim, torch.tensor(places), value) if places else x


class Trace(Protocol):
    """A NamedTuple of every intermediate. The last is the logit."""

    @property
    def logit(self) -> Tensor: ...


class Model(nn.Module):
    """It is made as Model(sizes, rng, **options), where `sizes` counts each field's values."""

    def trace(self, ids: Tensor, edits: Edits = NO_EDITS) -> Trace:
        """ids: [batch, field], each column counted from 0."""
        raise NotImplementedError

    def forward(self, ids: Tensor, edits: Edits = NO_EDITS) -> Tensor:
        return self.trace(ids, edits).logit  # [batch]

    def penalty(self, progress: float) -> Tensor | None:
        """What training adds to the loss. `progress` runs from 0 to 1."""
        return None

    def constrain(self) -> None:
        """Called after each step of training."""
