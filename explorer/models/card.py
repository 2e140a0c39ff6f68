"""What the rest of the app knows about a model. Each model's folder has a card.py with one CARD."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import Parameter, signature
from pathlib import Path
from typing import Any, NamedTuple

from torch import Tensor

from explorer.layers.base import Model
from explorer.layers.randomness import Rng
from explorer.layers.stacked import Rngs, Stacked
from explorer.settings import GROUP, MODES, SYMBOLS, ModelSettings
from explorer.settings.declaring import RESERVED_SYMBOLS


class Lineage(NamedTuple):
    """A model's place on the map. Its words are under `family.model.<id>`."""

    parent: str  # the id of the model that it is best learned from, if there is one
    formula: str  # what it does with fields, in a few symbols
    paper: str


class Effect(NamedTuple):
    """A size through which alone a setting acts, so that two of its values may give one model."""

    symbol: str  # in formulas
    size: Callable[[int, Any], int]  # from F and the setting's value


@dataclass(frozen=True)
class Card:
    id: str  # in links and commands
    title: str
    place: int  # in lists of models
    model: type[Model]
    formulas: Callable[[ModelSettings], dict[str, str]]  # each part's parameters: see counts.py
    # Roughly how many numbers one row needs, as a formula: see training/cost.py
    activations: Callable[[ModelSettings], str]
    lineage: Lineage | None = None  # without one, it is not on the map
    rate: float = 0.025  # Adam's learning rate, from benchmarks/learning_rates.py
    shallow_rate: float | None = None  # if the shallow head does better with another
    fast: Callable[[Sequence[int], ModelSettings, Rngs], Stacked] | None = None
    effects: Mapping[str, Effect] = field(default_factory=dict)  # by setting
    # (a setting, its value) -> the settings of the part that this takes away
    takes_away: Mapping[tuple[str, Any], tuple[str, ...]] = field(default_factory=dict)
    edits: tuple[str, ...] = ()  # which of the Edits its `trace` honours
    bypass: bool = False  # its deep head also reads the embeddings, so closing a pair leaks
    # From the model and ids, a gate for each field, [batch, field], if it has them just now
    field_gates: Callable[[Any, Tensor], Tensor | None] = lambda model, ids: None
    pair_gates: str = ""  # the name of its weight that is a gate for each pair
    # Each part's multiply-adds for one impression, by the rule in counts.py. Without it, none show.
    multiply_adds: Callable[[ModelSettings], dict[str, str]] | None = None
    file: Path | None = None  # the user's file that defines it: see user_model.py

    @cached_property
    def reads(self) -> tuple[str, ...]:
        """The settings that make a difference to it: its constructor's keywords."""
        parameters = signature(self.model).parameters.values()
        return tuple(one.name for one in parameters if one.kind is Parameter.KEYWORD_ONLY)

    @property
    def mode(self) -> str:
        """The setting whose choices count as models of their own, if it reads one."""
        return next((name for name in self.reads if name in MODES), "")

    def problems(self, taken: Collection[str]) -> Iterator[str]:
        if self.id in taken:
            yield f"The id {self.id!r} is taken."
        for name in (*self.reads, *self.effects):
            if GROUP.get(name) != "model":
                yield f"The model reads {name!r}, which no settings.py declares in its MODEL."
        if len({*self.reads} & {*MODES}) > 1:
            yield "A model can read only one mode."
        for effect in self.effects.values():
            if effect.symbol in (*RESERVED_SYMBOLS, *SYMBOLS.values()):
                yield f"The symbol {effect.symbol!r} is taken by a setting."

    def options(self, settings: ModelSettings) -> dict[str, Any]:
        return {name: settings.get(name) for name in self.reads}

    def essential(self, settings: ModelSettings) -> ModelSettings:
        return ModelSettings(self.id).replace(**self.options(settings))

    def revision(self, settings: ModelSettings) -> str:
        """Names the version of its code, if that can change while the app runs."""
        return ""

    def check(self, sizes: Sequence[int], settings: ModelSettings) -> None:
        """Raises a UserError if its code does not work at these sizes."""

    def build(self, sizes: Sequence[int], settings: ModelSettings, seed: int) -> Model:
        return self.model(sizes, Rng(seed), **self.options(settings))

    def formulas_at(
        self, fields: int, values: int, settings: ModelSettings, sizes: Sequence[int]
    ) -> dict[str, str]:
        """For F fields with V ids between them. `sizes` has each field's, where known."""
        return self.formulas(settings)

    def tuned_rate(self, settings: ModelSettings) -> float:
        return self.shallow_rate if settings.head == "shallow" and self.shallow_rate else self.rate
