"""Axes, lines, bands and markers, on a Panel."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from explorer.draw import theme
from explorer.draw.canvas import Panel
from explorer.draw.theme import INK, MUTED, Look

_MARKERS = {
    "circle": [(math.cos(a), math.sin(a)) for a in np.linspace(0, 2 * math.pi, 12, endpoint=False)],
    "square": [(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)],
    "diamond": [(0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)],
    "up": [(0, -1.25), (1.2, 0.9), (-1.2, 0.9)],
    "down": [(0, 1.25), (1.2, -0.9), (-1.2, -0.9)],
}


def marker(panel: Panel, x: float, y: float, look: Look, size: float = 6) -> None:
    corners = [(x + size * dx, y + size * dy) for dx, dy in _MARKERS[look.marker]]
    panel.polygon(*corners, fill=look.colour, stroke=theme.WHITE)


def rounded(value: float) -> str:
    """1k, 10M"""
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:zg}".replace("-", "−")


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    log: bool = False
    write: Callable[[float], str] = rounded

    @staticmethod
    def decades(title: str, values: Sequence[float]) -> "Axis":
        low, high = math.floor(math.log10(min(values))), math.floor(math.log10(max(values))) + 1
        return Axis(title, 10.0**low, 10.0**high, log=True)

    def share(self, value: float) -> float:
        scale = math.log10 if self.log else float
        within = min(max(value, self.low), self.high)
        return (scale(within) - scale(self.low)) / (scale(self.high) - scale(self.low))

    def ticks(self, most: int) -> list[float]:
        if self.log:
            powers = range(round(math.log10(self.low)), round(math.log10(self.high)) + 1)
            return [10.0**power for power in powers[:: math.ceil(len(powers) / most)]]
        rough = (self.high - self.low) / most
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * k for k in (1, 2, 5, 10) if unit * k >= rough)
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [round(k * step, 10) for k in range(first, last + 1)]


@dataclass
class Chart:
    panel: Panel
    box: tuple[float, float, float, float]  # of the plot. Ticks and titles lie outside it.
    x: Axis
    y: Axis

    def __post_init__(self) -> None:
        left, top, width, height = self.box
        for tick in self.y.ticks(max(3, int(height / 46))):
            _, y = self.at(self.x.low, tick)
            self.panel.line((left, y), (left + width, y), stroke=theme.FAINT)
            self.panel.text(left - 6, y, self.y.write(tick), fill=MUTED, anchor="end")
        for tick in self.x.ticks(max(2, int(width / 60))):
            x, y = self.at(tick, self.y.low)
            self.panel.line((x, y), (x, y + 4), stroke=MUTED)
            self.panel.text(x, y + 15, self.x.write(tick), fill=MUTED, anchor="middle")
        self.panel.line(
            (left, top), (left, top + height), (left + width, top + height), stroke=MUTED
        )
        if self.x.title:
            self.panel.text(left + width / 2, top + height + 36, self.x.title, 15, anchor="middle")
        if self.y.title:
            x = max(2, left - 44)
            self.panel.text(x, top - 20, self.y.title, 15, bold=True, room=self.panel.width - x)

    def at(self, x: float, y: float) -> tuple[float, float]:
        left, top, width, height = self.box
        return left + width * self.x.share(x), top + height * (1 - self.y.share(y))

    def line(
        self,
        xs: Sequence[float] | np.ndarray,
        ys: Sequence[float] | np.ndarray,
        colour: str,
        dash: str | None = None,
    ) -> None:
        points = map(self.at, xs, ys)
        self.panel.line(*points, stroke=colour, stroke_width=2.5, stroke_dasharray=dash)

    def band(self, xs: np.ndarray, low: np.ndarray, high: np.ndarray, colour: str) -> None:
        edge = [*map(self.at, xs, low), *map(self.at, xs[::-1], high[::-1])]
        self.panel.polygon(*edge, fill=colour, opacity="0.18")

    def level(self, y: float, label: str, truth: bool = False, below: bool = False) -> None:
        """A labelled line across the chart: dashed black for a truth, else dotted grey."""
        start, end = self.at(self.x.low, y), self.at(self.x.high, y)
        ink, dash = (INK, theme.TRUTH_DASH) if truth else (MUTED, "2 3")
        self.panel.line(start, end, stroke=ink, stroke_width=1.5, stroke_dasharray=dash)
        self.panel.text(end[0] - 4, end[1] + (12 if below else -11), label, fill=ink, anchor="end")

    def end_labels(self, labels: Sequence[tuple[float, float, str, Look]]) -> None:
        """Name each line (x, y, name, look) right of the plot, moved apart, with a leader."""
        left, top, width, height = self.box
        ordered = sorted(labels, key=lambda label: -label[1])
        pitch, ys = 19, [self.at(x, y)[1] for x, y, _, _ in ordered]
        for n in range(1, len(ys)):
            ys[n] = max(ys[n], ys[n - 1] + pitch)
        for n in reversed(range(len(ys))):
            ys[n] = min(ys[n], ys[n + 1] - pitch if n + 1 < len(ys) else top + height)
        edge = left + width
        for at, (x, y, name, look) in zip(ys, ordered, strict=True):
            start = self.at(x, y)
            self.panel.line(
                start, (edge, start[1]), (edge + 20, at), stroke=look.colour, stroke_dasharray="1 2"
            )
            marker(self.panel, edge + 24, at, look)
            self.panel.text(edge + 35, at, name, room=self.panel.width - edge - 36)
