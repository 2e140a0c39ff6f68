"""One plain model with several sets of weights: a run's seeds, or the frames of its replay."""

from collections.abc import Callable, Iterator
from copy import copy
from typing import Any, Generic, TypeVar, cast

import numpy as np
import torch
from torch import Tensor, nn

from explorer.layers.base import NO_EDITS, Edits, Model, Trace
from explorer.layers.stacked import Weights

ROWS_AT_ONCE = 256  # that are scored in one pass
T = TypeVar("T")
M = TypeVar("M", bound=Model, covariant=True)
N = TypeVar("N", bound=Model)
L = TypeVar("L", bound=nn.Module)


def as_ids(x: np.ndarray) -> torch.Tensor:
    """A data set's ids [field, row] as a plain model takes them, [row, field]."""
    return torch.from_numpy(x.T.astype(np.int64, "C"))


def altered(layer: L, **attributes: Tensor) -> L:
    """A layer with these attributes in place of its own, which shares all else with it."""
    other = copy(layer)
    vars(other).update(attributes)
    return other


class _Looking(nn.Module):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self.model = model

    def forward(self, look: Callable[[Any], T]) -> T:
        return look(self.model)


class Versions(Generic[M]):
    """It swaps the weights of the model that it is given, so it serves one thread."""

    def __init__(self, model: M, weights: Weights | None = None, *later: Weights) -> None:
        """Without weights, there is one version: the model as it is. `later` adds more."""
        self._model = model.requires_grad_(False)
        self._slots = model.state_dict(keep_vars=True)
        self._weights = {
            name: slot.data[None]
            if weights is None
            else _joined([part[name] for part in (weights, *later)], slot.dtype)
            for name, slot in self._slots.items()
        }

    def of(self, kind: type[N]) -> "Versions[N]":
        """For code that knows which model this is."""
        assert isinstance(self._model, kind)
        return cast(Versions[N], self)

    def __len__(self) -> int:
        return len(next(iter(self._weights.values())))

    def __getitem__(self, k: int) -> M:
        """The model, which holds these weights until others are asked for."""
        for name, slot in self._slots.items():
            slot.data = self._weights[name][k]
        return self._model

    def __iter__(self) -> Iterator[M]:
        return (self[k] for k in range(len(self)))

    def weights(self, name: str) -> np.ndarray:
        """One of the model's weights, [version, ...]."""
        return self._weights[name].numpy()

    def each(self, look: Callable[[M], T]) -> T:
        """What `look` returns, a tensor or a trace, with a first axis for the versions."""
        return _stack([_kept(look(model)) for model in self])

    def at_once(self, look: Callable[[M], T]) -> T:
        """As `each`, in one pass, which suits small work. No branch may depend on a weight."""
        if len(self) == 1:
            return self.each(look)
        found, looking = [], _Looking(self._model)

        def tensors(weights: dict[str, Tensor]) -> list[Tensor]:
            found.append(torch.func.functional_call(looking, weights, look, tie_weights=False))
            return _tensors(found[0])

        stacked = torch.vmap(tensors)({f"model.{name}": w for name, w in self._weights.items()})
        return _refilled(found[0], (tensor.contiguous() for tensor in stacked))

    def trace(self, x: np.ndarray) -> Trace:
        """Of ids [field, row]. Each tensor is [version, row, ...]."""
        ids = as_ids(x)
        return self.each(lambda model: model.trace(ids))

    def predict(self, x: np.ndarray, edits: Edits = NO_EDITS) -> np.ndarray:
        """Logits [version, row] for ids [field, row]."""
        chunks = as_ids(x).split(ROWS_AT_ONCE)
        with torch.inference_mode():
            return self.each(lambda model: torch.cat([model(c, edits) for c in chunks])).numpy()


def _joined(arrays: list[np.ndarray], dtype: torch.dtype) -> Tensor:
    """PyTorch widens half precision many times as quickly as NumPy does."""
    counts = [*map(len, arrays)]
    whole = torch.empty(sum(counts), *arrays[0].shape[1:], dtype=dtype)
    for part, array in zip(whole.split(counts), arrays, strict=True):
        part.copy_(torch.tensor(array))
    return whole


def _like(kind: tuple, items: list[Any]) -> tuple:
    return type(kind)(*items) if hasattr(kind, "_fields") else tuple(items)


def _kept(value: Any) -> Any:
    """A parameter in a trace would change with the next version. Its data does not."""
    if isinstance(value, tuple):
        return _like(value, [_kept(item) for item in value])
    return None if value is None else value.data


def _tensors(value: Any) -> list[Tensor]:
    if isinstance(value, tuple):
        return [tensor for item in value for tensor in _tensors(item)]
    return [] if value is None else [value]


def _refilled(value: Any, tensors: Iterator[Tensor]) -> Any:
    if isinstance(value, tuple):
        return _like(value, [_refilled(item, tensors) for item in value])
    return None if value is None else next(tensors)


def _stack(values: list[Any]) -> Any:
    if isinstance(first := values[0], tuple):
        return _like(first, [_stack(list(items)) for items in zip(*values, strict=True)])
    return None if first is None else torch.stack(values)
