"""A small SVG pen.

Replay: wherever an attribute or a text is a list, it holds one value for each frame. One is
drawn, and the browser swaps in the others.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, partial
from json.encoder import encode_basestring, encode_basestring_ascii
from typing import Any, NamedTuple

from explorer.draw.lettering import Find, plain, shorten, svg_maths, with_terms
from explorer.draw.theme import INK, RULE, SMALL

Action = Mapping[str, str]  # what a click asks for: see scene/actions.py
Point = tuple[float, float]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, by: float) -> "Rect":
        return Rect(self.x + by, self.y + by, self.width - 2 * by, self.height - 2 * by)


_UNSAFE = re.compile("[<>&'\ufffe\uffff]")  # in JSON that stands between single quotes


def _track(name: str, film: list[str]) -> str:
    """One attribute's frames, as a member of the JSON in `data-frames`."""
    values = ",".join(map(encode_basestring, film))
    return f'"{name}":[{_UNSAFE.sub(lambda found: plain(found[0]), values)}]'


def written(action: Action) -> str:
    """As JSON. For so little, `json.dumps` takes several times as long."""
    quoted = encode_basestring_ascii
    return f"{{{', '.join([f'{quoted(key)}: {quoted(text)}' for key, text in action.items()])}}}"


@cache
def _attribute(name: str) -> str:
    return name.rstrip("_").replace("_", "-")


def at_frame(film: Any, frame: int) -> Any:
    """What never moves has one value for all the frames."""
    return film[frame if len(film) > 1 else 0]


def _place(at: Rect) -> str:
    return f'x="{at.x:.5g}" y="{at.y:.5g}" width="{at.width:.5g}" height="{at.height:.5g}"'


