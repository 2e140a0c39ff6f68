"""One plain model with several sets of weights: a run's seeds, or the frames of its replay."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
import torch

from explorer.layers.base import NO_EDITS, Edits
from explorer.layers.stacked import Weights
from explorer.models import build
from explorer.settings import ModelSettings
from explorer.training.metrics import ROWS_AT_ONCE

T = TypeVar("T")


def as_ids(x: np.ndarray) -> torch.Tensor:
    """A data set's ids [field, row] as a plain model takes them, [row, field]."""
    return torch.from_numpy(x.T.astype(np.int64, "C"))


class Versions:
    """It swaps the weights of a model of its own, so it serves one thread."""

    def __init__(self, sizes: Sequence[int], settings: ModelSettings, weights: Weights) -> None:
        self._model = build(sizes, settings).requires_grad_(False)
        self._slots = self._model.state_dict(keep_vars=True)
        self._weights = {
            name: torch.tensor(weights[name]).float().contiguous() for name in self._slots
        }

    @staticmethod
    def untrained(sizes: Sequence[int], settings: ModelSettings, seed: int) -> "Versions":
        state = build(sizes, settings, seed).state_dict()
        return Versions(sizes, settings, {name: one.numpy()[None] for name, one in state.items()})

    def __len__(self) -> int:
        return len(next(iter(self._weights.values())))

    def __getitem__(self, k: int) -> Any:
        """The model, which holds these weights until others are asked for."""
        for name, slot in self._slots.items():
            slot.data = self._weights[name][k]
        return self._model

    def __iter__(self) -> Iterator[Any]:
        return (self[k] for k in range(len(self)))

    def each(self, look: Callable[[Any], T]) -> T:
        """What `look` returns, a tensor or a trace, with a first axis for the versions."""
        return _stack([_kept(look(model)) for model in self])

    def trace(self, x: np.ndarray) -> Any:
        """Of ids [field, row]. Each tensor is [version, row, ...]."""
        ids = as_ids(x)
        return self.each(lambda model: model.trace(ids))

    def predict(self, x: np.ndarray, edits: Edits = NO_EDITS) -> np.ndarray:
        """Logits [version, row] for ids [field, row]."""
        chunks = as_ids(x).split(ROWS_AT_ONCE)
        with torch.inference_mode():
            return self.each(lambda model: torch.cat([model(c, edits) for c in chunks])).numpy()


def _like(kind: tuple, items: list[Any]) -> tuple:
    return type(kind)(*items) if hasattr(kind, "_fields") else tuple(items)


def _kept(value: Any) -> Any:
    """A parameter in a trace would change with the next version. Its data does not."""
    if isinstance(value, tuple):
        return _like(value, [_kept(item) for item in value])
    return None if value is None else value.data


def _stack(values: list[Any]) -> Any:
    if isinstance(first := values[0], tuple):
        return _like(first, [_stack(list(items)) for items in zip(*values, strict=True)])
    return None if first is None else torch.stack(values)
