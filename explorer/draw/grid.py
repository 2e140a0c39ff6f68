"""Square cells with a label for each row and each column."""

from collections.abc import Sequence

from explorer.draw.lettering import width_of
from explorer.draw.part import Box, Paint, Part
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import MUTED, SMALL
from explorer.draw.triangle import spaced

LONGEST = 72  # label
PITCH = 13  # the least distance between two labels
LARGEST = 60  # cell


def labelled(rows: Sequence[str], columns: Sequence[str], cells: Paint, depth: float = 262) -> Part:
    """`cells` paints all the cells, which are at most `depth` tall together."""
    left, top = (
        6 + min(LONGEST, max(width_of(one[:40], SMALL) for one in side)) for side in (rows, columns)
    )
    ideal = min(LARGEST, depth / len(rows))

    def lay(room: float) -> Box:
        cell = min(ideal, (room - left) / len(columns))

        def paint(pen: Pen, at: Rect) -> None:
            grid = Rect(at.x + left, at.y + top, cell * len(columns), cell * len(rows))
            cells(pen, grid)
            for r in spaced(len(rows), cell, PITCH):
                y = grid.y + (r + 0.5) * cell
                pen.text(grid.x - 5, y, rows[r], ink=MUTED, anchor="end", room=LONGEST)
            for c in spaced(len(columns), cell, PITCH):
                x = grid.x + (c + 0.5) * cell
                pen.text(x, grid.y - 5, columns[c], ink=MUTED, room=LONGEST, turn=-90)

        return Box(left + cell * len(columns), top + cell * len(rows), paint)

    return Part(left + min(ideal * len(columns), 200), left + ideal * len(columns), lay)
