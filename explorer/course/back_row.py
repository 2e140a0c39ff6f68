"""Pieces for slides, which the back row must be able to read."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.draw.cells import fill
from explorer.draw.flow import either, row
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import MUTED, SMALL, Scale
from explorer.draw.words import text

SIZE = 20  # of text
PROJECTOR = 900  # px: the least width at which a slide has that size


def for_any_screen(picture: Callable[[float], Part]) -> Part:
    """`picture` is given the size of its text: SIZE on a projector, and SMALL on a phone."""
    return either(replace(picture(SIZE), least=PROJECTOR), lambda: picture(SMALL))


def upright(said: str, height: float, size: float = SIZE) -> Part:
    """Names a table's rows."""

    def paint(pen: Pen, at: Rect) -> None:
        pen.text(*at.centre, said, size, MUTED, anchor="middle", turn=-90)

    return drawn(size + 2, height, paint)


def colour_key(low: str, high: str, scale: Scale, size: float = SMALL) -> Part:
    """A scale's colours, with words in place of numbers."""
    ramp = np.linspace(scale.low, scale.high, 7)[None, None]
    swatches = drawn(7 * size, size, lambda pen, at: fill(pen, at, ramp, scale))
    return row(text(low, size, MUTED), swatches, text(high, size, MUTED), gap=6)
