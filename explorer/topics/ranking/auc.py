"""What an AUC means: pairs in order, or the area under the curve that a threshold traces."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.ordering import MOST_PAIRS, Ordering, ordering
from explorer.data.truth import sigmoid
from explorer.draw import theme
from explorer.draw.chart import Axis, Chart, Level, Place, Series, still
from explorer.draw.controls import button
from explorer.draw.figure import Figure, Frame
from explorer.draw.flow import START, column, either, row, sized
from explorer.draw.part import Part
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action, edit
from explorer.draw.theme import BLUE, INK, ORANGE, PURPLE, WHITE, Look, number, percent
from explorer.draw.words import label, text
from explorer.settings import KIND
from explorer.text import Text
from explorer.topics.ranking.heaps import COLOURS, heaps_part
from explorer.topics.ranking.shared import Percent, figure, model_picker, waiting, whole_percent
from explorer.topics.ranking.users import users
from explorer.topics.view import Viewing

DRAWS = (1, 10, 1_000)  # pairs, at one press of a button
LINE = Look(PURPLE, "circle")


def _names(t: Text, order: Ordering) -> list[str]:
    keys = ("ranking.auc.others", "ranking.auc.clicks")
    return [t(key, count=count) for key, count in zip(keys, order.counts, strict=True)]


def _beside(heaps: Callable[[float], Part], panel: Callable[[float], Part]) -> Part:
    """Both take a height. On a phone they are short, so that they are in view together."""
    wide = row(heaps(350), sized(panel(290), 400), gap=28, down=START)
    return either(wide, lambda: column(heaps(180), panel(170)))


def pairs_part(t: Text, order: Ordering, count: int) -> Part:
    """The heaps with the last of so many pairs, beside the share that were in order."""

    def last_pair(pen: Pen, plot: Rect, x_of: Callable[[float], float]) -> None:
        logits, middle = order.pairs[:, count - 1], plot.centre[1]
        ends = [(x_of(logits[k]), middle + plot.height / 5 * (1 - 2 * k)) for k in (0, 1)]
        pen.line(*ends, stroke=INK, stroke_width=2)
        for (x, y), logit, colour in zip(ends, logits, COLOURS, strict=True):
            tag = Rect(min(max(x - 28, plot.x), plot.right - 56), y - 12, 56, 24)
            pen.rect(tag, WHITE, stroke=colour, stroke_width=2.5, rx=12)
            pen.text(*tag.centre, percent(float(sigmoid(logit))), 15, anchor="middle", bold=True)

    def heaps(height: float) -> Part:
        part = heaps_part(t, order.heaps, height, _names(t, order), last_pair if count else None)
        chances = sigmoid(order.pairs[:, count - 1]) if count else [np.nan, np.nan]
        return part.record(t("ranking.auc.csv.pair"), chances, _names(t, order))

    def settling(height: float) -> Part:
        at = np.unique(np.geomspace(1, max(count, 1), 120).round().astype(int))[: 120 * bool(count)]
        shares = order.running_share[at - 1]
        line = Series("", LINE, at, shares, marked=range(len(at))[-1:])
        chart = Chart(
            Axis(t("ranking.auc.drawn"), 1, MOST_PAIRS, log=True),
            Percent("", 0, 1),
            [line],
            [Level(order.auc, f"AUC {number(order.auc, 3)}", truth=True)],
        )
        plot = still(chart, height).record(t("ranking.auc.share"), shares, [*map(str, at)], [""])
        draws = (button(t(f"ranking.auc.draw.{n}"), edit("drawn", "step", n)) for n in DRAWS)
        again = button(t("ranking.auc.again"), action(drawn=0))
        buttons = row(*(draws if count < MOST_PAIRS else ()), again if count > 1 else None, gap=6)
        return column(buttons, text(t("ranking.auc.share"), bold=True), plot, gap=4)

    body = _beside(heaps, settling).record("AUC", order.auc).record(t("ranking.auc.drawn"), count)
    return body.record(t("ranking.auc.csv.counts"), order.counts, _names(t, order))


def pairs_said(t: Text, order: Ordering, count: int) -> str:
    if not count:
        return t("ranking.auc.no_pair")
    last = {0: "wrong", 0.5: "tied", 1: "right"}[order.in_order[count - 1]]
    share = f"{order.running_share[count - 1]:.{int(count > 100)}%}"
    so_far = [t("ranking.auc.so_far", count=count, share=share)] * (count > 1)
    return " ".join([t(f"ranking.auc.{last}"), *so_far])


def _pairs(now: Viewing, order: Ordering, controls: Part) -> Figure:
    t, count = now.t, min(now.settings.view.drawn, MOST_PAIRS)
    summary = t("ranking.auc.of_pairs", auc=number(order.auc, 3), share=f"{order.auc:.1%}")
    return figure(
        now, "auc", pairs_said(t, order, count), summary, controls, pairs_part(t, order, count)
    )


def _threshold(now: Viewing, order: Ordering, controls: Part) -> Figure:
    """The replay's frames are the thresholds."""
    t, edges, above = now.t, order.heaps.edges, order.heaps.above
    chances = ["0%", *map(percent, sigmoid(edges[1:-1]).tolist()), "100%"]
    passing = [[*map(whole_percent, shares)] for shares in above.tolist()]

    def cut(pen: Pen, plot: Rect, x_of: Callable[[float], float]) -> None:
        line = {"y": plot.y + 20, "width": 3, "height": plot.height - 40, "fill": INK}
        pen.add("rect", x=[x_of(edge) - 2 for edge in edges], **line)

    def heaps(height: float) -> Part:
        passes = np.arange(len(edges) - 1)[:, None] >= np.arange(len(edges))
        return heaps_part(t, order.heaps, height, _names(t, order), cut, 0.2 + 0.7 * passes)

    def area(pen: Pen, plot: Rect, place: Place) -> None:
        pen.polygon(*map(place, *order.roc), place(1, 0), fill=PURPLE, opacity="0.14")
        pen.line(place(0, 0), place(1, 1), stroke=theme.MUTED, stroke_dasharray="2 3")
        said = t("ranking.auc.area", auc=number(order.auc, 3))
        pen.text(plot.right - 8, plot.bottom - 16, said, 15, PURPLE, anchor="end", bold=True)
        xs, ys = map(list, zip(*map(place, *above), strict=True))
        pen.add("circle", cx=xs, cy=ys, r=7, fill=INK, stroke=WHITE, stroke_width=2)

    def curve(height: float) -> Part:
        line = Series("", LINE, order.roc[0], order.roc[1], marked=())
        chart = Chart(Percent("", 0, 1), Percent("", 0, 1), [line])
        others, clicks = (
            label(
                [t(f"ranking.auc.pass.{key}", share=one) for one in passing[k]], 15, ink, bold=True
            )
            for k, (key, ink) in enumerate((("others", BLUE), ("clicks", ORANGE)))
        )
        plot = still(chart, height + 10, over=area).record("AUC", order.auc)
        plot.record(t("ranking.auc.csv.roc"), order.roc.T, columns=_names(t, order))
        plot.record(t("ranking.auc.csv.passing"), above.T, _names(t, order), replayed=True)
        return column(clicks, plot, sized(others, across=1, grows=True), gap=0)

    k = min(now.settings.view.threshold, len(edges) - 1)
    values = {"chance": chances[k], "others": passing[0][k], "clicks": passing[1][k]}
    summary = t("ranking.auc.of_threshold", auc=number(order.auc, 3))
    body = _beside(heaps, curve).record(t("ranking.auc.as.threshold"), chances, replayed=True)
    body.record(t("ranking.auc.csv.counts"), order.counts, _names(t, order))
    frames = [Frame(chance, action(threshold=n)) for n, chance in enumerate(chances)]
    drawn = figure(now, "roc", t("ranking.auc.at_threshold", **values), summary, controls, body)
    return replace(drawn, frames=frames, frame=k)


def auc(now: Viewing) -> Figure:
    way, (run,) = now.settings.view.auc_as, now.runs
    ways = (
        button(now.t(f"ranking.auc.as.{one}"), action(auc_as=one), on=one == way)
        for one in KIND["auc_as"].options
    )
    controls = row(row(*ways, gap=4), model_picker(now), gap=16)
    if run is None:
        return waiting(now, "auc", controls)
    if way == "users":
        return users(now, run, controls)
    order = analysed(ordering, run, now.dataset)
    return (_pairs if way == "pairs" else _threshold)(now, order, controls)