def _points(points: tuple[Point, ...]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


class Pen:
    def __init__(
        self,
        find: Find | None = None,  # picks out the terms that a click explains
        saved: bool = False,  # it draws for a file
        frame: int = -1,
        plays: bool = False,  # it also writes the other frames
    ) -> None:
        self._find, self.saved, self._frame, self._plays = find, saved, frame, plays
        self.numbered = True  # cells print their numbers, if they have room
        self.marks: list[str] = []
        self.controls: list[str] = []  # HTML inputs, which a saved image leaves out
        self.plots: list[str] = []  # for Plotly, as JSON: see plotly.py

    def add(self, tag: str, inner: str | list[str] = "", /, **attributes: Any) -> None:
        """One element. `inner` is markup, or a list of plain texts for the frames."""
        tracks, markup = [], ""
        for name, value in attributes.items():
            if type(value) is list:
                if self._moves(value):
                    film = [one if type(one) is str else f"{one:.5g}" for one in value]
                    tracks.append(_track(_attribute(name), film))
                value = at_frame(value, self._frame)
            if type(value) is str:
                markup += f' {_attribute(name)}="{plain(value)}"'
            elif value is not None:
                markup += f' {_attribute(name)}="{value:.5g}"'
        if type(inner) is list:
            if self._moves(inner):
                tracks.append(_track("text", inner))
            inner = plain(at_frame(inner, self._frame))
        if tracks:
            markup += f" data-frames='{{{','.join(tracks)}}}'"
        self.marks.append(f"<{tag}{markup}>{inner}</{tag}>")

    def _moves(self, film: list[Any]) -> bool:
        return self._plays and film.count(film[-1]) < len(film)

    def text(
        self,
        x: float,
        y: float,
        text: str | list[str],
        size: float = SMALL,
        ink: str | list[str] = INK,
        *,
        anchor: str | None = None,  # "middle" or "end"
        bold: bool = False,
        room: float | None = None,  # longer text is shortened, and whole on hover
        maths: bool = False,  # p_ij gets a subscript
        explain: bool = False,  # its terms
        turn: int = 0,
        name: str | None = None,
    ) -> None:
        """One line, whose middle is at height y."""
        inner = text
        if isinstance(text, str):
            shown = text if room is None else shorten(text, room, size, bold)
            write = partial(svg_maths, size=size) if maths else plain
            find = self._find if explain else None
            inner = with_terms(shown, find, write, "<tspan {}>{}</tspan>") if find else write(shown)
            inner += f"<title>{plain(text[:500])}</title>" if shown != text else ""
        self.add(
            "text",
            inner,
            x=x,
            y=y + 0.33 * size,
            font_size=None if size == SMALL else size,
            fill=ink,
            text_anchor=anchor,
            font_weight="bold" if bold else None,
            transform=f"rotate({turn} {x:.1f} {y:.1f})" if turn else None,
            data_name=name,
        )

    def rect(self, at: Rect, fill: str | list[str], width: Any = None, **style: Any) -> None:
        self.add(
            "rect",
            x=at.x,
            y=at.y,
            width=at.width if width is None else width,
            height=at.height,
            fill=fill,
            **style,
        )

    def stamp(self, width: float, height: float) -> Callable[[float, float, list[str]], None]:
        """A quicker `rect`, for many of one size. It takes x, y and each frame's theme colour."""
        size, comma = f'width="{width:.5g}" height="{height:.5g}"', '","'

        def put(x: float, y: float, fills: list[str]) -> None:
            look = f'fill="{at_frame(fills, self._frame)}"'
            if self._moves(fills):
                look += f""" data-frames='{{"fill":["{comma.join(fills)}"]}}'"""
            self.marks.append(f'<rect x="{x:.5g}" y="{y:.5g}" {size} {look}></rect>')

        return put

    def hotspot(self, at: Rect, **style: Any) -> None:
        """Unseen, for the pointer. A file has none, since some viewers would paint it black."""
        if not self.saved:
            self.rect(at, "transparent", **style)

    def outline(self, at: Rect) -> None:
        """Marks what is chosen."""
        self.rect(at, "none", stroke=INK, stroke_width=2.5, rx=3, class_="mark")

    def line(self, *points: Point, stroke: str = RULE, **style: Any) -> None:
        self.add("polyline", points=_points(points), fill="none", stroke=stroke, **style)

    def polygon(self, *points: Point, fill: str, **style: Any) -> None:
        self.add("polygon", points=_points(points), fill=fill, **style)

    @contextmanager
    def group(self, hover: str = "", **attributes: Any) -> Iterator[None]:
        self.add("g", **attributes)
        self.marks[-1] = self.marks[-1].removesuffix("</g>")
        find = self._find
        self._find = None if hover or "role" in attributes else find  # the click is the group's
        yield
        self._find = find
        self.marks.append(f"<title>{plain(hover)}</title></g>" if hover else "</g>")

    @contextmanager
    def moving(self, path: Sequence[Point]) -> Iterator[Point]:
        """What is drawn inside, at the point that this yields, glides along `path` in a replay."""
        left, top = at_frame(path, self._frame)
        shifts = [f"transform:translate({x - left:.1f}px,{y - top:.1f}px)" for x, y in path]
        with self.group(class_="moves", style=shifts) if self._plays else nullcontext():
            yield left, top

    def named(self, name: str) -> AbstractContextManager[None]:
        return self.group(data_name=name or None)

    def clickable(
        self, action: Action | None, label: str, focus: bool = True
    ) -> AbstractContextManager[None]:
        """What is drawn inside answers a click. Without `focus`, give the keyboard a `select`."""
        if action is None:
            return nullcontext()
        keys = {"tabindex": 0, "role": "button", "aria_label": label} if focus else {}
        return self.group(label, data_set=written(action), **keys)

    def target(self, at: Rect, action: Action, label: str) -> None:
        """One of many cells that answer a click. The keyboard needs a `select`."""
        if not self.saved:
            asks = f'class="target" data-set="{plain(written(action))}"'
            self.marks.append(
                f'<rect fill="transparent" {_place(at)} {asks}><title>{plain(label)}</title></rect>'
            )

    def control(self, at: Rect, html: str) -> None:
        """The browser's own input, transparent, over what is drawn here."""
        place = _place(at)
        ring = f'<rect class="focus" {place} rx="6" fill="none"></rect>'
        self.controls.append(f"<foreignObject {place}>{html}</foreignObject>{ring}")
