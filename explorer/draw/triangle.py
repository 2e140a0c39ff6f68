"""The pair triangle: pair (i, j) sits in column i and row j."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from explorer.data.dataset import Pair
from explorer.data.names import Names
from explorer.draw.canvas import SMALL, Panel
from explorer.draw.lettering import width_of
from explorer.draw.theme import MUTED, Scale
from explorer.scene.actions import action

LINE = 16  # the least distance between two labels


def spaced(count: int, pitch: float) -> Sequence[int]:
    """Which of `count` rows, `pitch` apart, have room for a label."""
    return range(0, count, math.ceil(LINE / pitch))


@dataclass
class Triangle:
    panel: Panel
    names: Names
    x: float  # of the first column. Row labels lie to its left,
    y: float  # and the first column's label just above the first row.
    side: float
    largest: float = 44  # cell

    @property
    def count(self) -> int:
        return len(self.names.dataset.fields)

    @property
    def pitch(self) -> float:
        return min(self.largest, self.side / (self.count - 1))

    def corner(self, pair: Pair) -> tuple[float, float]:
        return self.x + pair[0] * self.pitch, self.y + (pair[1] - 1) * self.pitch

    def cells(self, opens: bool = True) -> Iterator[tuple[int, Pair, float, float]]:
        """Each pair's place, itself and its corner. What the caller draws there `opens` it."""
        fields = self.names.fields
        for place, (i, j) in enumerate(combinations(range(self.count), 2)):
            label = f"{fields[i]} × {fields[j]}"
            with self.panel.clickable(action(pair=(i, j)) if opens else None, label, focus=False):
                yield place, (i, j), *self.corner((i, j))

    def paint(self, values: np.ndarray, scale: Scale, name: str) -> None:
        """Colour each pair by values [frame, pair]."""
        grid = np.full((len(values), self.count - 1, self.count - 1), np.nan)
        i, j = np.triu_indices(self.count, 1)
        grid[:, j - 1, i] = values
        labels = self.names.fields[1:], self.names.fields[:-1]
        self.panel.cells(self.x, self.y, grid, scale, self.pitch, name=name, labels=labels)

    def heat(self, values: np.ndarray, scale: Scale, name: str) -> None:
        """Paint, and let a click open a pair."""
        self.paint(values, scale, name)
        for _, _, x, y in self.cells():
            self.panel.rect(x, y, self.pitch, self.pitch, "transparent")

    def label(self, left: float = 8, right: float | None = None) -> None:
        """Name the rows and the columns, between `left` and `right`."""
        fields, pitch = self.names.fields, self.pitch
        for k in spaced(self.count - 1, pitch):
            x, y = self.corner((k, k + 1))
            end, room = self.x - 5, (right or self.panel.width - 4) - x - 3
            middle = y + pitch / 2
            self.panel.text(end, middle, fields[k + 1], fill=MUTED, anchor="end", room=end - left)
            if pitch >= LINE or width_of(fields[k], SMALL) <= room:
                self.panel.text(x + 3, y - 10, fields[k], fill=MUTED, room=room)

    def mark(self, pair: Pair) -> None:
        x, y = self.corner(pair)
        self.panel.outline(x - 1, y - 1, self.pitch + 1, self.pitch + 1)
