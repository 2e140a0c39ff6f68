"""Rows, columns, tables and cards of Parts. A part that is None is left out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from explorer.draw import theme
from explorer.draw.part import Box, Paint, Part, Record, drawn, space
from explorer.draw.pen import Action, Pen, Rect

START, CENTRE, END = 0.0, 0.5, 1.0  # where a part stands in the room that it does not need
GAP, PADDING = 8, 12


def _numbers(parts: Iterable[Part]) -> list[Record]:
    return [line for part in parts for line in part.numbers]


def _share_out(parts: Sequence[Part], room: float) -> list[float]:
    """Each gets its least, then more towards its most. Those that grow divide the rest."""
    least, most = sum(part.least for part in parts), sum(part.most for part in parts)
    if room < least:
        return [part.least * room / least for part in parts]
    if room < most:
        share = (room - least) / (most - least)
        return [part.least + share * (part.most - part.least) for part in parts]
    spare = (room - most) / max(1, sum(part.grows for part in parts))
    return [part.most + spare * part.grows for part in parts]


def _stack(boxes: Sequence[Box], gap: float, across: float) -> Box:
    def paint(pen: Pen, at: Rect) -> None:
        y = at.y
        for box in boxes:
            box.put(pen, at.x + across * (at.width - box.width), y)
            y += box.height + gap

    height = sum(box.height + gap for box in boxes) - gap
    return Box(max((box.width for box in boxes), default=0), max(0, height), paint)


def column(*parts: Part | None, gap: float = GAP, across: float = START) -> Part:
    present = [part for part in parts if part]
    return Part(
        max((part.least for part in present), default=0),
        max((part.most for part in present), default=0),
        lambda room: _stack([part.lay(room) for part in present], gap, across),
        any(part.grows for part in present),
        _numbers(present),
    )


def _line(parts: Sequence[Part], room: float, gap: float, down: float, spread: bool) -> Box:
    gaps = len(parts) - 1
    widths = _share_out(parts, room - gap * gaps)
    boxes = [part.lay(width) for part, width in zip(parts, widths, strict=True)]
    widths = [w if p.grows else b.width for p, b, w in zip(parts, boxes, widths, strict=True)]
    step = (room - sum(widths)) / gaps if spread and gaps else gap

    def paint(pen: Pen, at: Rect) -> None:
        x = at.x
        for box, width in zip(boxes, widths, strict=True):
            height = at.height if box.stretches else box.height
            box.paint(pen, Rect(x, at.y + down * (at.height - height), box.width, height))
            x += width + step

    return Box(sum(widths) + step * gaps, max(box.height for box in boxes), paint)


def row(
    *parts: Part | None,
    gap: float = GAP,
    down: float = CENTRE,
    across: float = START,  # of its lines, once it wraps
    spread: bool = False,  # the gaps widen until it fills its room
    wraps: bool = True,  # else its parts are squeezed
) -> Part:
    """Side by side, on as many lines as the parts need."""
    present = [part for part in parts if part]

    def lay(room: float) -> Box:
        lines: list[list[Part]] = []
        for part in present:
            needs = part.least + sum(one.least + gap for one in lines[-1]) if lines else 0
            if not lines or (wraps and needs > room + 0.01):
                lines.append([])
            lines[-1].append(part)
        return _stack(
            [_line(line, room, gap, down, spread) for line in lines], min(gap, GAP), across
        )

    gaps = gap * max(0, len(present) - 1)
    least, most = sum(part.least for part in present), sum(part.most for part in present)
    return Part(
        least + gaps, most + gaps, lay, any(part.grows for part in present), _numbers(present)
    )


def equals(*parts: Part, most: int = 0, gap: float = GAP, wraps: bool = True) -> Part:
    """Things to compare, all of one width, and at `most` so many to a line."""
    least, most = max(part.least for part in parts), most or len(parts)

    def lay(room: float) -> Box:
        count = max(1, min(most, int((room + gap) // (least + gap)))) if wraps else most
        width = (room + gap) / count - gap
        cells = (sized(part, width, down=START) for part in parts)
        return row(*cells, gap=gap, down=START).lay(room)

    needs = most * (least + gap) - gap
    return Part(needs, needs, lay, True, _numbers(parts))


def rule() -> Part:
    return drawn(0, 1, lambda pen, at: pen.line((at.x, at.y), (at.right, at.y)), grows=True)


def table(
    rows: Sequence[Sequence[Part | None]],
    align: str,  # a letter for each column: l, c or r
    head: Sequence[Part | None] = (),
    pitch: float = 0,  # the least height of a row
    gap: float = GAP,
    behind: Callable[[Pen, int, Rect], None] | None = None,  # paints under row n
    fills: bool = False,  # the gaps widen until it fills its room
) -> Part:
    if not rows:
        return space()
    cells = [[part or space() for part in line] for line in ([head] if head else []) + [*rows]]
    columns = [column(*parts) for parts in zip(*cells, strict=True)]
    across = [{"l": START, "c": CENTRE, "r": END}[letter] for letter in align]

    def lay(room: float) -> Box:
        widths = _share_out(columns, room - gap * (len(columns) - 1))
        boxes = [[p.lay(width) for p, width in zip(line, widths, strict=True)] for line in cells]
        step = (room - sum(widths)) / (len(widths) - 1) if fills else gap

        def line(n: int, in_line: list[Box]) -> Box:
            def paint(pen: Pen, at: Rect) -> None:
                if behind and n >= 0:
                    behind(pen, n, at)
                x, down = at.x, CENTRE if n >= 0 else START
                for box, width, share in zip(in_line, widths, across, strict=True):
                    y = at.y + down * (at.height - box.height)
                    box.put(pen, x + share * (width - box.width), y)
                    x += width + step

            height = max(pitch * (n >= 0), *(box.height for box in in_line))
            return Box(sum(widths) + step * (len(widths) - 1), height, paint)

        return _stack([line(n, in_line) for n, in_line in enumerate(boxes, -bool(head))], 0, START)

    return replace(row(*columns, gap=gap), lay=lay)


def either(wide: Part, narrow: Callable[[], Part]) -> Part:
    """The first if it has room. The second is made only if it is needed. The CSV is the first's."""

    def lay(room: float) -> Box:
        return (wide if wide.least <= room + 0.01 else narrow()).lay(room)

    return replace(wide, lay=lay, numbers=[*wide.numbers])


