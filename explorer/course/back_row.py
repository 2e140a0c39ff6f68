"""Pieces for slides, which the back row must be able to read."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from explorer.draw.cells import bar, fill
from explorer.draw.flow import either, row, sized
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import MUTED, SMALL, Scale, percent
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


def amount(
    share: float | None,
    ink: str,
    width: float,
    size: float,
    write: Callable[[float], str] = percent,
) -> Part:
    """A bar and its number. None withholds both."""
    said = text("?", size, MUTED) if share is None else text(write(share), size, bold=True)
    length = bar(share or 0, ink, width, 1.5 * size)
    return row(length, sized(said, max(said.most, 2.3 * size)), gap=size / 3, wraps=False)


def colour_key(ends: Iterable[str], scale: Scale, size: float = SMALL) -> Part:
    """A scale's colours, with words in place of numbers."""
    ramp = np.linspace(scale.low, scale.high, 7)[None, None]
    swatches = drawn(7 * size, size, lambda pen, at: fill(pen, at, ramp, scale))
    low, high = (text(said, size, MUTED) for said in ends)
    return row(low, swatches, high, gap=6)
