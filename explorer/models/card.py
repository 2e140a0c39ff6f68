"""What the rest of the app knows about a model. Each model's folder has a card.py with one CARD."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import Parameter, signature
from itertools import pairwise
from typing import Any

from explorer.layers.base import Model
from explorer.layers.stacked import Draws, Stacked
from explorer.settings import ModelSettings


@dataclass(frozen=True)
class Card:
    id: str  # in links and commands
    title: str
    place: int  # in lists of models
    model: type[Model]
    formulas: Callable[[ModelSettings], dict[str, str]]  # each part's parameters: see counts.py
    activations: str  # roughly how many numbers one row needs, for training/cost.py
    rate: float = 0.025  # Adam's learning rate, from benchmarks/learning_rates.py
    shallow_rate: float | None = None  # if the shallow head does better with another
    fast: Callable[[Sequence[int], ModelSettings, Draws], Stacked] | None = None
    # (a setting, its value) -> the settings of the part that this takes away
    takes_away: Mapping[tuple[str, Any], tuple[str, ...]] = field(default_factory=dict)

    @cached_property
    def reads(self) -> tuple[str, ...]:
        """The settings that make a difference to it: its constructor's keywords."""
        parameters = signature(self.model).parameters.values()
        return tuple(one.name for one in parameters if one.kind is Parameter.KEYWORD_ONLY)

    def options(self, settings: ModelSettings) -> dict[str, Any]:
        return {name: getattr(settings, name) for name in self.reads}

    def tuned_rate(self, settings: ModelSettings) -> float:
        return self.shallow_rate if settings.head == "shallow" and self.shallow_rate else self.rate


def head_formula(inputs: str, hidden: Sequence[int]) -> str:
    """A deep head's parameters: each layer's weights, then its biases."""
    sizes = [inputs, *(f"h{'₁₂₃₄₅₆'[k]}" for k in range(len(hidden)))]
    return " + ".join([*(f"{a}·{b} + {b}" for a, b in pairwise(sizes)), sizes[-1], "1"])
