"""A Chart on a page: Plotly gives it hover, zoom and a legend that hides a series.

Its still picture holds its place, and is what shows until Plotly has loaded and drawn.
"""

import json
import math
from typing import Any

import numpy as np

from explorer.draw import font, theme
from explorer.draw.chart import Axis, Chart, Series, keyed, still
from explorer.draw.flow import repainted
from explorer.draw.lettering import plain
from explorer.draw.part import Paint, Part
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import INK, MUTED, SMALL

Json = dict[str, Any]


def live(chart: Chart, height: float, legend: bool = True) -> Part:
    def paint(pen: Pen, at: Rect, inner: Paint) -> None:
        across = plain(chart.x.name)
        traces = [trace for n, one in enumerate(chart.series) for trace in _traces(n, one, across)]
        # A zoom outlasts a redraw, while the chart is `of` the same thing.
        of = " ".join([chart.x.title, chart.y.title, *(level.label for level in chart.levels)])
        plot = {"at": at, "of": of, "data": traces, "layout": _layout(chart)}
        pen.plots.append(json.dumps(plot, default=lambda array: array.tolist()))
        with pen.group(data_name="still", data_at=json.dumps(at)):
            inner(pen, at)

    plot = repainted(still(chart, height), paint)
    return keyed(plot, chart, _switch) if legend else plot


def _switch(entry: Part, name: str) -> Part:
    """The legend is the picture's own, so that it flows, and so that a keyboard reaches it."""

    def paint(pen: Pen, at: Rect, still: Paint) -> None:
        with pen.group(data_series=name, role="button", tabindex=0, aria_label=name):
            still(pen, at)
            pen.hotspot(at)

    return repainted(entry, paint)


def _dash(dash: str | None) -> str:
    return ",".join(f"{length}px" for length in dash.split()) if dash else "solid"


def _format(axis: Axis) -> str:
    return f".{axis.digits + 2}f" if axis.digits else ","


def _traces(n: int, one: Series, across: str) -> list[Json]:
    ink, y, marked = one.look.colour, np.asarray(one.y), one.marked
    common = {"type": "scatter", "x": list(one.x), "meta": one.name, "cliponaxis": False}
    shown = np.isin(range(len(y)), range(len(y)) if marked is None else marked)
    line = common | {
        "y": y.round(6),
        "uid": f"line{n}",
        "name": plain(one.name),
        "mode": "lines+markers" if one.joined else "markers",
        "line": {"color": ink, "width": 2.5, "dash": _dash(one.dash)},
        "marker": {
            "color": ink,
            "symbol": one.look.marker,
            "size": 2 * one.size * shown,
            "opacity": 1,
            "line": {"color": theme.WHITE, "width": 1},
        },
        "hovertemplate": f"%{{fullData.name}}: <b>%{{y}}</b><br>{across}: %{{x}}<extra></extra>",
        "hoverlabel": {"bordercolor": ink},
    }
    if one.spread is None:
        return [line]
    low, high = map(np.asarray, one.spread)
    if not one.curve:
        whiskers = {"array": high - y, "arrayminus": y - low, "color": ink, "width": 0}
        return [line | {"error_y": whiskers | {"type": "data", "symmetric": False}}]
    band = common | {
        "x": [*one.x, *one.x[::-1]],
        "y": np.concatenate([low, high[::-1]]).round(4),
        "uid": f"band{n}",
        "mode": "none",
        "fill": "toself",
        "fillcolor": f"{ink}2E",
        "hoverinfo": "skip",
    }
    return [band, line]


def _axis(axis: Axis) -> Json:
    ends = [axis.low, axis.high]
    return {
        "type": "log" if axis.log else "linear",
        "range": [math.log10(end) for end in ends] if axis.log else ends,
        "hoverformat": _format(axis),
        "showline": True,
        "zeroline": False,
        "linecolor": MUTED,
        "gridcolor": theme.FAINT,
        "tickangle": 0,
        "ticklabeloverflow": "allow",
        "tickfont": {"color": MUTED},
    } | ({"dtick": 1, "tickformat": "~s"} if axis.log else {})


def _layout(chart: Chart) -> Json:
    """Its axes lie where the still picture's do."""
    lettering = {"family": font.FAMILY, "size": SMALL, "color": INK}
    foot = 24 + 20 * bool(chart.x.title)
    shapes: list[Json] = [
        {"xref": "paper", "x0": 0, "x1": 1, "y0": level.y, "y1": level.y}
        | {"line": {"color": level.style[0], "width": 1.5, "dash": _dash(level.style[1])}}
        for level in chart.levels
    ]
    if chart.now is not None:
        upright = {"x0": chart.now, "x1": chart.now, "yref": "paper", "y0": 0, "y1": 1}
        shapes.append(upright | {"line": {"color": theme.RULE, "width": 2}})
    return {
        "font": lettering,
        "margin": {"l": 42, "r": 16, "t": 10, "b": foot, "autoexpand": False},
        "xaxis": _axis(chart.x)
        | {
            "showgrid": False,
            "ticks": "outside",
            "title": {"text": chart.x.title, "standoff": 4, "font": {"size": 15}},
        },
        "yaxis": _axis(chart.y),
        "shapes": [shape | {"type": "line", "layer": "below"} for shape in shapes],
        "annotations": [
            {"text": plain(level.label), "font": {"color": level.style[0]}, "showarrow": False}
            | {"xref": "paper", "x": 1, "y": level.y, "xanchor": "right", "yanchor": "bottom"}
            for level in chart.levels
        ],
        "showlegend": False,
        "hoverlabel": {"bgcolor": theme.WHITE, "font": lettering},
    }
