"""A picture is nested Parts. Each knows how wide it needs to be, and fits the width it gets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from explorer.draw.pen import Pen, Rect

Value = float | str
Line = tuple[str, str, str, list[Value]]  # of the CSV: what, row, column, a value for each frame
Paint = Callable[[Pen, Rect], None]


class Box(NamedTuple):
    """A Part at one width."""

    width: float
    height: float
    paint: Paint
    stretches: bool = False  # to the height of its row

    def put(self, pen: Pen, x: float, y: float) -> None:
        self.paint(pen, Rect(x, y, self.width, self.height))


@dataclass
class Part:
    least: float  # a row wraps before it makes the part narrower. Alone, it still has to fit.
    most: float  # the width that it would like
    lay: Callable[[float], Box]
    grows: bool = False  # it takes what its neighbours leave
    numbers: list[Line] = field(default_factory=list)

    def record(
        self,
        what: str,
        values: Any,
        rows: Sequence[str] = (),
        columns: Sequence[str] = (),
        replayed: bool = False,  # the first axis of `values` is the frame
    ) -> "Part":
        """Put a value, a column or a table in the figure's CSV. NaN makes no line."""
        film = np.asarray(values if replayed else [values])
        film = film.reshape(len(film), film.shape[1] if film.ndim > 1 else 1, -1)
        self.numbers += [
            (what, rows[r] if rows else str(r + 1), columns[c] if columns else str(c + 1), track)
            for r, row in enumerate(np.moveaxis(film, 0, -1).tolist())
            for c, track in enumerate(row)
            if track[-1] == track[-1]
        ]
        return self


def drawn(
    width: float, height: float, paint: Paint, least: float | None = None, grows: bool = False
) -> Part:
    """A part that is painted by hand, in whatever rectangle it is given."""

    def lay(room: float) -> Box:
        return Box(room if grows else min(room, width), height, paint)

    return Part(width if least is None else least, width, lay, grows)


def scaled(width: float, height: float, paint: Paint, least: float) -> Part:
    """The same, for a part that keeps its shape as it shrinks."""

    def lay(room: float) -> Box:
        return Box(min(room, width), height * min(1, room / width), paint)

    return Part(least, width, lay)


def space(width: float = 0, height: float = 0, grows: bool = False) -> Part:
    return drawn(width, height, lambda pen, at: None, grows=grows)
