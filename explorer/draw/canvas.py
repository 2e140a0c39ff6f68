"""A small SVG pen. A Figure is rows of Panels, and a narrow screen stacks a row's panels.

Replay: wherever an attribute or a text is a list, it holds one value for each frame. The last is
drawn, and the browser swaps in the others. Arrays of cells have the frame as their first axis.

Controls: an Action is what a click asks for. See actions.py.
"""

import base64
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

import numpy as np
from PIL import Image

from explorer.draw import theme
from explorer.draw.lettering import plain, shorten, svg_maths, width_of, wrap
from explorer.draw.theme import INK, MUTED, RULE, Scale

WIDTH = 980  # of a row of panels. It fills a 1280 px screen beside the sidebar.
SMALL = 14  # no text is smaller
NUMBER_FITS = 33  # the narrowest cell that prints its number
MOST_RECTS = 150  # more cells than this, with no numbers, are one image
Action = Mapping[str, str]
Value = float | str  # of a line of the CSV


def _value(value: Any) -> str:
    return str(value) if isinstance(value, str | int) else f"{value:.1f}".removesuffix(".0")


class Panel:
    def __init__(self, width: float, height: float, style: str = "") -> None:
        """`style` says what a narrow screen does with it: see assets/web/figure.css."""
        self.width, self.height, self.style = width, height, style
        self.parts: list[str] = []
        self.controls: list[str] = []  # HTML inputs, which an exported image leaves out
        self.numbers: list[tuple[str, str, str, list[Value]]] = []  # what, row, column, by frame

    def add(self, tag: str, inner: str | list[str] = "", /, **attributes: Any) -> None:
        """One element. `inner` is markup, or a list of plain texts for the frames."""
        frames: dict[str, list[str]] = {}
        written = ""
        for name, value in attributes.items():
            name = name.rstrip("_").replace("_", "-")
            if isinstance(value, list):
                if len(set(value)) > 1:
                    frames[name] = [_value(one) for one in value]
                value = value[-1]
            if value is not None:
                written += f' {name}="{plain(value) if isinstance(value, str) else _value(value)}"'
        if isinstance(inner, list):
            if len(set(inner)) > 1:
                frames["text"] = inner
            inner = plain(inner[-1])
        if frames:
            packed = json.dumps(frames, separators=(",", ":"), ensure_ascii=False)
            written += f" data-frames='{plain(packed).replace('&quot;', chr(34))}'"
        self.parts.append(f"<{tag}{written}>{inner}</{tag}>")

    def text(
        self,
        x: float,
        y: float,
        text: str | list[str],
        size: float = SMALL,
        fill: str | list[str] = INK,
        *,
        anchor: str | None = None,  # "middle" or "end"
        bold: bool = False,
        room: float | None = None,  # longer text is shortened, and whole on hover
        maths: bool = False,  # p_ij gets a subscript
        turn: int = 0,
        name: str | None = None,
    ) -> None:
        """One line, whose middle is at height y."""
        inner = text
        if isinstance(text, str):
            shown = text if room is None else shorten(text, room, size, bold)
            inner = svg_maths(shown, size) if maths else plain(shown)
            inner += f"<title>{plain(text[:500])}</title>" if shown != text else ""
        self.add(
            "text",
            inner,
            x=x,
            y=y + 0.35 * size,
            font_size=None if size == SMALL else size,
            fill=fill,
            text_anchor=anchor,
            font_weight="bold" if bold else None,
            transform=f"rotate({turn} {x:.1f} {y:.1f})" if turn else None,
            data_name=name,
        )

    def paragraph(
        self, x: float, y: float, room: float, text: str, size: float = SMALL, **style: Any
    ) -> float:
        """Wrapped text. Returns the height at which a next line would be."""
        style.setdefault("fill", MUTED)
        for line in wrap(text, room, size, style.get("bold", False)):
            self.text(x, y, line, size, room=None if style.get("maths") else room, **style)
            y += 1.36 * size
        return y

    def heading(self, x: float, title: str, note: str, room: float, page: str = "") -> None:
        """A column's title, which leads to `page`, with a quiet line under it."""
        with self.clickable({"page": page} if page else None, title):
            self.text(
                x, 12, title + " ›" * bool(page), 16, theme.PURPLE if page else INK, bold=True
            )
        self.text(x, 32, note, fill=MUTED, room=room)

    def rect(self, x: Any, y: Any, width: Any, height: Any, fill: Any, **style: Any) -> None:
        self.add("rect", x=x, y=y, width=width, height=height, fill=fill, **style)

    def outline(self, x: float, y: float, width: float, height: float) -> None:
        """Marks what is chosen."""
        self.rect(x, y, width, height, "none", stroke=INK, stroke_width=2.5, rx=3, class_="mark")

    def card(self, chosen: bool = False) -> None:
        stroke = {"stroke": theme.PURPLE if chosen else RULE, "stroke_width": 2 if chosen else 1}
        self.rect(4, 2, self.width - 8, self.height - 4, theme.WHITE, rx=10, **stroke)

    def line(self, *points: tuple[float, float], stroke: Any = RULE, **style: Any) -> None:
        self.add("polyline", points=_points(points), fill="none", stroke=stroke, **style)

    def polygon(self, *points: tuple[float, float], fill: str, **style: Any) -> None:
        self.add("polygon", points=_points(points), fill=fill, **style)

    def bar(self, x: float, y: float, size: tuple[float, float], values: Any, scale: Scale) -> None:
        """A gauge from zero to the top of the scale, for values [frame]."""
        self.rect(x, y, *size, theme.FAINT, rx=3)
        widths = (size[0] * np.clip(values / scale.high, 0, 1)).tolist()
        self.rect(x, y, widths, size[1], scale.fill(scale.high * 0.25 + values * 0.75), rx=3)

    def cells(
        self,
        x: float,
        y: float,
        values: np.ndarray,  # [frame, row, column]; NaN draws no cell
        scale: Scale,
        width: float,
        height: float | None = None,
        name: str = "",  # named cells are in the figure's CSV
        labels: tuple[Sequence[str], Sequence[str]] = ((), ()),  # for the CSV
        numbered: bool = True,
    ) -> None:
        """A grid of coloured cells, each width × height, which print their numbers if they fit."""
        height = height or width
        _, rows, columns = values.shape
        index = scale.index(values)
        numbered = numbered and width >= NUMBER_FITS and height >= 16
        self.parts.append(f'<g data-name="{plain(name)}">' if name else "<g>")
        if not numbered and (rows * columns > MOST_RECTS or min(width, height) < 6):
            frames = zip(index, np.isnan(values), strict=True)
            images = [_png(np.where(gaps, 255, frame), scale) for frame, gaps in frames]
            box = {"x": x, "y": y, "width": columns * width, "height": rows * height}
            self.add("image", href=images, preserveAspectRatio="none", **box)
        else:
            gap = 1 if min(width, height) >= 12 else 0
            roomy = width >= 60 and np.nanmax(np.abs(values), initial=0) < 9.99
            size = int(max(SMALL, min(22, width / (3.3 if roomy else 2.6), height / 2)))
            write = theme.number if roomy else theme.short
            fills, inks = scale.palette.fills[index], scale.palette.inks[index]
            for r, c in np.argwhere(~np.isnan(values[-1])).tolist():
                left, top = x + c * width, y + r * height
                self.rect(left, top, width - gap, height - gap, fills[:, r, c].tolist())
                if numbered:
                    texts = [write(v) for v in values[:, r, c].tolist()]
                    ink = inks[:, r, c].tolist()
                    middle = left + width / 2 - 0.5, top + height / 2
                    self.text(*middle, texts, size, ink, anchor="middle")
        self.parts.append("</g>")
        if name:
            self.record(name, values, *labels, replayed=True)

    def record(
        self,
        what: str,
        values: Any,
        rows: Sequence[str] = (),
        columns: Sequence[str] = (),
        replayed: bool = False,  # the first axis of `values` is the frame
    ) -> None:
        """Put a value, a column or a table in the figure's CSV. NaN makes no line."""
        film = np.asarray(values if replayed else [values])
        film = film.reshape(len(film), film.shape[1] if film.ndim > 1 else 1, -1)
        self.numbers += [
            (what, rows[r] if rows else str(r + 1), columns[c] if columns else str(c + 1), track)
            for r, row in enumerate(np.moveaxis(film, 0, -1).tolist())
            for c, track in enumerate(row)
            if track[-1] == track[-1]
        ]

    def legend(self, x: float, y: float, width: float, scale: Scale) -> None:
        """A colour bar with its ends written under it."""
        ramp = np.linspace(scale.low, scale.high, 51)[None, None]
        self.cells(x, y, ramp, scale, width / 51, 5.9)
        self.text(x, y + 17, theme.short(scale.low) if scale.low else "0", fill=MUTED)
        self.text(x + width, y + 17, theme.short(scale.high), fill=MUTED, anchor="end")
        if scale.low and width >= 80:
            self.text(x + width / 2, y + 17, "0", fill=MUTED, anchor="middle")

    @contextmanager
    def clickable(self, action: Action | None, label: str, focus: bool = True) -> Iterator[None]:
        """What is drawn inside answers a click. Without `focus`, give the keyboard a `select`."""
        if action is None:
            yield
            return
        keys = f' tabindex="0" role="button" aria-label="{plain(label)}"' if focus else ""
        self.parts.append(f'<g data-set="{plain(json.dumps(action))}"{keys}>')
        yield
        self.parts.append(f"<title>{plain(label)}</title></g>")

    def button(self, x: float, y: float, text: str, action: Action, on: bool = False) -> float:
        """A pill whose top left is (x, y). Returns where the next one would start."""
        width = width_of(text, 15, bold=True) + 22
        with self.clickable(action, text):
            fill, stroke = (theme.LILAC, theme.PURPLE) if on else (theme.WHITE, RULE)
            self.rect(x, y, width, 30, fill, stroke=stroke, rx=8)
            ink = theme.PURPLE if on else INK
            self.text(x + width / 2, y + 15, text, 15, ink, anchor="middle", bold=on)
        return x + width + 8

    def select(
        self,
        box: tuple[float, float, float, float],
        label: str,
        options: Sequence[tuple[str, Action]],
        chosen: int,
        prefix: str = "",
        marked: bool = False,
    ) -> None:
        """A drop-down: drawn in SVG, with the browser's own, transparent, on top."""
        x, y, width, height = box
        stroke = {"stroke": INK if marked else RULE, "stroke_width": 1.5 if marked else 1}
        self.rect(*box, theme.WHITE, rx=6, **stroke)
        middle, room = y + height / 2, width - 28
        needs = width_of(options[chosen][0], SMALL, marked)
        indent = min(max(68, width_of(prefix, SMALL) + 7), max(room - needs, room / 2)) * bool(
            prefix
        )
        if prefix:
            self.text(x + 8, middle, prefix, fill=MUTED, room=indent - 5)
        self.text(x + 8 + indent, middle, options[chosen][0], bold=marked, room=room - indent + 3)
        tip = x + width - 11
        self.polygon((tip - 4, middle - 2), (tip + 4, middle - 2), (tip, middle + 4), fill=MUTED)
        items = "".join(
            f'<option value="{plain(json.dumps(action))}"{" selected" * (k == chosen)}>'
            f"{plain(text[:80])}</option>"
            for k, (text, action) in enumerate(options)
        )
        self._control(box, f'<select aria-label="{plain(label)}">{items}</select>')

    def entry(
        self, box: tuple[float, float, float, float], label: str, value: float, action: Action
    ) -> None:
        """A number to edit. In `action`, # stands for what is typed."""
        self._control(
            box,
            f'<input type="number" step="any" value="{value:.12g}" aria-label="{plain(label)}" '
            f'data-template="{plain(json.dumps(action))}">',
        )

    def narrow_label(self, x: float, y: float, text: str, room: float) -> None:
        """A label for when panels are stacked, and the neighbour no longer names the row."""
        self._control((x, y - 9, room, 18), f'<div class="narrow">{plain(text[:80])}</div>')

    def _control(self, box: tuple[float, float, float, float], html: str) -> None:
        x, y, width, height = map(_value, box)
        place = f'x="{x}" y="{y}" width="{width}" height="{height}"'
        self.controls.append(f"<foreignObject {place}>{html}</foreignObject>")


