"""Tables of one pair's values, side by side, with named rows and columns."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.value_tables import Cells, likeness
from explorer.data.names import Names
from explorer.draw.cells import fill, legend
from explorer.draw.flow import column, either, row, sized
from explorer.draw.grid import Axis, Panel, side_by_side
from explorer.draw.part import Paint, Part
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.scene import Scene
from explorer.draw.scene.swatches import value_colours
from explorer.draw.theme import INK, MUTED, RULE, SMALL, TRUTH_DASH, Scale, number
from explorer.draw.words import label, note, text


class Table(NamedTuple):
    name: str  # stands above it, and in the CSV. Never a user's text.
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
            text(table.name, bold=True, maths=True, name="table") if headed else None,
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


def truth_table(scene: Scene, true: np.ndarray, scale: Scale) -> Table:
    return Table(scene.t("values.truth"), true[None], scale, true=True)


def against_truth(
    scene: Scene, name: str, film: np.ndarray, true: np.ndarray | None
) -> Part | None:
    """For under a table: how it correlates with the truth."""
    if true is None or np.ptp(true) < 1e-9:
        return None
    found = likeness(film, true)
    t = scene.t
    said = [t("values.blank") if np.isnan(r) else t("values.likeness", r=number(r)) for r in found]
    line = label(said, SMALL, MUTED)

    def two_lines() -> Part:
        halves = zip(*(one.partition(" ")[::2] for one in said), strict=True)
        return column(*(label([*half], SMALL, MUTED) for half in halves), gap=0)

    fitted = either(sized(line, line.most), two_lines)
    return fitted.record(t("figure.csv.versus_true"), found, [name], replayed=True)


def about_truth(scene: Scene) -> Part | None:
    """Says why the chosen pair's true table is missing or blank, if it is."""
    if (truth := scene.dataset.truth) is None:
        return note(scene.t("values.no_truth"))
    return None if truth.acts_alone(*scene.pair) else note(scene.t("values.no_interaction"))


def logit_key(scene: Scene, scale: Scale) -> Part:
    return row(
        note(scene.t("values.fewer")), legend(scale, 84), note(scene.t("values.more")), gap=6
    )


def left_out(names: Names, cells: Cells) -> Part | None:
    """Says so, if a field has more values than the table shows."""
    t, said, counts = names.t, [], {}
    for i, shown in zip(cells.pair, cells.shape, strict=True):
        if shown < (count := len(names.dataset.fields[i].values)):
            said.append(t("values.commonest", field=names.field(i)[:24], shown=shown, count=count))
            counts[names.field(i)] = shown, count
    if not said:
        return None
    words = note(" ".join(said))
    for field, both in counts.items():
        words.record(field, both, t.items("figure.csv.values"))
    return words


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
