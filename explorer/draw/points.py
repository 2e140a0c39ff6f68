"""Named points on a plane, which move in a replay."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.draw.lettering import shorten, width_of
from explorer.draw.part import Part, drawn, scaled
from explorer.draw.pen import Action, Pen, Point, Rect
from explorer.draw.theme import INK, MUTED, PURPLE, RULE, SMALL, WHITE, number

MARGIN = 0.13  # of the plane's side, kept for names
LONGEST_NAME = 8  # in ems
REACH = 20  # px from a point, within which a thumb picks it
# A name's possible places: how far from its point, and turned how far from straight outwards
_GAPS = np.repeat([3, 20, 40, 60], 12)
_TURNS = np.tile(np.radians([0, 30, -30, 60, -60, 90, -90, 120, -120, 150, -150, 180]), 4)


class Mark(NamedTuple):
    name: str
    colour: str | None = None
    action: Action | None = None
    bold: bool = False  # its name, which is also placed before the others
    chosen: bool = False
    square: bool = False  # tells a second set of points from the first
    named: bool = True  # on the plane


class Window(NamedTuple):
    """The square of the plane that is on screen. Both axes have one scale."""

    centre: np.ndarray
    side: float

    @staticmethod
    def around(places: np.ndarray) -> "Window":  # [..., 2]
        """It holds these places and the origin."""
        flat = np.vstack([places.reshape(-1, 2), [0, 0]])
        middle, extent = (flat.max(axis=0) + flat.min(axis=0)) / 2, np.ptp(flat, axis=0).max()
        return Window(middle, float(extent or 1) / (1 - 2 * MARGIN))

    def pixels(self, places: np.ndarray, at: Rect) -> np.ndarray:
        return at.centre + (places - self.centre) * (1, -1) * at.width / self.side


def points(
    film: np.ndarray,  # [frame, mark, 2]
    marks: Sequence[Mark],
    side: float = 420,
    window: Window | None = None,
    size: float = 15,  # of the names. One that finds no room is left out.
    frame: int = -1,  # the one that is drawn, in which a tap must find each point
    ruled: bool = True,  # a bar gives the scale
    kept_clear: np.ndarray | None = None,  # places [n, 2] that no name may cover
) -> Part:
    shown = window or Window.around(film)
    names = [shorten(mark.name, LONGEST_NAME * size, size, mark.bold) for mark in marks]
    boxes = [(width_of(n, size, m.bold) + 4, size + 2) for n, m in zip(names, marks, strict=True)]
    order = sorted(range(len(marks)), key=lambda k: (not marks[k].chosen, not marks[k].bold))

    def paint(pen: Pen, at: Rect) -> None:
        radius = max(5, at.width / (44 if len(marks) <= 16 else 66))
        spots = shown.pixels(film, at)
        with pen.named("axes"):
            _axes(pen, at, shown)
            taken = _ruler(pen, at, shown) if ruled else np.empty((0, 4))
        if kept_clear is not None:
            dots = shown.pixels(kept_clear, at)
            taken = np.vstack([taken, np.hstack([dots, np.full(dots.shape, 3)])])
        named = [k for k in order if marks[k].named]
        offsets = name_offsets(spots, np.array(boxes) / 2, named, radius + 3, at, taken)
        for k in reversed(order):
            apart = np.delete(np.abs(spots[frame] - spots[frame, k]).max(axis=1), k)
            reach = max(radius, apart.min(initial=2 * REACH) / 2)
            mark, path = marks[k], spots[:, k].tolist()
            with pen.moving(path) as spot, pen.clickable(mark.action, mark.name, focus=False):
                _name(pen, spot, offsets[:, k], names[k], boxes[k], size, mark, radius)
                _dot(pen, spot, mark, radius)
                pen.hotspot(Rect(*spot, 0, 0).inset(-min(reach, REACH)), rx=REACH)

    return scaled(side, side, paint, min(side, 280))


def thumbnail(
    places: np.ndarray, marks: Sequence[Mark], window: Window, caption: str, side: float
) -> Part:
    """One frame, [mark, 2], small and without names."""

    def paint(pen: Pen, at: Rect) -> None:
        pen.rect(at.inset(0.5), WHITE, stroke=RULE, rx=8)
        plane = Rect(at.x, at.bottom - side, side, side)
        for spot, mark in zip(window.pixels(places, plane).tolist(), marks, strict=True):
            _dot(pen, spot, mark._replace(chosen=False), 3.5)
        pen.text(at.x + 8, at.y + 13, caption, ink=MUTED, room=side - 12)

    return drawn(side, side + SMALL, paint)


def _dot(pen: Pen, spot: Point, mark: Mark, radius: float) -> None:
    place = {"cx": spot[0], "cy": spot[1]}
    edge = MUTED if mark.colour else WHITE
    style = {"fill": mark.colour or PURPLE, "stroke": edge, "stroke_width": 0.75}
    if mark.square:
        pen.add("rect", **Rect(*spot, 0, 0).inset(-0.85 * radius)._asdict(), **style)
    else:
        pen.add("circle", r=radius, **style, **place)
    if mark.chosen:
        pen.add("circle", r=radius + 3, fill="none", stroke=INK, stroke_width=2.5, **place)


def _name(
    pen: Pen,
    spot: Point,
    offsets: np.ndarray,  # [frame, 2], NaN where it has no room
    name: str,
    box: tuple[float, float],
    size: float,
    mark: Mark,
    radius: float,
) -> None:
    """With a line from its point, where it stands apart."""
    placed, half = ~np.isnan(offsets[:, 0]), np.divide(box, 2)
    offsets = np.where(placed[:, None], offsets, 0)
    nearest = np.minimum(np.maximum(offsets - half, 0), offsets + half)
    nearest[np.hypot(*nearest.T) < radius + 12] = 0
    if nearest.any():
        x, y = (spot + nearest).T.tolist()
        pen.add("line", x1=spot[0], y1=spot[1], x2=x, y2=y, stroke=MUTED, stroke_width=0.75)
    with pen.moving((spot + offsets).tolist()) as middle:
        said = [name if fits else "" for fits in placed.tolist()]
        pen.text(*middle, said, size, anchor="middle", bold=mark.bold)


def _axes(pen: Pen, at: Rect, window: Window) -> None:
    x, y = window.pixels(np.zeros(2), at).tolist()
    pen.rect(at.inset(0.5), "none", stroke=RULE, rx=10)
    pen.line((at.x, y), (at.right, y))
    pen.line((x, at.y), (x, at.bottom))


def _ruler(pen: Pen, at: Rect, window: Window) -> np.ndarray:
    """Returns the box of the scale's number, as [1, (x, y, half its width, half its height)]."""
    power = math.floor(math.log10(window.side / 5))
    unit = max(n * 10.0**power for n in (1, 2, 5) if n == 1 or n * 10.0**power <= window.side / 5)
    left, foot, said = at.x + 12, at.bottom - 14, number(unit, max(0, -power))
    right = left + unit * at.width / window.side
    pen.line((left, foot - 4), (left, foot), (right, foot), (right, foot - 4), stroke=MUTED)
    pen.text(right + 5, foot - 2, said, ink=MUTED)
    end = right + 5 + width_of(said, SMALL)
    return np.array([[(left + end) / 2, foot - 2, (end - left) / 2, SMALL / 2]])