class Band(list[Panel]):
    """A row of panels on one tinted card."""


@dataclass
class Figure:
    name: str  # for files
    summary: str  # one line that says in words what the picture shows
    rows: list[list[Panel]]
    frames: list[str] = field(default_factory=list)  # a label for each frame of the replay
    caveat: str = ""  # goes wherever the picture goes, such as "Untrained"
    headline: str = ""  # a result, stated above the picture

    GAP = 8

    def html(self, controls: bool = True) -> str:
        """For assets/web/figure.css."""

        def panel(p: Panel) -> str:
            drawn = f"<g>{''.join(p.parts)}</g>{''.join(p.controls) * controls}"
            svg = f'<svg viewBox="0 0 {p.width:g} {p.height:g}" font-size="{SMALL}">{drawn}</svg>'
            return f'<div class="panel {p.style}" style="--w:{p.width:g}">{svg}</div>'

        headline = f'<p class="headline">{plain(self.headline)}</p>' if self.headline else ""
        return headline + "".join(
            f'<div class="row{" band" * isinstance(row, Band)}">{"".join(map(panel, row))}</div>'
            for row in self.rows
        )

    def _earlier(self, frame: int) -> bool:
        """Any other frame stands for the trained model, as does one that the replay lacks."""
        return 0 <= frame < len(self.frames) - 1

    def svg(self, frame: int = -1) -> str:
        """The whole figure as one image. An earlier frame has its step in place of the results."""
        sheet, y = Panel(WIDTH, 0), 0.0
        summary, headline = self.summary, self.headline
        if earlier := self._earlier(frame):
            summary = headline = self.frames[frame]
        if self.caveat:
            y = sheet.paragraph(4, 12, WIDTH, self.caveat, 16, fill=theme.ORANGE, bold=True)
        if headline:
            y = sheet.paragraph(4, y + 14, WIDTH, headline, 19, fill=INK, bold=True)
        for row in self.rows:
            x, height = 0.0, max(panel.height for panel in row)
            if isinstance(row, Band):
                sheet.rect(0, y, WIDTH, height, theme.TINT, stroke=RULE, rx=10)
            for panel in row:
                sheet.add("g", "".join(panel.parts), transform=f"translate({x:g} {y:g})")
                x += panel.width
            y += height + self.GAP
        size = f'width="{WIDTH + 16}" height="{y + 8:g}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} '
            f'viewBox="-8 -8 {WIDTH + 16} {y + 8:g}" '
            f'font-family="{theme.FONT}" font-size="{SMALL}" style="image-rendering:pixelated">'
            f'<title>{plain(summary)}</title><rect x="-8" y="-8" {size} fill="#fff"/>'
            f"{_stopped(''.join(sheet.parts), frame if earlier else -1)}</svg>"
        )

    def numbers(self, frame: int = -1) -> list[tuple[str, str, str, Value]]:
        """The lines of the CSV: what, row, column, value."""
        at = frame if self._earlier(frame) else -1
        return [
            (what, row, column, track[at if len(track) > 1 else 0])
            for panels in self.rows
            for panel in panels
            for what, row, column, track in panel.numbers
        ]


def _stopped(markup: str, frame: int) -> str:
    """As the browser shows it at this frame, without the other frames."""
    root = ElementTree.fromstring(f"<g>{markup}</g>")
    for element in root.iterfind(".//*[@data-frames]"):
        for name, values in json.loads(element.attrib.pop("data-frames")).items():
            if name == "text":
                element.text = values[frame]
            else:
                element.set(name, values[frame])
    return ElementTree.tostring(root, encoding="unicode")


def _points(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _png(index: np.ndarray, scale: Scale) -> str:
    """Index 255 is transparent."""
    colours = np.zeros((256, 4), np.uint8)
    colours[:255, :3], colours[:255, 3] = scale.palette.rgb, 255
    file = io.BytesIO()
    Image.fromarray(colours[index]).save(file, "PNG", compress_level=1)
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
