"""The scores of the clicks above a line, and those of the other rows below it."""

from collections.abc import Callable

import numpy as np

from explorer.analysis.ordering import Heaps
from explorer.data.truth import sigmoid
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import BLUE, INK, MUTED, ORANGE, SMALL, percent
from explorer.text import Text
from explorer.topics.ranking.shared import ROUND_CHANCES

COLOURS = (BLUE, ORANGE)  # of the other rows, and of the clicks
FOOT = 40  # for the axis
Over = Callable[[Pen, Rect, Callable[[float], float]], None]  # with the x of any logit


def _ticks(edges: np.ndarray, width: float) -> list[float]:
    """Chances. Round ones, if enough lie within the axis and clear of each other."""
    found: list[float] = []
    chances, last = np.array(ROUND_CHANCES), -np.inf
    places = (np.log(chances / (1 - chances)) - edges[0]) / np.ptp(edges) * width
    for chance, x in zip(ROUND_CHANCES, places, strict=True):
        if 14 < x < width - 14 and x > last + 42:
            found, last = [*found, chance], x
    return found if len(found) > 1 else sigmoid(np.quantile(edges, [0.1, 0.5, 0.9])).tolist()


def heaps_part(
    t: Text,
    heaps: Heaps,
    height: float,
    names: list[str],  # of the other rows, and of the clicks
    over: Over | None = None,
    opacity: np.ndarray | None = None,  # [bin, frame]
    axis: bool = True,
    size: float = SMALL,  # of its text
) -> Part:
    """Each heap has the same area, however few the clicks are."""
    edges, top = heaps.edges, heaps.shares.max()

    def paint(pen: Pen, at: Rect) -> None:
        plot = at._replace(height=at.height - FOOT * size / SMALL * axis)
        middle, reach, wide = plot.centre[1], plot.height / 2 - 20, plot.width / (len(edges) - 1)

        def x_of(logit: float) -> float:
            return plot.x + plot.width * float(np.clip((logit - edges[0]) / np.ptp(edges), 0, 1))

        for k, (shares, colour) in enumerate(zip(heaps.shares, COLOURS, strict=True)):
            for n in np.flatnonzero(shares):
                tall = reach * shares[n] / top
                cell = Rect(plot.x + n * wide, middle - tall * k, wide - 1, tall)
                pen.rect(cell, colour, opacity=0.55 if opacity is None else opacity[n].tolist())
            y = plot.y + size - 5 if k else plot.bottom - size + 5
            pen.text(plot.x, y, names[k], size + 1, colour, bold=True)
        pen.line((plot.x, middle), (plot.right, middle), stroke=INK)
        if axis:
            with pen.named("axes"):
                pen.line((plot.x, plot.bottom), (plot.right, plot.bottom), stroke=MUTED)
                for chance in _ticks(edges, plot.width * SMALL / size):
                    x = x_of(np.log(chance / (1 - chance)))
                    pen.line((x, plot.bottom), (x, plot.bottom + 4), stroke=MUTED)
                    pen.text(
                        x, plot.bottom + size - 1, percent(chance), size, MUTED, anchor="middle"
                    )
                title = t("ranking.auc.axis")
                pen.text(plot.centre[0], at.bottom - size / 2 - 1, title, size + 1, anchor="middle")
        if over:
            over(pen, plot, x_of)

    rows = [percent(chance, 3) for chance in sigmoid(edges[:-1]).tolist()]
    part = drawn(500, height, paint, 300, grows=True)
    return part.record(t("ranking.auc.csv.heaps"), heaps.shares.T, rows, names)
