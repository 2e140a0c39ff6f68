"""Pieces that the pictures of many models share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from explorer.data.dataset import Pair
from explorer.data.names import Names
from explorer.draw import theme
from explorer.draw.cells import NUMBER_FITS, legend, matrix
from explorer.draw.controls import button, code_button, select
from explorer.draw.flow import CENTRE, card, centred, column, painted, row, rule, sized
from explorer.draw.lettering import width_of
from explorer.draw.part import Part
from explorer.draw.pen import Action, Pen, Rect
from explorer.draw.scene.actions import NEXT_ROW, action, edit
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import MUTED, RULE, SMALL, Scale
from explorer.draw.triangle import Layer, as_grid, heat, triangle
from explorer.draw.words import label, note, sign, text, title

MOST_OPTIONS = 200
BLOCK = 136  # the side of a matrix in a worked pair


@dataclass
class FieldRows:
    """A row for each of some fields. Columns that are made by it line up side by side."""

    scene: Scene
    fields: list[int]
    depth: float  # of all the rows, at most

    @property
    def pitch(self) -> float:
        return min(46, self.depth / len(self.fields))

    @property
    def high(self) -> float:
        return self.pitch - 4

    @property
    def caption(self) -> str:
        key = "fields" if len(self.fields) == self.scene.count else "some_fields"
        return self.scene.t(f"overview.{key}", shown=len(self.fields), count=self.scene.count)

    def each(self, draw: Callable[[int], Part]) -> Part:
        return column(*(sized(draw(i), height=self.pitch) for i in self.fields), gap=0)

    @cached_property
    def _indent(self) -> float:
        return max(width_of(self.scene.names.field(i)[:40], SMALL) for i in self.fields)

    def picker(self, i: int, marked: bool = False) -> Part:
        """A drop-down that changes field i of the impression."""
        names, now = self.scene.names, int(self.scene.x[i])
        values = names.values(i)
        ids = sorted({*range(min(len(values) - 1, MOST_OPTIONS)), now})
        options = [(values[k], edit("change", "put", i, k)) for k in ids]
        return select(names.field(i), options, ids.index(now), 176, self.high, self._indent, marked)


def pair_picker(names: Names, pair: Pair, width: float = 112) -> Part:
    """Two drop-downs with × between them: the way to any pair, by keyboard or at F=40."""
    fields, boxes = names.fields, []
    for side, kept in enumerate(reversed(pair)):
        others = [k for k in range(len(fields)) if k != kept]
        options = [(fields[k], edit("pair", "exchange", pair[side], k, kept)) for k in others]
        name = names.t(("figure.left_field", "figure.right_field")[side])
        boxes.append(select(name, options, others.index(pair[side]), width, marked=True))
    return row(boxes[0], text("×", 17), boxes[1], gap=4, wraps=False)


def opens_pair(pair: Pair) -> Action:
    return action(pair=pair)


def pair_heat(
    names: Names, values: np.ndarray | None, scale: Scale, name: str, *over: Layer, **how: Any
) -> Part:
    """A triangle that is coloured by values [frame, pair]. `how` goes to `triangle`."""
    fields = names.fields
    part = triangle(fields, heat(values, scale, name), *over, **how)
    if values is not None:
        part.record(name, as_grid(values), fields[1:], fields[:-1], replayed=True)
    return part


def coded(scene: Scene, part: Part, stage: str, name: str) -> Part:
    """The part, with a button that opens this stage's code, if the scene offers that."""
    if stage not in scene.stages:
        return part
    on = scene.settings.view.stage == stage
    opener = code_button(scene.t("figure.code", stage=name), action(stage="" if on else stage), on)
    return row(part, opener, gap=5, wraps=False)


def next_impression(scene: Scene) -> Part:
    return row(button(scene.t("figure.next"), NEXT_ROW), note(scene.impression))


def held_back(name: str = "", height: float = 0) -> Part:
    """In place of what a lecture reveals later."""
    return card(title(name), centred(sign("?", 72), max(0, height - 56)))


def block(
    values: np.ndarray,
    scale: Scale,
    name: str,
    caption: str = "",
    under: str = "",
    mark: tuple[int | None, int | None] = (None, None),
) -> Part:
    """In a worked pair, a vector [frame, d] or a matrix [frame, d, d] under its name.

    `mark` outlines a row or a column.
    """
    cell = min(46, BLOCK / values.shape[-1])
    grid, high = (values, None) if values.ndim == 3 else (values[:, None], max(cell, 30))
    spread = ""
    if cell < NUMBER_FITS:  # with no numbers, a block of small ones would be blank on one scale
        scale = theme.signed(values)
        spread = f"  ±{scale.high:.2g}"
    cells = matrix(grid, scale, cell * grid.shape[2], high, name)

    def frame(pen: Pen, at: Rect) -> None:
        pen.rect(at.inset(-0.5), "none", stroke=RULE)
        (r, c), side = mark, at.width / grid.shape[2]
        if r is not None:
            pen.outline(at._replace(y=at.y + r * side, height=side))
        if c is not None:
            pen.outline(at._replace(x=at.x + c * side, width=side))

    framed = painted(cells, frame)
    above = label(caption + spread, most=BLOCK + 50) if caption else text(name + spread, maths=True)
    below = label(under, SMALL, MUTED, most=BLOCK) if under else None
    return column(above, framed, below, gap=2, across=CENTRE)


def block_legend(scene: Scene, scale: Scale) -> Part | None:
    return legend(scale) if BLOCK / scene.settings.model.dim >= NUMBER_FITS else None


def worked_pair(
    scene: Scene,
    equation: str,
    stage: str,
    remark: str,
    steps: Sequence[Part],
    working: Callable[[int], list[str]] | None = None,
) -> Part:
    """The chosen pair and its equation, and then the arithmetic. `working` spells out one entry."""
    entry = scene.settings.view.entry
    values = label(" × ".join(map(scene.value, scene.pair)), 16, MUTED, most=120)
    about = column(
        pair_picker(scene.names, scene.pair),
        row(values, _entry_picker(scene, stage) if working else None, wraps=False),
        coded(scene, text(equation, 20, maths=True), stage, equation),
        note(remark, most=240),
        gap=6,
    )
    lines = (
        []
        if entry is None or working is None
        else [rule(), *(text(line, 16, maths=True, name="working") for line in working(entry))]
    )
    return card(row(about, *steps, gap=12, spread=True), *lines, tinted=True)


def _entry_picker(scene: Scene, stage: str) -> Part:
    t, entry = scene.t, scene.settings.view.entry
    options = [(t("figure.check"), edit("entry", "clear"))]
    options += [
        (t(f"figure.entry.{stage}", k=k + 1), action(entry=k))
        for k in range(scene.settings.model.dim)
    ]
    return select(t("figure.check"), options, 0 if entry is None else entry + 1, 116)


def scalar(name: str, value: float, digits: int = 2) -> Part:
    """In a worked line, one number under its name."""
    number = text(theme.number(value, digits), 22, bold=True, name=name).record(name, value)
    return column(text(name, maths=True), number, gap=2, across=CENTRE)


def after(symbol: str, part: Part) -> Part:
    """A step of a worked line. Its sign stays with it when the line wraps."""
    return row(sign(symbol), part, gap=12, wraps=False)


def factor(value: float) -> str:
    """With enough digits to multiply by hand, and in brackets if it is negative."""
    written = theme.number(value, 3)
    return f"({written})" if written.startswith("−") else written
