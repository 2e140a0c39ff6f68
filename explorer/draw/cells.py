"""Numbers as colour: matrices, vectors, bars and their legends. The first axis is the frame."""

import base64
import struct
import zlib
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from explorer.draw import theme
from explorer.draw.flow import repainted
from explorer.draw.part import Paint, Part, drawn, scaled
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import MUTED, SMALL, Scale

NUMBER_FITS = 30  # the narrowest cell that prints its number
MOST_RECTS = 150  # more cells than this, with no numbers, are one image


def fill(pen: Pen, at: Rect, values: np.ndarray, scale: Scale, numbered: bool = True) -> None:
    """Cover a rectangle with values [frame, row, column]. NaN leaves its cell out."""
    _, rows, columns = values.shape
    wide, high, index = at.width / columns, at.height / rows, scale.index(values)
    numbered = numbered and pen.numbered and wide >= NUMBER_FITS - 0.01 and high >= 16
    if not numbered and (rows * columns > MOST_RECTS or min(wide, high) < 6):
        images = _pngs(scale.palette.rgba[np.where(np.isnan(values), 255, index)])
        pen.add("image", href=images, preserveAspectRatio="none", **at._asdict())
        return
    gap, there = 1 if min(wide, high) >= 12 else 0, (values[-1] == values[-1]).tolist()
    roomy = numbered and wide >= 60 and np.nanmax(np.abs(values), initial=0) < 9.99
    size = int(max(SMALL, min(22, wide / (3 if roomy else 2.3), high / 1.8)))
    write, index = theme.number if roomy else theme.short, index.transpose(1, 2, 0)
    fills = scale.palette.fills[index].tolist()  # [row, column, frame]
    stamp = pen.stamp(wide - gap, high - gap)
    for r, c in product(range(rows), range(columns)):
        if there[r][c]:
            x, y = at.x + c * wide, at.y + r * high
            stamp(x, y, fills[r][c])
            if numbered:
                texts = [*map(write, values[:, r, c].tolist())]
                inks = scale.palette.inks[index[r, c]].tolist()
                middle = x + (wide - gap) / 2, y + (high - gap) / 2
                pen.text(*middle, texts, size, inks, anchor="middle")


def unnumbered(part: Part) -> Part:
    """The part, with colour alone in all its cells."""

    def paint(pen: Pen, at: Rect, inner: Paint) -> None:
        before, pen.numbered = pen.numbered, False
        inner(pen, at)
        pen.numbered = before

    return repainted(part, paint)


def _chunk(kind: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def _pngs(pixels: np.ndarray) -> list[str]:
    """For colours [frame, row, column], each four bytes. Pillow is slow to start each image."""
    frames, rows, columns = pixels.shape
    lines = np.zeros((frames, rows, 1 + 4 * columns), np.uint8)  # each begins with "no filter"
    lines[:, :, 1:] = np.ascontiguousarray(pixels).view(np.uint8)
    rgba = struct.pack(">IIBBBBB", columns, rows, 8, 6, 0, 0, 0)
    start, end = b"\x89PNG\r\n\x1a\n" + _chunk(b"IHDR", rgba), _chunk(b"IEND", b"")
    files = (start + _chunk(b"IDAT", zlib.compress(frame.data, 1)) + end for frame in lines)
    return [f"data:image/png;base64,{base64.b64encode(file).decode()}" for file in files]


def matrix(
    values: np.ndarray,  # [frame, row, column]
    scale: Scale,
    width: float,
    high: float | None = None,  # of a row. None makes the cells square.
    name: str = "",  # a named matrix is in the figure's CSV
    labels: tuple[Sequence[str], Sequence[str]] = ((), ()),  # for the CSV
) -> Part:
    """Its cells print their numbers if they can, and it gives up its width before it loses them."""
    _, rows, columns = values.shape

    def paint(pen: Pen, at: Rect) -> None:
        with pen.named(name):
            fill(pen, at, values, scale)

    numbered = NUMBER_FITS * columns
    least = numbered if numbered <= width else 0.8 * width
    if high is None:
        part = scaled(width, width * rows / columns, paint, least)
    else:
        part = drawn(width, high * rows, paint, least)
    return part.record(name, values, *labels, replayed=True) if name else part


def vector(values: np.ndarray, scale: Scale, width: float, high: float, name: str = "") -> Part:
    """Values [frame, entry], side by side."""
    return matrix(values[:, None], scale, width, high, name)


def bar(shares: Any, colours: Any, width: float, height: float = 18) -> Part:
    """A gauge, filled to a share from 0 to 1. Both may hold a value for each frame."""

    def paint(pen: Pen, at: Rect) -> None:
        pen.rect(at, theme.FAINT, rx=3)
        pen.rect(at, colours, width=(at.width * np.clip(shares, 0, 1)).tolist(), rx=3)

    return drawn(width, height, paint, 0.5 * width)


def gauge(values: np.ndarray, scale: Scale, width: float, height: float = 18) -> Part:
    """A bar from zero to the top of the scale, in the scale's colours, for values [frame]."""
    return bar(values / scale.high, scale.fill(scale.high * 0.25 + values * 0.75), width, height)


def swatch(colour: str, width: float = 14, height: float = 14) -> Part:
    return drawn(width, height, lambda pen, at: pen.rect(at, colour))


def legend(scale: Scale, width: float = 104) -> Part:
    """A colour bar with its ends written under it."""

    def paint(pen: Pen, at: Rect) -> None:
        ramp, y = np.linspace(scale.low, scale.high, 51)[None, None], at.y + 16
        with pen.named("legend"):
            fill(pen, at._replace(height=5.9), ramp, scale)
            pen.text(at.x, y, theme.short(scale.low) if scale.low else "0", ink=MUTED)
            pen.text(at.right, y, theme.short(scale.high), ink=MUTED, anchor="end")
            if scale.low:
                pen.text(at.centre[0], y, "0", ink=MUTED, anchor="middle")

    return drawn(width, 25, paint, min(width, 80))


def units(values: np.ndarray, scale: Scale, columns: int, pitch: float = 20) -> Part:
    """A layer's units, values [frame, unit], as rows of dots."""
    count = values.shape[1]

    def paint(pen: Pen, at: Rect) -> None:
        for n in range(count):
            x, y = at.x + (n % columns + 0.5) * pitch, at.y + (n // columns + 0.5) * pitch
            colours = scale.fill(values[:, n])
            pen.add("circle", cx=x, cy=y, r=0.4 * pitch, fill=colours, stroke=theme.RULE)

    return drawn(min(count, columns) * pitch, -(-count // columns) * pitch, paint)
