"""Test AUC against a cost: parameters, multiply-adds or megabytes."""

from collections.abc import Mapping, Sequence

import numpy as np

from explorer.analysis.comparison import Comparison
from explorer.analysis.standing import entry_names
from explorer.analysis.sweep import Sweep, line_name
from explorer.analysis.verdict import band
from explorer.draw.chart import Axis, Chart, Level, Place, Series, still
from explorer.draw.controls import button
from explorer.draw.figure import Figure
from explorer.draw.flow import column, row
from explorer.draw.lettering import width_of
from explorer.draw.pen import Pen, Rect
from explorer.draw.points import name_offsets
from explorer.draw.scene.actions import action
from explorer.draw.theme import SMALL
from explorer.draw.words import note
from explorer.text import Text
from explorer.topics.train import charts
from explorer.topics.train.settings import COSTS

ROOM = 12  # times the highest cost, so that names fit on its right
FOOT = 20  # px kept for the name of an entry that is below the chart
CLEAR = 11  # px between a point and any name


def _series(t: Text, sweep: Sweep, costs: Mapping[int, float]) -> list[Series]:
    """The points of one entry's sweep are joined."""
    c, series = sweep.comparison, []
    for line in sweep.lines:
        if known := {n: costs[n] for n in line.places if n in c.finished and n in costs}:
            mean, low, high = np.array([band(c.finished[n].test_auc) for n in known]).T
            style, dash = charts.looks_of(c.models)[line.places[0]]
            name, across = line_name(t, sweep, line), [*known.values()]
            series.append(Series(name, style, across, mean, (low, high), False, dash=dash, size=5))
    return series


def _name(
    pen: Pen, plot: Rect, place: Place, series: Sequence[Series], levels: Sequence[Level]
) -> None:
    """Each series at its last point, wherever there is room. The standings name them all."""
    spots = np.array([[place(one.x[-1], one.y[-1]) for one in series]])
    halves = np.array([(width_of(one.name, SMALL) / 2 + 2, SMALL / 2 + 2) for one in series])
    taken: list[tuple[float, ...]] = []  # each box's middle, half its width and half its height
    for one in series:
        for cost, low, high in zip(one.x, *one.spread or (), strict=True):
            (x, top), (_, foot) = place(cost, high), place(cost, low)
            taken.append((x, (top + foot) / 2, 7, max(7, (foot - top) / 2)))
    for level in levels:
        half, y = width_of(level.label, SMALL) / 2, place(1, level.y)[1]
        taken += [(plot.right - 4 - half, y - 11, half, 9), (plot.centre[0], y, plot.width, 0)]
    order = np.argsort(spots[0, :, 1]).tolist()
    offsets = name_offsets(spots, halves, order, CLEAR, plot, np.array(taken))
    for one, spot, offset, half in zip(series, spots[0], offsets[0], halves, strict=True):
        if not np.isnan(offset[0]):
            nearest = spot + np.clip(0, offset - half, offset + half)
            pen.line(tuple(spot), tuple(nearest), stroke=one.look.colour)
            x, y = spot + offset
            pen.text(x, y, one.name, anchor="middle", name="point")


def _straggler(c: Comparison, levels: Sequence[Level]) -> int | None:
    """The last entry, if making room for it would squeeze several others into one spot."""
    if len(c.finished) < 4:
        return None
    *others, last = c.finished
    rest = [auc for n in others for auc in c.finished[n].test_auc]
    span = max([*rest, *(level.y for level in levels)]) - min(rest)
    return last if min(rest) - c.finished[last].test_auc.max() > 2 * span else None


def sizes(t: Text, c: Comparison, sweep: str = "none", cost: str = COSTS[0]) -> Figure:
    names, levels = entry_names(t, c), charts.levels_on(t, c.dataset, "test")
    amounts = {n: charts.cost_of(c, n, cost) for n in range(len(c.models))}
    below = _straggler(c, levels)
    costs = {n: amount for n, amount in amounts.items() if amount and n != below}
    title = t("train.log_scale", cost=t(f"train.cost.{cost}"))
    across = Axis(
        title, min(costs.values(), default=1) / 2, max(costs.values(), default=1) * ROOM, log=True
    )
    aucs = [auc for n, run in c.finished.items() if n in costs for auc in run.test_auc]
    up = charts.auc_axis(t, [*aucs, *(level.y for level in levels if level.truth or not aucs)])
    series, shown = _series(t, Sweep(c, sweep), costs), [one for one in levels if one.y >= up.low]

    def over(pen: Pen, plot: Rect, place: Place) -> None:
        if below is not None:
            said = t("train.far_below", name=names[below], auc=c.finished[below].test_auc.mean())
            pen.text(plot.x + 6, plot.bottom - FOOT / 2, said, room=plot.width - 6, name="point")
        if series:
            _name(pen, plot._replace(height=plot.height - FOOT), place, series, shown)

    choices = (button(t(f"train.cost.{one}"), action(against=one), one == cost) for one in COSTS)
    absent = [names[n] for n in amounts if n not in costs and n != below]
    said = note(t("train.off_scale", names=t("list.comma").join(absent))) if absent else None
    plot = still(Chart(across, up, series, shown), charts.HEIGHT - 10, over=over)
    plot = column(plot, row(row(*choices, gap=5), said), gap=4)
    body = charts.beside_standings(t, c, Chart(across, up, series, levels), plot, cost=cost)
    return charts.lineup_figure(t, c, "sizes", charts.advised(t, c, body))
