"""Tables of one pair's values, side by side, with named rows and columns."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.value_tables import Cells
from explorer.data.names import Names
from explorer.draw.cells import fill
from explorer.draw.grid import Axis, Panel, side_by_side
from explorer.draw.part import Paint, Part
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.swatches import value_colours
from explorer.draw.theme import INK, RULE, TRUTH_DASH, Scale
from explorer.draw.words import text


class Table(NamedTuple):
    name: str  # stands above it, and in the CSV
    values: np.ndarray  # [frame, left, right]. What never moves has one frame.
    look: Scale | Paint  # its colours, or a painter of all its cells
    below: Part | None = None
    sign: str = ""  # stands before it
    true: bool = False  # the truth has a dashed frame
    marked: tuple[int, int] | None = None  # the row and column of a cell to outline


def value_tables(
    names: Names,
    cells: Cells,
    *tables: Table,
    side: float = 168,  # of a table, at most
    least: float = 120,  # a table takes a new line sooner than be narrower
    headed: bool = True,  # else tables above these give the titles and name the columns
    prefix: str = "",  # of each name in the CSV
) -> Part:
    """Cells that are large enough print their numbers."""
    rows, columns = (_axis(names, i, ids) for i, ids in zip(cells.pair, cells[1:], strict=True))
    panels = [
        Panel(
            _painter(table),
            text(table.name, bold=True, name="table") if headed else None,
            table.below,
            table.sign,
        )
        for table in tables
    ]
    depth = side * cells.shape[0] / max(cells.shape)
    part = side_by_side(rows, columns, panels, depth, least, headed)
    for table in tables:
        part.record(prefix + table.name, table.values, rows.names, columns.names, replayed=True)
        part.numbers += table.below.numbers if table.below else []
    return part


def _axis(names: Names, i: int, ids: np.ndarray) -> Axis:
    values, colours = names.values(i), value_colours(names.dataset, i)
    return Axis([values[k] for k in ids], [colour for k in ids if (colour := colours[k])])


def _painter(table: Table) -> Paint:
    def paint(pen: Pen, at: Rect) -> None:
        with pen.named(table.name):
            if isinstance(table.look, Scale):
                fill(pen, at, table.values, table.look)
            else:
                table.look(pen, at)
        edge = {"stroke": INK, "stroke_dasharray": TRUTH_DASH} if table.true else {"stroke": RULE}
        pen.rect(at.inset(-0.5), "none", **edge)
        if table.marked:
            (r, c), cell = table.marked, at.width / table.values.shape[2]
            pen.outline(Rect(at.x + c * cell, at.y + r * cell, cell, cell))

    return paint
