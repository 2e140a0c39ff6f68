"""A picture is nested Parts. Each knows how wide it needs to be, and fits the width it gets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from explorer.draw.pen import Pen, Rect, at_frame

Value = float | str
Paint = Callable[[Pen, Rect], None]


class Record(NamedTuple):
    """Numbers for the CSV. They are written out only if someone asks for it."""

    what: str
    film: np.ndarray  # [frame], [frame, row] or [frame, row, column]
    rows: Sequence[str]
    columns: Sequence[str]

    def lines(self, frame: int) -> list[tuple[str, str, str, Value]]:
        values = at_frame(self.film, frame)
        table = np.reshape(values, (len(values) if values.ndim else 1, -1)).tolist()
        rows, columns = (
            given or [str(n + 1) for n in range(size)]
            for given, size in ((self.rows, len(table)), (self.columns, len(table[0])))
        )
        return [
            (self.what, rows[r], columns[c], value)
            for r, line in enumerate(table)
            for c, value in enumerate(line)
            if value == value
        ]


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
    numbers: list[Record] = field(default_factory=list)

    def record(
        self,
        what: str,
        values: Any,
        rows: Sequence[str] = (),
        columns: Sequence[str] = (),
        replayed: bool = False,  # the first axis of `values` is the frame
    ) -> "Part":
        """Put a value, a column or a table in the figure's CSV. NaN makes no line."""
        self.numbers.append(
            Record(what, np.asarray(values if replayed else [values]), rows, columns)
        )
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