def sized(
    part: Part,
    width: float | None = None,  # in place of its own
    height: float = 0,  # at least
    across: float = START,
    down: float = CENTRE,
    grows: bool = False,
) -> Part:
    """The part within a space of its own."""
    least, most = (part.least, part.most) if width is None else (width, width)
    grows = grows or (part.grows and width is None)

    def lay(room: float) -> Box:
        room = room if grows else min(room, most)
        box = part.lay(room)

        def paint(pen: Pen, at: Rect) -> None:
            tall = at.height if box.stretches else box.height
            x, y = at.x + across * (room - box.width), at.y + down * (at.height - tall)
            box.paint(pen, Rect(x, y, box.width, tall))

        return Box(room, max(height, box.height), paint, box.stretches)

    return Part(least, most, lay, grows, [*part.numbers])


def centred(part: Part, height: float = 0) -> Part:
    return sized(part, height=height, across=CENTRE, grows=True)


def repainted(part: Part, paint: Callable[[Pen, Rect, Paint], None]) -> Part:
    def lay(room: float) -> Box:
        box = part.lay(room)
        return box._replace(paint=lambda pen, at: paint(pen, at, box.paint))

    return replace(part, lay=lay, numbers=[*part.numbers])


def painted(part: Part, over: Paint | None = None, under: Paint | None = None) -> Part:
    """The part, with more painted in its rectangle."""

    def paint(pen: Pen, at: Rect, inner: Paint) -> None:
        for layer in filter(None, (under, inner, over)):
            layer(pen, at)

    return repainted(part, paint)


def outlined(part: Part, chosen: bool = True) -> Part:
    return painted(part, lambda pen, at: pen.outline(at.inset(-2))) if chosen else part


def clickable(part: Part, action: Action | None, label: str, focus: bool = True) -> Part:
    def paint(pen: Pen, at: Rect, inner: Paint) -> None:
        with pen.clickable(action, label, focus):
            inner(pen, at)
            pen.hotspot(at, rx=3)

    return part if action is None else repainted(part, paint)


def card(
    *parts: Part | None,
    chosen: bool = False,
    tinted: bool = False,
    gap: float = GAP,
    down: float = START,
) -> Part:
    """A column in a frame. It fills its room, and is as tall as its row."""
    inner = column(*parts, gap=gap)
    edge = {"stroke": theme.PURPLE if chosen else theme.RULE, "stroke_width": 2 if chosen else 1}

    def lay(room: float) -> Box:
        box = inner.lay(room - 2 * PADDING)

        def paint(pen: Pen, at: Rect) -> None:
            pen.rect(at.inset(1), theme.TINT if tinted else theme.WHITE, rx=10, **edge)
            inside = at.inset(PADDING)
            box.put(pen, inside.x, inside.y + down * (inside.height - box.height))

        return Box(room, box.height + 2 * PADDING, paint, stretches=True)

    return Part(inner.least + 2 * PADDING, inner.most + 2 * PADDING, lay, True, inner.numbers)
