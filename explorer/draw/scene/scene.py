"""What a model's pictures draw: one model, as it trained, looking at one impression."""

from bisect import bisect
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import torch

from explorer.analysis.embeddings import reach
from explorer.data.dataset import Dataset, Pair, all_pairs
from explorer.data.names import Names
from explorer.draw.figure import Figure, Frame
from explorer.draw.flow import column
from explorer.draw.part import Part
from explorer.draw.scene.actions import action, edit
from explorer.layers.base import Model, Trace
from explorer.layers.formulas import Formula, evaluate
from explorer.layers.versions import Versions, as_ids
from explorer.models import MODELS
from explorer.models.card import Card
from explorer.models.counts import symbols
from explorer.settings import SYMBOLS, DataSettings, Settings
from explorer.text import Text
from explorer.training.run import Run

MOST_ROWS = 10  # of fields, in a diagram with a labelled row for each
AT_ONCE = 256  # F·d, up to which all the frames are computed in one pass
PLANTABLE = DataSettings().data
T = TypeVar("T")


def frames(tensor: torch.Tensor) -> np.ndarray:
    """A traced tensor [frame, 1, ...] without its batch axis."""
    return tensor[:, 0].numpy()


@dataclass(frozen=True, eq=False)
class Scene:
    t: Text
    settings: Settings
    dataset: Dataset
    run: Run | None  # None until it has trained to its end
    models: Versions[Model]  # one for each frame of the replay, or just one
    steps: list[int]  # of each frame
    stages: Collection[str]  # whose code a click may open

    @property
    def card(self) -> Card:
        return MODELS[self.settings.model.model]

    @property
    def title(self) -> str:
        return self.card.title

    @property
    def trained(self) -> bool:
        return self.run is not None

    @cached_property
    def symbols(self) -> dict[str, int]:
        """F, d and the others that formulas use."""
        return symbols(self.count, sum(self.dataset.sizes), self.settings.model)

    @property
    def sizes(self) -> dict[str, int]:
        """Those of the symbols that matter to this model."""
        used = ["F", "q"]
        for name in filter(SYMBOLS.__contains__, self.card.reads):
            effect = self.card.effects.get(name)
            used += [SYMBOLS[name], effect.symbol] if effect else [SYMBOLS[name]]
        return {symbol: self.symbols[symbol] for symbol in used}

    @cached_property
    def names(self) -> Names:
        return Names(self.dataset, self.t)

    @property
    def frame(self) -> int:
        """The one on screen: the last, or the last by the step at which the replay is paused."""
        step = self.settings.view.frame
        return len(self.steps) - 1 if step is None else max(0, bisect(self.steps, step) - 1)

    @property
    def paused(self) -> bool:
        return self.frame < len(self.steps) - 1

    @property
    def row(self) -> int:
        return self.settings.view.row % len(self.dataset.test.y)

    @cached_property
    def x(self) -> np.ndarray:
        """The impression's ids, [field]."""
        x = self.dataset.test.x[:, self.row].copy()
        for i, value in self.settings.view.change:
            if value < len(self.dataset.fields[i].values):
                x[i] = value
        return x

    @property
    def clicked(self) -> bool | None:
        """What happened, unless the visitor has made the impression up."""
        real = (self.x == self.dataset.test.x[:, self.row]).all()
        return bool(self.dataset.test.y[self.row]) if real else None

    def film(self, look: Callable[[Any], T]) -> T:
        """What `look` computes with the model for a few rows, with a first axis for the frames."""
        small = self.count * self.settings.model.dim <= AT_ONCE
        return (self.models.at_once if small and not self.card.file else self.models.each)(look)

    @cached_property
    def _trace(self) -> Trace:
        ids = as_ids(self.x[:, None])
        return self.film(lambda model: model.trace(ids))

    def trace(self, kind: type[T]) -> T:
        """The impression's way through the model. Each tensor is [frame, 1, ...]."""
        assert isinstance(self._trace, kind)
        return self._trace

    @cached_property
    def embedding_reach(self) -> np.ndarray:
        """For the embeddings' colours, so that changing one field recolours no other."""
        return reach(self.models)

    @property
    def logit(self) -> float:
        return float(self._trace.logit[self.frame, 0])

    @property
    def probability(self) -> float:
        return float(self._trace.logit[self.frame, 0].sigmoid())

    @property
    def count(self) -> int:
        return len(self.dataset.fields)

    @cached_property
    def pairs(self) -> dict[Pair, int]:
        """Each pair's place in the model's pair order."""
        return {pair: place for place, pair in enumerate(all_pairs(self.count))}

    @property
    def pair(self) -> Pair:
        return self.settings.view.pair

    @property
    def place(self) -> int:
        return self.pairs[self.pair]

    def value(self, i: int) -> str:
        return self.names.value(i, self.x[i])

    @property
    def impression(self) -> str:
        return self.t("figure.impression", n=self.row + 1)

    def window(self, *wanted: int) -> list[int]:
        """The fields that get a row: all if they fit, else these and the first ones."""
        return sorted(list(dict.fromkeys([*wanted, *range(self.count)]))[:MOST_ROWS])

    def formula(self, text: str) -> Formula:
        return evaluate(text, self.symbols)

    def figure(self, name: str, summary: str, *parts: Part | None) -> Figure:
        """The parts in a column. The CSV also gets the model's sizes and the impression."""
        t, body = self.t, column(*parts)
        if replay := self._replay():
            body.record(t("figure.scrub"), self.steps, replayed=True)
        sizes = self.sizes
        body.record(t("figure.csv.sizes"), list(sizes.values()), list(sizes))
        body.record(self.impression, [*map(self.value, range(self.count))], self.names.fields)
        caveat = "" if self.trained else t("figure.untrained")
        if not self.trained and self.steps[-1]:
            caveat = t("figure.learning", step=self.steps[-1])
        if self.paused:
            caveat = t("figure.paused", step=self.steps[self.frame], steps=self.steps[-1])
        if caveat and self.steps[-1]:
            summary = f"{caveat} {summary}"
        origin = f"{self.title} · {self.names.origin(sizes)}"
        if self.dataset.name == PLANTABLE and (plant := self.settings.data.plant) is not None:
            pairs = t("list.comma").join(self.names.pair((i, j)) for i, j, _ in plant)
            origin += f" · {t('figure.planted', pairs=pairs or '0')}"
        return Figure(name, summary, body, replay, caveat, origin=origin, frame=self.frame)

    def _replay(self) -> list[Frame]:
        pauses = [*(action(frame=step) for step in self.steps[:-1]), edit("frame", "clear")]
        labels = [self.t("figure.step", step=step) for step in self.steps]
        return list(map(Frame, labels, pauses)) if self.steps[1:] else []
