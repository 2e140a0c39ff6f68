"""The pair triangle: pair (i, j) sits in column i and row j."""

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from explorer.draw import theme
from explorer.draw.cells import fill
from explorer.draw.lettering import width_of
from explorer.draw.part import Box, Part, space
from explorer.draw.pen import Action, Pen, Rect
from explorer.draw.theme import INK, MUTED, SMALL, Scale

LINE = 16  # the least distance between two labels
LONGEST = 84  # label of a row
Pair = tuple[int, int]
Rows = Literal["named", "diagonal", "aligned"]


def spaced(count: int, pitch: float, line: float = LINE) -> Sequence[int]:
    """Which of `count` rows, `pitch` apart, have room for a label."""
    return range(0, count, math.ceil(line / pitch))


class Grid(NamedTuple):
    x: float
    y: float
    pitch: float
    fields: int

    def cell(self, pair: Pair) -> Rect:
        x, y = self.x + pair[0] * self.pitch, self.y + (pair[1] - 1) * self.pitch
        return Rect(x, y, self.pitch - 1, self.pitch - 1)

    @property
    def pairs(self) -> list[Pair]:
        return list(combinations(range(self.fields), 2))

    def squares(self, inset: float = 0) -> str:
        """Every cell, as one SVG path."""
        side = self.pitch - 1 - 2 * inset
        around = f"h{side:.1f}v{side:.1f}h{-side:.1f}z"
        cells = map(self.cell, self.pairs)
        return "".join(f"M{at.x + inset:.1f} {at.y + inset:.1f}{around}" for at in cells)

    @property
    def whole(self) -> Rect:
        return Rect(self.x, self.y, *[self.pitch * (self.fields - 1)] * 2)


Layer = Callable[[Pen, Grid], None]


def triangle(
    fields: Sequence[str],
    *layers: Layer,
    side: float = 238,
    largest: float = 60,  # cell
    click: Callable[[Pair], Action] | None = None,
    corner: Part | None = None,  # for the empty top right
    rows: Rows = "named",
) -> Part:
    """Rows are named on the left, or by the labels on the diagonal, or by a neighbour that has a
    row for each field."""
    rows_named, last = rows == "named", rows == "diagonal"
    steps, widths = len(fields) - 1, [width_of(field[:40], SMALL) for field in fields]
    left = min(LONGEST, max(widths[1:])) + 6 if rows_named else 0
    ideal, aside = min(largest, side / steps), corner or space()
    tail = min(
        LONGEST, max(0, widths[-2] + 4 - ideal, last * (widths[-1] + 4))
    )  # of the last label

    def lay(room: float) -> Box:
        pitch, extra = min(ideal, (room - left - tail) / steps), aside.lay(room)
        top = pitch if rows == "aligned" else LINE + 4

        def paint(pen: Pen, at: Rect) -> None:
            grid = Grid(at.x + left, at.y + top, pitch, len(fields))
            for layer in layers:
                layer(pen, grid)
            if click:
                for i, j in grid.pairs:
                    pen.target(grid.cell((i, j)), click((i, j)), f"{fields[i]} × {fields[j]}")
            for k in spaced(steps + last, pitch):
                cell = grid.cell((k, k + 1))
                if rows_named:
                    at_row = cell.x - k * pitch - 6, cell.centre[1]
                    pen.text(*at_row, fields[k + 1], ink=MUTED, anchor="end", room=left - 6)
                free = at.right - cell.x - 2 - extra.width * (cell.y - LINE < at.y + extra.height)
                if pitch >= LINE or widths[k] <= free:
                    pen.text(cell.x + 2, cell.y - 10, fields[k], ink=MUTED, room=free)
            extra.put(pen, at.right - extra.width, at.y)

        width = room if corner else min(room, left + ideal * steps + max(tail, 0))
        return Box(width, max(top + pitch * steps, extra.height), paint)

    most = left + ideal * steps + tail
    return Part(most - 0.15 * ideal * steps, most, lay, bool(corner), [*aside.numbers])


def as_grid(values: np.ndarray) -> np.ndarray:
    """Values [frame, pair, ...] as [frame, row, column, ...], with NaN where there is no pair."""
    steps = math.isqrt(2 * values.shape[1])
    grid = np.full((len(values), steps, steps, *values.shape[2:]), np.nan)
    i, j = np.triu_indices(steps + 1, 1)
    grid[:, j - 1, i] = values
    return grid


def heat(values: np.ndarray | None, scale: Scale, name: str) -> Layer:
    """Colours each pair by values [frame, pair], or leaves it grey."""

    def paint(pen: Pen, grid: Grid) -> None:
        if values is None:
            pen.add("path", d=grid.squares(), fill=theme.FAINT)
        else:
            with pen.named(name):
                fill(pen, grid.whole, as_grid(values), scale)

    return paint


def boxed(values: np.ndarray, scale: Scale) -> Layer:
    """Gives each pair a framed box of values [frame, pair, row, column]. All are one image."""
    boxes = as_grid(values).swapaxes(2, 3)
    frames, steps, rows, _, columns = boxes.shape
    tiled = boxes.reshape(frames, steps * rows, steps * columns)

    def paint(pen: Pen, grid: Grid) -> None:
        whole = grid.whole._replace(x=grid.x - 0.5, y=grid.y - 0.5)
        fill(pen, whole, tiled, scale, numbered=rows * columns == 1)
        pen.add("path", d=grid.squares(-0.5), fill="none", stroke=theme.WHITE, stroke_width=2)
        pen.add("path", d=grid.squares(0.5), fill="none", stroke=theme.RULE)

    return paint


def marked(pair: Pair | None) -> Layer:
    return lambda pen, grid: pen.outline(grid.cell(pair).inset(-1)) if pair else None


def ringed(places: Iterable[int], dash: str | None = None) -> Layer:
    """Rings these pairs, given by their places in pair order."""

    def paint(pen: Pen, grid: Grid) -> None:
        style = {"stroke_width": 2.5 if grid.pitch > LINE else 1, "stroke_dasharray": dash}
        pairs = grid.pairs
        for place in places:
            pen.rect(grid.cell(pairs[place]), "none", stroke=INK, class_="mark", **style)

    return paint
