"""A chart with axes: what it holds, and its still picture for slides, reports and saved files."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.draw import theme
from explorer.draw.flow import column, row, sized
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Point, Rect
from explorer.draw.theme import INK, MUTED, SMALL, Look
from explorer.draw.words import text

Numbers = Sequence[float] | np.ndarray
Place = Callable[[float, float], Point]  # from a chart's x and y to the picture's


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    log: bool = False
    digits: int = 0  # after the point. With none, thousands are written 1k.
    name: str = ""  # of one value, in a hover label
    names: Sequence[str] = ()  # of the ticks at 0, 1, 2 and so on, for a still picture

    @staticmethod
    def decades(title: str, values: Sequence[float], name: str = "") -> "Axis":
        low, high = math.floor(math.log10(min(values))), math.floor(math.log10(max(values))) + 1
        return Axis(title, 10.0**low, 10.0**high, log=True, name=name)

    def share(self, value: float) -> float:
        scale = math.log10 if self.log else float
        within = min(max(value, self.low), self.high)
        return (scale(within) - scale(self.low)) / (scale(self.high) - scale(self.low))

    def ticks(self, most: int) -> list[float]:
        if self.names:
            return [*range(len(self.names))]
        if self.log:
            powers = range(
                math.ceil(math.log10(self.low) - 1e-9), math.floor(math.log10(self.high) + 1e-9) + 1
            )
            return [10.0**power for power in powers[:: math.ceil(len(powers) / most)]]
        rough = max((self.high - self.low) / most, 10.0**-self.digits)
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * k for k in (1, 2, 5, 10) if unit * k >= rough)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [round(k * step, 10) for k in range(first, last + 1)]

    def write(self, value: float) -> str:
        if self.names:
            return self.names[int(value)]
        for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
            if value >= size:
                return f"{value / size:g}{suffix}"
        return f"{value:g}" if self.log else theme.number(value, self.digits)


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    look: Look
    x: Numbers
    y: Numbers
    spread: tuple[Numbers, Numbers] | None = None  # the lowest and the highest at each x
    curve: bool = True  # its spread is a band. Else each point has a whisker.
    joined: bool = True
    dash: str | None = None
    marked: Sequence[int] | None = None  # the points that get a marker. None: all
    size: float = 6  # of a marker


@dataclass(frozen=True)
class Level:
    """A labelled line across the chart: dashed black for a truth, else dotted grey."""

    y: float
    label: str
    truth: bool = False

    @property
    def style(self) -> tuple[str, str]:
        return (INK, theme.TRUTH_DASH) if self.truth else (MUTED, "2 3")


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    series: Sequence[Series]
    levels: Sequence[Level] = ()
    now: float | None = None  # an upright line at this x
    goal: tuple[float, float, str] | None = None  # shades what is left of x and above y


def marker(pen: Pen, at: Point, look: Look, size: float = 6, hollow: bool = False) -> None:
    corners = [(at[0] + size * dx, at[1] + size * dy) for dx, dy in theme.MARKERS[look.marker]]
    fill, edge = (theme.WHITE, look.colour) if hollow else (look.colour, theme.WHITE)
    pen.polygon(*corners, fill=fill, stroke=edge, stroke_width=1.5 if hollow else None)


def sample(look: Look | None, length: float = 14, dash: str | None = None) -> Part:
    """A series' marker on a short piece of its line. Without a look, a black line alone."""

    def paint(pen: Pen, at: Rect) -> None:
        y, ink = at.centre[1], look.colour if look else INK
        if length > 14:
            pen.line((at.x, y), (at.right, y), stroke=ink, stroke_width=2.5, stroke_dasharray=dash)
        if look:
            marker(pen, at.centre, look)

    return drawn(length, 16, paint)


def still(
    chart: Chart,
    height: float,
    size: float = SMALL,
    over: Callable[[Pen, Rect, Place], None] | None = None,
) -> Part:
    """Without the title of its y axis. `over` paints more, given the rectangle within the axes."""

    def paint(pen: Pen, at: Rect) -> None:
        plot = Rect(
            at.x + 42,
            at.y + 10,
            at.width - 58,
            at.height - 20 - size - (size + 6) * bool(chart.x.title),
        )

        def place(x: float, y: float) -> Point:
            across, up = chart.x.share(x), chart.y.share(y)
            return plot.x + plot.width * across, plot.bottom - plot.height * up

        with pen.named("axes"):
            _axes(pen, plot, chart, size)
        if chart.goal:
            right, floor = place(*chart.goal[:2])
            shaded = Rect(plot.x, plot.y, right - plot.x, floor - plot.y)
            pen.rect(shaded, theme.LILAC, stroke=theme.PURPLE)
            pen.text(plot.x + 10, plot.y + 15, chart.goal[2], 15, theme.PURPLE, bold=True)
        if chart.now is not None:
            pen.line(place(chart.now, chart.y.low), place(chart.now, chart.y.high), stroke_width=2)
        for level in chart.levels:
            (ink, dash), (_, y) = level.style, place(chart.x.low, level.y)
            pen.line(
                (plot.x, y), (plot.right, y), stroke=ink, stroke_width=1.5, stroke_dasharray=dash
            )
            pen.text(plot.right - 4, y - 11, level.label, ink=ink, anchor="end")
        for one in chart.series:
            points, ink = list(map(place, one.x, one.y)), one.look.colour
            lows, highs = (list(map(place, one.x, edge)) for edge in one.spread or ((), ()))
            if lows and one.curve:
                pen.polygon(*lows, *highs[::-1], fill=ink, opacity="0.18")
            for ends in () if one.curve else zip(lows, highs, strict=True):
                pen.line(*ends, stroke=ink, stroke_width=2)
            if one.joined:
                pen.line(*points, stroke=ink, stroke_width=2.5, stroke_dasharray=one.dash)
            for k in range(len(points)) if one.marked is None else one.marked:
                marker(pen, points[k], one.look, one.size)
        if over:
            over(pen, plot, place)

    return drawn(420, height, paint, 300, grows=True)


def keyed(
    plot: Part, chart: Chart, entry: Callable[[Part, str], Part] = lambda part, _: part
) -> Part:
    """A plot above its legend. `entry` may alter the part that names each series."""

    def named(one: Series) -> Part:
        mark = sample(one.look, 44 if one.joined else 14, one.dash)
        return entry(sized(row(mark, text(one.name), gap=5), height=24), one.name)

    key = row(*(named(one) for one in chart.series if one.name), gap=14)
    return column(plot, Part(0, 0, key.lay), gap=2)  # it asks for no width of its own


def _axes(pen: Pen, plot: Rect, chart: Chart, size: float) -> None:
    for tick in chart.y.ticks(max(3, int(plot.height / 46))):
        y = plot.bottom - plot.height * chart.y.share(tick)
        pen.line((plot.x, y), (plot.right, y), stroke=theme.FAINT)
        pen.text(plot.x - 6, y, chart.y.write(tick), size, MUTED, anchor="end")
    for tick in chart.x.ticks(max(2, int(plot.width / 60))):
        x = plot.x + plot.width * chart.x.share(tick)
        pen.line((x, plot.bottom), (x, plot.bottom + 4), stroke=MUTED)
        pen.text(x, plot.bottom + 1 + size, chart.x.write(tick), size, MUTED, anchor="middle")
    pen.line((plot.x, plot.y), (plot.x, plot.bottom), (plot.right, plot.bottom), stroke=MUTED)
    pen.text(plot.centre[0], plot.bottom + 7 + 2 * size, chart.x.title, size + 1, anchor="middle")
