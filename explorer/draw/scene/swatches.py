"""The real colours of values that are colours. A name always goes with one."""

import colorsys

from explorer.data.dataset import Dataset
from explorer.data.worlds import hues
from explorer.draw.flow import row
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Point
from explorer.draw.theme import MUTED

RADIUS = 6


def value_colours(dataset: Dataset, i: int) -> list[str | None]:
    """One for each id of field i, as in `Names.values`. None for a value that is no colour."""
    turns = hues(dataset, i)
    colours = [] if turns is None else [_hex(turn) for turn in turns]
    return [*colours, *[None] * (dataset.sizes[i] - len(colours))]


def _hex(turn: float) -> str:
    return "#" + bytes(round(255 * one) for one in colorsys.hsv_to_rgb(turn, 0.82, 0.93)).hex()


def swatch(pen: Pen, at: Point, colour: str, radius: float = RADIUS) -> None:
    pen.add("circle", cx=at[0], cy=at[1], r=radius, fill=colour, stroke=MUTED, stroke_width=0.75)


def with_swatch(name: Part, colour: str | None) -> Part:
    """A value's name, after its colour if it has one."""
    if colour is None:
        return name
    dot = drawn(2 * RADIUS, 2 * RADIUS, lambda pen, at: swatch(pen, at.centre, colour))
    return row(dot, name, gap=5, wraps=False)