def name_offsets(
    spots: np.ndarray,  # [frame, mark, 2]
    halves: np.ndarray,  # [mark, 2] of each name's box
    order: Sequence[int],
    radius: float,
    at: Rect,
    taken: np.ndarray,
) -> np.ndarray:
    """[frame, mark, 2] From each point to its name's middle, or NaN if no place is free.

    Names point outwards in the last frame, and keep that direction in the others if they can.
    """
    outwards = spots[-1] - spots[-1].mean(axis=0)
    angles = np.arctan2(outwards[:, 1], outwards[:, 0])[:, None] + _TURNS
    heading = np.stack([np.cos(angles), np.sin(angles)], axis=-1)  # [mark, place, 2]
    clear = (halves[:, None] + radius) / np.maximum(np.abs(heading), 1e-9)
    tried = heading * (clear.min(axis=-1) + _GAPS)[..., None]
    inside = np.array([at.width, at.height]) / 2 - 2
    offsets = np.full(spots.shape, np.nan)
    # All frames at once. x and y come first, since NumPy is slow on a short last axis.
    frames, count = np.arange(len(spots)), len(taken) + spots.shape[1]
    boxes = np.full((4, count + len(order), len(spots), 1), np.nan)  # [side, box, frame, 1]
    boxes[:, : len(taken)] = taken.T[:, :, None, None]
    boxes[:2, len(taken) : count], boxes[2:, len(taken) : count] = spots.T[..., None], radius
    for n, k in enumerate(order, count):
        x, y = middles = spots[:, k].T[..., None] + tried[k].T[:, None]  # [2, frame, place]
        (wide, high), (xs, ys, wides, highs) = halves[k], boxes[:, :n]
        hits = (np.abs(x - xs) < wide + wides) & (np.abs(y - ys) < high + highs)
        free = ~hits.any(axis=0)
        free &= np.abs(x - at.centre[0]) + wide <= inside[0]
        free &= np.abs(y - at.centre[1]) + high <= inside[1]
        placed = frames[free.any(axis=1)]
        first = free[placed].argmax(axis=1)
        offsets[placed, k] = tried[k, first]
        boxes[:2, n, placed, 0], boxes[2:, n] = middles[:, placed, first], halves[k, :, None, None]
    return offsets
