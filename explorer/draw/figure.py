"""A Figure: a picture with its words, for the page, as an image, and as numbers."""

from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.draw import font, theme
from explorer.draw.flow import column
from explorer.draw.lettering import Find, html_terms, plain
from explorer.draw.part import Part, Value
from explorer.draw.pen import Action, Pen
from explorer.draw.theme import SMALL
from explorer.draw.words import text

WIDTH = 980  # It fills a 1280 px screen beside the sidebar. A wider screen enlarges the picture.
NARROWEST = 280
MARGIN = 8  # of a saved image


def _drawn(body: Part, width: float, pen: Pen) -> tuple[Pen, float]:
    box = body.lay(width)
    box.put(pen, 0, 0)
    return pen, round(box.height + 2)


class Sheet(NamedTuple):
    """A Figure at one width, for assets/web/figure.js."""

    html: str
    plots: list[str]


class Frame(NamedTuple):
    """One of a replay's."""

    label: str
    pause: Action  # makes it the frame that is drawn


@dataclass
class Figure:
    name: str  # for files
    summary: str  # one line that says in words what the picture shows
    body: Part
    frames: list[Frame] = field(default_factory=list)
    caveat: str = ""  # goes wherever the picture goes, such as "Untrained"
    headline: str = ""  # a result, stated above the picture
    origin: str = ""  # the model and the data, for an image, which has no sidebar to name them
    frame: int = -1  # the one that is drawn, and that the words speak of
    quoted: bool = False  # its numbers are other people's, so no data or setting of ours applies

    def sheet(self, width: float = WIDTH, controls: bool = True, find: Find | None = None) -> Sheet:
        said = html_terms(self.headline, find, plain)
        pen, height = _drawn(self.body, width, Pen(find, frame=self.frame, plays=controls))
        inner = f"<g>{''.join(pen.marks)}</g>{''.join(pen.controls) * controls}"
        headline = f'<p class="headline">{said}</p>' if said else ""
        svg = f'<svg viewBox="0 0 {width:g} {height}" font-size="{SMALL}">{inner}</svg>'
        return Sheet(headline + svg, pen.plots)

    def svg(self, with_font: bool = True) -> str:
        """The whole figure as one image."""
        whole = column(
            text(self.caveat, 17, theme.ORANGE, bold=True) if self.caveat else None,
            text(self.headline, 20, bold=True) if self.headline else None,
            self.body,
            *(text(line, SMALL, theme.MUTED) for line in self.origin.splitlines()),
        )
        pen, height = _drawn(whole, WIDTH, Pen(saved=True, frame=self.frame))
        wide, high = WIDTH + 2 * MARGIN, height + 2 * MARGIN
        size = f'width="{wide}" height="{high}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {wide} {high}" '
            f'font-family="{font.FAMILY}" font-size="{SMALL}" text-rendering="geometricPrecision" '
            f'style="image-rendering:pixelated"><title>{plain(self.summary)}</title>'
            f'{f"<style>{font.embedded()}</style>" * with_font}<rect {size} fill="#fff"/>'
            f'<g transform="translate({MARGIN} {MARGIN})">{"".join(pen.marks)}</g></svg>'
        )

    def numbers(self) -> list[tuple[str, str, str, Value]]:
        """The lines of the CSV: what, row, column, value."""
        return [line for record in self.body.numbers for line in record.lines(self.frame)]
