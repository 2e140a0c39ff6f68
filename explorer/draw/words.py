"""Words as Parts."""

from dataclasses import replace

from explorer.draw.flow import CENTRE, END, START, clickable
from explorer.draw.lettering import width_of, wrap
from explorer.draw.part import Box, Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import INK, MUTED, PURPLE, SMALL

LEADING = 1.3
_ANCHORS = {START: None, CENTRE: "middle", END: "end"}


def text(
    said: str,
    size: float = 15,
    ink: str = INK,
    *,
    bold: bool = False,
    maths: bool = False,  # p_ij gets a subscript. Never for users' text.
    name: str | None = None,
    across: float = START,
    least: float = 190,  # a longer text wraps sooner than its row does
    most: float = 960,
) -> Part:
    """On as many lines as it needs."""

    def lay(room: float) -> Box:
        room = min(room, most)
        lines = wrap(said, room, size, bold)

        def paint(pen: Pen, at: Rect) -> None:
            for n, line in enumerate(lines):
                pen.text(
                    at.x + across * at.width,
                    at.y + (n + 0.5) * LEADING * size,
                    line,
                    size,
                    ink,
                    anchor=_ANCHORS[across],
                    bold=bold,
                    room=None if maths or whole <= room else room,
                    maths=maths,
                    explain=True,
                    name=name,
                )

        width = min(room, max(width_of(line, size, bold) for line in lines))
        return Box(width, LEADING * size * len(lines), paint)

    whole = width_of(said, size, bold)
    return Part(min(whole, least, most), min(whole, most), lay)


def note(said: str, least: float = 190, most: float = 960) -> Part:
    return text(said, SMALL, MUTED, least=least, most=most)


def title(said: str, maths: bool = False) -> Part:
    return text(said, 18, bold=True, maths=maths)


def sign(said: str, size: float = 22) -> Part:
    return text(said, size, MUTED, maths=True)


def label(
    said: str | list[str],  # a list has a text for each frame
    size: float = 15,
    ink: str = INK,
    *,
    bold: bool = False,
    name: str | None = None,
    across: float = START,
    most: float = 300,
) -> Part:
    """One line, shortened if it must be, such as a user's name for a field."""

    def paint(pen: Pen, at: Rect) -> None:
        x, y, anchor = at.x + across * at.width, at.centre[1], _ANCHORS[across]
        pen.text(x, y, said, size, ink, anchor=anchor, bold=bold, room=at.width, name=name)

    texts = {said} if isinstance(said, str) else set(said)
    width = min(most, max(width_of(one[:200], size, bold) for one in texts))
    return drawn(width, LEADING * size, paint, min(width, 6 * size))


def tight(line: Part) -> Part:
    """A line of small text, with no space above or below it."""
    return replace(line, lay=lambda room: line.lay(room)._replace(height=SMALL))


def link(said: str, page: str = "") -> Part:
    """A stage's title, which leads to `page` if there is one."""
    words = text(said + " ›" * bool(page), 17, PURPLE if page else INK, bold=True)
    return clickable(words, {"page": page} if page else None, said)
