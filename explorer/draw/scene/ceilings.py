"""Seeds' AUCs as dots on a strip that runs from guessing to a world's ceiling."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.analysis.pairs_ceiling import pairs_ceiling
from explorer.data.dataset import Dataset
from explorer.draw import theme
from explorer.draw.chart import Axis
from explorer.draw.flow import row
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import INK, number
from explorer.draw.words import note
from explorer.text import Text
from explorer.training.metrics import ceiling

DOT = 4.5
DASHES = {"full": "4 2", "pairs": "1.5 2"}


@dataclass(frozen=True)
class Ceilings:
    full: float
    pairs: float | None  # if it is lower

    @staticmethod
    def of(world: Dataset) -> "Ceilings":
        full = ceiling(world)
        assert full is not None
        return Ceilings(full, pairs_ceiling(world))

    @property
    def marks(self) -> dict[str, float]:
        return ({"pairs": self.pairs} if self.pairs else {}) | {"full": self.full}

    def strip(self, aucs: Sequence[float], width: float = 100) -> Part:
        axis = Axis("", 0.5, max(self.full, 0.55) + 0.01)

        def paint(pen: Pen, at: Rect) -> None:
            def x(auc: float) -> float:
                return at.x + DOT + (at.width - 2 * DOT) * axis.share(auc)

            pen.rect(at._replace(y=at.y + 5, height=at.height - 10), theme.FAINT, rx=3)
            for name, auc in self.marks.items():
                _mark(pen, x(auc), at, name)
            for auc in aucs:
                dot = {"r": DOT, "fill": theme.PURPLE, "fill_opacity": 0.55, "class_": "mark"}
                pen.add("circle", cx=x(auc), cy=at.centre[1], **dot)

        return drawn(width, 20, paint, 50, grows=True)

    def key(self, t: Text) -> Part:
        def entry(name: str, auc: float) -> Part:
            line = drawn(4, 18, lambda pen, at: _mark(pen, at.centre[0], at, name))
            said = note(t(f"family.ceiling.{name}", auc=number(auc)))
            return row(line, said.record(t(f"family.csv.{name}"), auc), gap=4, wraps=False)

        return row(*(entry(*mark) for mark in self.marks.items()), gap=12)


def _mark(pen: Pen, x: float, at: Rect, name: str) -> None:
    pen.line((x, at.y), (x, at.bottom), stroke=INK, stroke_width=1.5, stroke_dasharray=DASHES[name])
