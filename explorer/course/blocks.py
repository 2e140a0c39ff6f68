"""A whole model as a few large boxes, for the back row: one start, some paths, and one end."""

from collections.abc import Sequence
from typing import NamedTuple

from explorer.draw import theme
from explorer.draw.arrows import arrow, rightwards
from explorer.draw.flow import CENTRE, card, centred, column, either, row, sized
from explorer.draw.part import Box, Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import MUTED, PURPLE
from explorer.draw.words import text

END, FORK, GAP = (
    150,
    40,
    16,
)  # px: of the first and last boxes, of the arrows that part or meet, between paths
Size = tuple[float, float]


class Block(NamedTuple):
    name: str
    gives: str  # what comes out of it
    marked: bool = False


def _box(block: Block, size: float) -> Part:
    ink = PURPLE if block.marked else theme.INK
    name = text(block.name, size, ink, bold=True, across=CENTRE, least=40)
    gives = text(block.gives, max(14, size - 3), MUTED, across=CENTRE, least=40)
    return card(centred(name), centred(gives), chosen=block.marked, tinted=True, gap=2, down=CENTRE)


def _line(pen: Pen, *points: tuple[float, float]) -> None:
    pen.line(*points, stroke=MUTED, stroke_width=1.5)


def _across(start: Block, paths: Sequence[Sequence[Block]], end: Block, size: Size) -> Part:
    wide, high = size

    def box(block: Block, width: float = wide) -> Part:
        return sized(_box(block, 20), width, high)

    def lane(blocks: Sequence[Block]) -> Part:
        parts = (part for block in blocks for part in (rightwards(), box(block)))
        return row(*parts, gap=0, wraps=False)

    pitch = high + GAP
    tall = pitch * len(paths) - GAP

    def levels(at: Rect) -> list[float]:
        return [at.y + high / 2 + n * pitch for n in range(len(paths))]

    def fork(pen: Pen, at: Rect) -> None:
        for y in levels(at):
            _line(pen, (at.x, at.centre[1]), (at.right, at.centre[1]), (at.right, y))

    def join(pen: Pen, at: Rect) -> None:
        x, middle = at.centre
        for y in levels(at):
            arrow(pen, (at.x, y), (x, y), (x, middle), (at.right, middle))

    lanes = column(*map(lane, paths), gap=GAP)
    ends = drawn(FORK / 2, tall, fork), drawn(FORK, tall, join)
    return row(box(start, END), ends[0], lanes, ends[1], box(end, END), gap=0, wraps=False)


def _down(start: Block, paths: Sequence[Sequence[Block]], end: Block) -> Part:
    def lay(room: float) -> Box:
        width = (room + 4) / len(paths) - 4
        lanes = [[_box(block, 14).lay(width) for block in path] for path in paths]
        tall = max(sum(box.height + 18 for box in lane) for lane in lanes)

        def paint(pen: Pen, at: Rect) -> None:
            middle = at.centre[0]
            for n, lane in enumerate(lanes):
                left, y = at.x + n * (width + 4), at.y + 12
                x = left + width / 2
                _line(pen, (middle, at.y), (middle, y), (x, y))
                for box in lane:
                    arrow(pen, (x, y), (x, y + 18))
                    box.put(pen, left, y + 18)
                    y += box.height + 18
                foot = at.bottom - 18
                arrow(pen, (x, y), (x, foot), (middle, foot), (middle, at.bottom))

        return Box(room, tall + 42, paint)

    first, last = (centred(sized(_box(block, 17), 220)) for block in (start, end))
    return column(first, Part(0, 0, lay, grows=True), last, gap=0)


def blocks(start: Block, paths: Sequence[Sequence[Block]], end: Block, size: Size) -> Part:
    """`size` is that of a box on a path, where there is room to go from left to right."""
    return either(_across(start, paths, end, size), lambda: _down(start, paths, end))
