"""Buttons and drop-downs inside a picture."""

from collections.abc import Sequence

from explorer.draw import theme
from explorer.draw.lettering import plain, width_of
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Action, Pen, Rect, written
from explorer.draw.theme import INK, MUTED, RULE

HEIGHT, SIZE = 30, 15
INDENT, ARROW = 8, 20  # of a drop-down, before and after its words


def button(said: str, action: Action, on: bool = False, large: bool = False) -> Part:
    """A `large` one is for a thumb, and fills its room."""

    def paint(pen: Pen, at: Rect) -> None:
        fill, edge, ink = (theme.LILAC, theme.PURPLE, theme.PURPLE) if on else ("#fff", RULE, INK)
        if pen.saved and not on:  # it could do nothing there
            return
        with pen.group(class_=None if on else "offer"), pen.clickable(action, said):
            pen.rect(at.inset(0.5), fill, stroke=edge, rx=8)
            pen.text(*at.centre, said, SIZE, ink, anchor="middle", bold=on)

    return drawn(width_of(said, SIZE, bold=True) + 20, 44 if large else HEIGHT, paint, grows=large)


def code_button(name: str, action: Action, on: bool) -> Part:
    def paint(pen: Pen, at: Rect) -> None:
        if pen.saved:
            return
        with pen.clickable(action, name):
            pen.hotspot(at.inset(-8), class_="reach")  # for a thumb
            pen.rect(at, theme.PURPLE if on else theme.LILAC, rx=5)
            x, y = at.x + 9, at.centre[1]
            strokes = f"M{x:.1f} {y - 4:.1f}l-4 4 4 4m10-8l4 4-4 4m-3.5-9l-3 10"
            pen.add(
                "path",
                d=strokes,
                fill="none",
                stroke=theme.WHITE if on else theme.PURPLE,
                stroke_width=1.5,
                class_="mark",
            )

    return drawn(28, 18, paint)


def select(
    name: str,
    options: Sequence[tuple[str, Action]],
    chosen: int,
    width: float,
    height: float = HEIGHT,
    prefix: float = 0,  # with room for it, the name stands in the box too
    marked: bool = False,
) -> Part:
    """A drop-down: drawn in SVG, with the browser's own, transparent, on top."""
    value = options[chosen][0]

    def paint(pen: Pen, at: Rect) -> None:
        edge = {"stroke": INK if marked else RULE, "stroke_width": 1.5 if marked else 1}
        pen.rect(at.inset(1), theme.WHITE, rx=6, **edge)
        x, y, room = at.x + INDENT, at.centre[1], at.width - INDENT - ARROW
        indent = prefix and min(prefix + 6, max(room - width_of(value, SIZE, marked), room / 2))
        if prefix:
            pen.text(x, y, name, ink=MUTED, room=indent - 5)
        pen.text(x + indent, y, value, SIZE, bold=marked, room=room - indent + 2)
        if pen.saved:  # where nothing drops down
            return
        tip = at.right - 12
        pen.polygon((tip - 4, y - 2), (tip + 4, y - 2), (tip, y + 4), fill=MUTED, class_="offer")
        items = "".join(
            f'<option value="{plain(written(action))}"{" selected" * (k == chosen)}>'
            f"{plain(said[:80])}</option>"
            for k, (said, action) in enumerate(options)
        )
        pen.control(at, f'<select aria-label="{plain(name)}">{items}</select>')

    return drawn(width, height, paint, 0.8 * width)


def entry(pen: Pen, at: Rect, name: str, value: float, action: Action) -> None:
    """Lets the number that is drawn here be edited. In `action`, # stands for what is typed."""
    said = f'aria-label="{plain(name)}" data-template="{plain(written(action))}"'
    # A box of type number would drop what it does not know, and so read 1,5 as 15.
    pen.control(at, f'<input maxlength="20" autocomplete="off" value="{value:.12g}" {said}>')
