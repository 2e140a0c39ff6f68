"""What the rest of the app knows about a model. Each model's folder has a card.py with one CARD."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import Parameter, signature
from pathlib import Path
from typing import Any, NamedTuple

from explorer.draw.figure import Figure
from explorer.draw.part import Part
from explorer.draw.theme import Look
from explorer.layers.base import Model
from explorer.layers.randomness import Draw
from explorer.layers.stacked import Draws, Stacked
from explorer.scene.overview import overview
from explorer.scene.scene import Scene
from explorer.settings import OWN, ModelSettings


class Lineage(NamedTuple):
    """A model's place on the map. Its words are under `family.model.<id>`."""

    parent: str  # the id of the model that it is best learned from, if there is one
    formula: str  # what it does with fields, in a few symbols
    paper: str
    detail: Callable[[Scene], Part]  # one small picture of its idea: see scene/details.py
    page: str = "overview"  # where to look inside it


@dataclass(frozen=True)
class Card:
    id: str  # in links and commands
    title: str
    place: int  # in lists of models
    model: type[Model]
    formulas: Callable[[ModelSettings], dict[str, str]]  # each part's parameters: see counts.py
    activations: str  # roughly how many numbers one row needs, for training/cost.py
    look: Look  # its colour and marker in charts
    mode_looks: Mapping[str, Look] = field(default_factory=dict)  # a look for each sharing mode
    diagram: Callable[[Scene], Figure] = overview  # for the Overview
    lineage: Lineage | None = None  # without one, it is not on the map
    terms: tuple[str, ...] = ()  # the words that its diagram uses, defined under `terms`
    # For each stage of its pictures, the lines of model.py that make it: see listing.py
    code: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    edits: tuple[str, ...] = ()  # which of the Edits its `trace` honours
    bypass: bool = False  # its deep head also reads the embeddings, so closing a pair leaks
    rate: float = 0.025  # Adam's learning rate, from benchmarks/learning_rates.py
    shallow_rate: float | None = None  # if the shallow head does better with another
    fast: Callable[[Sequence[int], ModelSettings, Draws], Stacked] | None = None
    # (a setting, its value) -> the settings of the part that this takes away
    takes_away: Mapping[tuple[str, Any], tuple[str, ...]] = field(default_factory=dict)
    file: Path | None = None  # the user's file that defines it, unless it is built in: see own.py

    @cached_property
    def reads(self) -> tuple[str, ...]:
        """The settings that make a difference to it: its constructor's keywords."""
        parameters = signature(self.model).parameters.values()
        return tuple(one.name for one in parameters if one.kind is Parameter.KEYWORD_ONLY)

    @property
    def own_settings(self) -> list[str]:
        """Those that come from a settings.toml."""
        return [name for name in self.reads if name in OWN]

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
        return self.model(sizes, Draw(seed), **self.options(settings))

    def formulas_at(
        self, fields: int, values: int, settings: ModelSettings, sizes: Sequence[int]
    ) -> dict[str, str]:
        """For F fields with V ids between them. `sizes` has each field's, where known."""
        return self.formulas(settings)

    def look_of(self, settings: ModelSettings) -> Look:
        return self.mode_looks.get(settings.sharing, self.look)

    def tuned_rate(self, settings: ModelSettings) -> float:
        return self.shallow_rate if settings.head == "shallow" and self.shallow_rate else self.rate
