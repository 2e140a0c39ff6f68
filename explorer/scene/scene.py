"""What the model figures draw: one model, as it trained, looking at one impression."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import torch

from explorer.data.dataset import Dataset, Pair
from explorer.data.names import Names
from explorer.draw.canvas import Figure, Panel
from explorer.models import MODELS
from explorer.models.counts import Formula, evaluate, symbols
from explorer.scene.actions import edit
from explorer.scene.versions import Versions
from explorer.settings import Settings
from explorer.text import Text
from explorer.training.run import Run

MOST_ROWS = 10  # of fields, in a diagram with a labelled row for each
MOST_OPTIONS = 200
SIZES = {"dim": "d", "ratio": "rk", "slices": "m"}  # the symbols that each setting decides


def frames(tensor: torch.Tensor) -> np.ndarray:
    """A traced tensor [frame, 1, ...] without its batch axis."""
    return tensor[:, 0].numpy()


@dataclass(frozen=True, eq=False)
class Scene:
    t: Text
    settings: Settings
    dataset: Dataset
    run: Run | None  # None: the model as it is before training
    replay: bool = False

    @cached_property
    def _film(self) -> tuple[Versions, list[int]]:
        if self.run is None:
            seed = self.settings.train.seed
            return Versions.untrained(self.dataset.sizes, self.settings.model, seed), [0]
        return self.run.replay() if self.replay else (self.run.first_seed.models(), [0])

    @property
    def models(self) -> Versions:
        """One for each frame of the replay, or just one."""
        return self._film[0]

    @cached_property
    def names(self) -> Names:
        return Names(self.dataset, self.t)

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

    @cached_property
    def trace(self) -> Any:
        return self.models.trace(self.x[:, None])

    @property
    def matrix(self) -> np.ndarray:
        """The chosen pair's W, [frame, d, d]."""
        owner = self.models[0].bilinear.owner[self.pairs[self.pair]]
        return self.models.each(lambda model: model.bilinear.weight[owner]).numpy()

    @property
    def probability(self) -> float:
        return float(self.trace.logit[-1, 0].sigmoid())

    @property
    def count(self) -> int:
        return len(self.dataset.fields)

    @cached_property
    def pairs(self) -> dict[Pair, int]:
        """Each pair's place in the model's pair order."""
        return {pair: place for place, pair in enumerate(combinations(range(self.count), 2))}

    @property
    def pair(self) -> Pair:
        return self.settings.view.pair

    @property
    def two_sets(self) -> bool:
        """FiBiNet's gated path learns matrices of its own."""
        model = self.settings.model
        return model.bilinear and model.senet and not model.shared_w

    def value(self, i: int) -> str:
        return self.names.value(i, self.x[i])

    def window(self, *wanted: int) -> list[int]:
        """The fields that get a row: all if they fit, else these and the first ones."""
        return sorted(list(dict.fromkeys([*wanted, *range(self.count)]))[:MOST_ROWS])

    def formula(self, text: str) -> Formula:
        return evaluate(text, symbols(self.count, sum(self.dataset.sizes), self.settings.model))

    def record(self, panel: Panel) -> None:
        """Put the impression in the CSV: each field's value."""
        what = self.t("senet.impression", n=self.row + 1)
        panel.record(what, [self.value(i) for i in range(self.count)], self.names.fields)

    def figure(self, name: str, summary: str, *rows: list[Panel]) -> Figure:
        steps = self._film[1]
        labels = [self.t("figure.step", step=step) for step in steps] if len(steps) > 1 else []
        if labels:
            rows[0][0].record(self.t("figure.scrub"), steps, replayed=True)
        sizes = symbols(self.count, sum(self.dataset.sizes), self.settings.model)
        reads = MODELS[self.settings.model.model].reads
        shown = ["F", "q", *(symbol for name in reads for symbol in SIZES.get(name, ""))]
        rows[0][0].record(self.t("figure.csv.sizes"), [sizes[symbol] for symbol in shown], shown)
        caveat = self.t("figure.untrained") if self.run is None else ""
        return Figure(name, summary, list(rows), labels, caveat)

    def value_picker(
        self, panel: Panel, box: tuple[float, float, float, float], i: int, marked: bool = False
    ) -> None:
        """A drop-down that changes field i of the impression."""
        values, now = self.names.values(i), int(self.x[i])
        ids = sorted({*range(min(len(values) - 1, MOST_OPTIONS)), now})
        options = [(values[k], edit("change", "put", i, k)) for k in ids]
        name = self.names.field(i)
        panel.select(box, name, options, ids.index(now), name, marked)


def pair_picker(panel: Panel, x: float, y: float, width: float, names: Names, pair: Pair) -> None:
    """Two drop-downs with × between them: the way to any pair, by keyboard or at F=40."""
    half, fields = (width - 20) / 2, names.fields
    for side, kept in enumerate(reversed(pair)):
        others = [k for k in range(len(fields)) if k != kept]
        options = [(fields[k], edit("pair", "exchange", pair[side], k, kept)) for k in others]
        label = names.t(("figure.left_field", "figure.right_field")[side])
        box = x + side * (half + 20), y, half, 30
        panel.select(box, label, options, others.index(pair[side]), marked=True)
    panel.text(x + half + 10, y + 15, "×", 16, anchor="middle")
