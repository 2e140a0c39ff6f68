"""Square cells with a label for each row and each column."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from explorer.draw.lettering import width_of
from explorer.draw.part import Box, Paint, Part, space
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import MUTED, SMALL
from explorer.draw.triangle import spaced

LONGEST = 72  # label
PITCH = 13  # the least distance between two labels
LARGEST = 60  # cell
BAND = 9  # the room for a strip of colours
CAPTION = 120  # the width that a panel's words get, however narrow its cells
GAP, SIGN = 10, 22  # between two panels, without and with a sign


class Axis(NamedTuple):
    names: Sequence[str]
    colours: Sequence[str] = ()  # of values that are colours

    @property
    def band(self) -> float:
        return BAND * bool(self.colours)

    @property
    def margin(self) -> float:
        return 6 + self.band + min(LONGEST, max(width_of(one[:40], SMALL) for one in self.names))


class Panel(NamedTuple):
    cells: Paint  # paints them all
    above: Part | None = None
    below: Part | None = None
    sign: str = ""  # stands before it


def labelled(rows: Sequence[str], columns: Sequence[str], cells: Paint, depth: float = 262) -> Part:
    """`cells` paints all the cells, which are at most `depth` tall together."""
    return side_by_side(Axis(rows), Axis(columns), [Panel(cells)], depth)


def side_by_side(
    rows: Axis,
    columns: Axis,
    panels: Sequence[Panel],
    depth: float,  # of a panel's cells, at most
    least: float = 200,  # a panel takes a new line sooner than be narrower
    headed: bool = True,  # else a grid above this one names the columns
) -> Part:
    """Grids of the same rows and columns. Those on one line share the names of the rows."""
    left, top = rows.margin, columns.margin if headed else columns.band
    high, wide = len(rows.names), len(columns.names)
    ideal = min(LARGEST, depth / high)
    gap = SIGN if any(panel.sign for panel in panels) else GAP
    roomy = max(ideal * wide, CAPTION * any(panel.above or panel.below for panel in panels))
    least = min(roomy, least)

    def lay(room: float) -> Box:
        fitting = max(1, int((room - left + gap + 0.01) // (least + gap)))
        count = math.ceil(len(panels) / math.ceil(len(panels) / fitting))  # on a line
        slot = min(roomy, (room - left + gap) / count - gap)
        cell = min(ideal, slot / wide)
        above = [(panel.above or space()).lay(slot) for panel in panels]
        below = [(panel.below or space()).lay(slot) for panel in panels]
        head, foot = (max(box.height for box in boxes) for boxes in (above, below))
        line = head + top + cell * high + foot + GAP

        def paint(pen: Pen, at: Rect) -> None:
            for n, panel in enumerate(panels):
                x, y = at.x + left + n % count * (slot + gap), at.y + n // count * line + head
                grid = Rect(x, y + top, cell * wide, cell * high)
                panel.cells(pen, grid)
                if n % count == 0:
                    _name_rows(pen, grid, rows)
                _name_columns(pen, grid, columns, headed)
                above[n].put(pen, x, y - above[n].height)
                below[n].put(pen, x, grid.bottom)
                if panel.sign and n % count:
                    pen.text(x - gap / 2, grid.centre[1], panel.sign, 22, anchor="middle")
                elif panel.sign:
                    pen.text(x - gap / 2, y - above[n].height / 2, panel.sign, 22, anchor="middle")

        return Box(
            left + count * (slot + gap) - gap, math.ceil(len(panels) / count) * line - GAP, paint
        )

    needs, likes = (left + len(panels) * (slot + gap) - gap for slot in (least, roomy))
    return Part(needs, likes, lay)


def _name_rows(pen: Pen, grid: Rect, rows: Axis) -> None:
    cell, x = grid.height / len(rows.names), grid.x - rows.band
    for r, colour in enumerate(rows.colours):
        pen.rect(Rect(x, grid.y + r * cell, BAND - 3, cell), colour)
    for r in spaced(len(rows.names), cell, PITCH):
        y = grid.y + (r + 0.5) * cell
        pen.text(x - 5, y, rows.names[r], ink=MUTED, anchor="end", room=LONGEST)


def _name_columns(pen: Pen, grid: Rect, columns: Axis, headed: bool) -> None:
    cell, y = grid.width / len(columns.names), grid.y - columns.band
    for c, colour in enumerate(columns.colours):
        pen.rect(Rect(grid.x + c * cell, y, cell, BAND - 3), colour)
    for c in spaced(len(columns.names), cell, PITCH) if headed else ():
        x = grid.x + (c + 0.5) * cell
        pen.text(x, y - 5, columns.names[c], ink=MUTED, room=LONGEST, turn=-90)
