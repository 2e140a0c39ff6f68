"""One theme: colours, colour scales, and how a number is written."""

import colorsys
import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL.ImageColor import getrgb

INK, MUTED, FAINT, RULE, TINT = "#1B1D23", "#555D6B", "#ECECF2", "#CFD3DB", "#F7F8FA"
BLUE, ORANGE, PURPLE, LILAC, WHITE = "#0072B2", "#D55E00", "#5B3A9B", "#EAE3F6", "#FFFFFF"
SMALL = 14  # px. No text is smaller.
TRUTH_DASH = "6 4"  # truth and ceilings are dashed black
MARKERS = {
    "circle": [(math.cos(a), math.sin(a)) for a in np.linspace(0, 2 * math.pi, 12, endpoint=False)],
    "square": [(-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)],
    "diamond": [(0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)],
    "triangle-up": [(0, -1.25), (1.2, 0.9), (-1.2, 0.9)],
    "triangle-down": [(0, 1.25), (1.2, -0.9), (-1.2, -0.9)],
}


def _ramp(*stops: str) -> np.ndarray:
    """255 colours, evenly through the stops."""
    at, channels = np.linspace(0, 254, len(stops)), np.array([getrgb(s) for s in stops]).T
    return np.stack([np.interp(range(255), at, c) for c in channels], 1).round().astype(np.uint8)


@dataclass(frozen=True, eq=False)
class Palette:
    rgb: np.ndarray  # [255, 3]
    rgba: np.ndarray  # [256], each four bytes as one number. The last is transparent.
    fills: np.ndarray
    inks: np.ndarray  # for text on each fill

    @staticmethod
    def through(*stops: str) -> "Palette":
        rgb = _ramp(*stops)
        luminance = (rgb / 255) ** 2.2 @ [0.2126, 0.7152, 0.0722]
        fills = np.array([f"#{bytes(colour).hex()}" for colour in rgb], object)
        rgba = np.zeros((256, 4), np.uint8)
        rgba[:255, :3], rgba[:255, 3] = rgb, 255
        inks = np.where(luminance < 0.19, "#fff", "#000").astype(object)
        return Palette(rgb, rgba.view(np.uint32)[:, 0], fills, inks)


_SIGNED, _GATES = Palette.through(BLUE, "#F8F8F8", ORANGE), Palette.through("#FAF9FD", PURPLE)


@dataclass(frozen=True)
class Scale:
    palette: Palette
    low: float
    high: float

    def index(self, values: np.ndarray) -> np.ndarray:
        share = (values - self.low) / (self.high - self.low)
        return np.rint(np.fmin(np.fmax(share, 0), 1) * 254).astype(np.uint8)  # NaN becomes 0

    def fill(self, values: np.ndarray) -> list[str]:
        return self.palette.fills[self.index(values)].tolist()


def _largest(arrays: tuple[np.ndarray, ...]) -> float:
    return max(float(np.fmax.reduce(np.abs(array), axis=None, initial=0)) for array in arrays)


def signed(*arrays: np.ndarray) -> Scale:
    """Blue through white to orange, centred on zero, wide enough for all these values."""
    limit = _largest(arrays) or 1.0
    return Scale(_SIGNED, -limit, limit)


def gated(*arrays: np.ndarray, least: float = 1.0) -> Scale:
    """White to purple, from zero to `least`, or further if the values go further."""
    return Scale(_GATES, 0.0, max(least, _largest(arrays)) or 1.0)


@cache
def pastel(index: int, lightness: float = 0.87) -> str:
    """Neighbouring indices get distant hues."""
    rgb = colorsys.hls_to_rgb((0.73 + 0.382 * index) % 1, lightness, 0.55)
    return "#" + bytes(round(255 * channel) for channel in rgb).hex()


@dataclass(frozen=True)
class Look:
    """How a model is drawn, on every page. Its marker tells it apart without colour."""

    colour: str
    marker: str

    def __post_init__(self) -> None:
        if self.marker not in MARKERS:
            raise ValueError(f"A marker is one of {', '.join(MARKERS)}; not {self.marker!r}.")


def number(value: float, digits: int = 2, sign: bool = False) -> str:
    """With a real minus sign, and never −0.00."""
    return f"{value:{'+' if sign else ''}z,.{digits}f}".replace("-", "−")


def short(value: float) -> str:
    """Narrow enough for a cell: .07, −.72, 1.4, −21."""
    if abs(value) < 0.995:
        return f"{value:z.2f}".replace("0.", ".").replace("-", "−")
    if abs(value) < 999.5:
        return number(value, 1 if abs(value) < 9.95 else 0)
    return f"{value:.0e}".replace("e+0", "e").replace("-", "−")


def each(values: np.ndarray, digits: int = 2) -> list[str]:
    """A number for each frame."""
    return [number(value, digits) for value in values.tolist()]


def percent(share: float, digits: int = 2) -> str:
    """In significant digits, since real click rates are small. Never rounded to a certainty."""
    if share < 0.0001:
        return "<0.01%"
    written = f"{100 * share:.{digits}g}"
    return f"{written}%" if float(written) < 100 else f">{100 - 10 ** (2 - digits)}%"
