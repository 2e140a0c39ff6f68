"""Arrows, for diagrams."""

import math

from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Point, Rect
from explorer.draw.theme import MUTED


def arrow(pen: Pen, *points: Point) -> None:
    """Through these points, with its head at the last."""
    (x0, y0), (x, y) = points[-2:]
    length = math.hypot(x - x0, y - y0)
    dx, dy = (x - x0) / length, (y - y0) / length
    base = x - 8 * dx, y - 8 * dy
    pen.line(*points[:-1], base, stroke=MUTED, stroke_width=1.5)
    corners = [(base[0] + side * dy, base[1] - side * dx) for side in (4.5, -4.5)]
    pen.polygon((x, y), *corners, fill=MUTED)


def rightwards(width: float = 20) -> Part:
    """It lengthens to fill its room."""

    def paint(pen: Pen, at: Rect) -> None:
        arrow(pen, (at.x, at.centre[1]), (at.right, at.centre[1]))

    return drawn(width, 10, paint, 12, grows=True)


def downwards(height: float = 20) -> Part:
    return drawn(
        10, height, lambda pen, at: arrow(pen, (at.centre[0], at.y), (at.centre[0], at.bottom))
    )


def branching(joins: bool = False) -> Part:
    """Downwards across its whole room: one way into two halves, or two halves into one way."""

    def paint(pen: Pen, at: Rect) -> None:
        x, y = at.centre
        for side in (x - at.width / 4, x + at.width / 4):
            start, end = (side, x) if joins else (x, side)
            arrow(pen, (start, at.y), (start, y - 3), (end, y - 3), (end, at.bottom))

    return drawn(40, 30, paint, grows=True)
