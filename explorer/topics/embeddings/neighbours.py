"""The chosen value's click rates, beside those of the values nearest to it and farthest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.analysis import embeddings
from explorer.analysis.tables import FEW
from explorer.draw.controls import select
from explorer.draw.flow import column, repainted, row, sized, table
from explorer.draw.lettering import width_of
from explorer.draw.part import Paint, Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action
from explorer.draw.scene.swatches import value_colours, with_swatch
from explorer.draw.theme import INK, MUTED, PURPLE, SMALL, TINT, number, pastel, percent
from explorer.draw.words import label, note, text
from explorer.topics.embeddings.field_map import NEIGHBOURS, FieldMap

BARS, LEAST_BARS = 280, 170  # px wide
NAMES, LONGEST_COLUMN = 120, 62  # px, for a row's name and for a column's
MOST_ENTRIES = 3  # of an embedding, that are written out


def points_of(gap: float) -> str:
    """A difference between rates, in percentage points."""
    return number(100 * gap, 1 if gap >= 0.01 else 2)


@dataclass(frozen=True, eq=False)
class Neighbours:
    values: FieldMap

    @cached_property
    def partner(self) -> embeddings.Partner:
        values = self.values
        return embeddings.partner(values.scene.dataset, values.field, values.commonest)

    @property
    def by(self) -> int:
        asked = self.values.scene.settings.view.rates_by
        return self.partner.field if asked in (None, self.values.field) else asked

    @cached_property
    def clicks(self) -> embeddings.ClickRates:
        values = self.values
        return embeddings.click_rates(values.scene.dataset, values.field, values.ids, self.by)

    @cached_property
    def gaps(self) -> np.ndarray:
        return self.clicks.gaps[self.values.chosen]

    @cached_property
    def roles(self) -> dict[int, str]:
        """The values that get a row."""
        others = self.values.others
        farthest = dict.fromkeys(others[NEIGHBOURS:][-1:], "farthest")
        return (
            {self.values.chosen: "chosen"} | dict.fromkeys(others[:NEIGHBOURS], "near") | farthest
        )

    def part(self, high: float) -> Part:
        """`high` is the height of each value's bars."""
        t, values, shown = self.values.scene.t, self.values, list(self.roles)
        rates, names = self.clicks.rates[shown], [values.names[k] for k in shown]
        top = float(np.fmax.reduce(rates, axis=None, initial=0)) or 1.0
        rows = [[self._name(k), self._bars(k, top, high)] for k in shown]
        scale = note(t("embeddings.top", top=percent(top)), most=NAMES, least=NAMES)
        body = table([*rows, [scale, self._column_names()]], "ll", gap=4)
        body.record(t("embeddings.csv.rate"), rates, names, self._columns)
        body.record(t("embeddings.csv.top"), top)
        body.record(t("embeddings.csv.gap"), 100 * self.gaps[shown], names)
        said = t("embeddings.key", value=values.names[values.chosen][:30])
        if ((self.clicks.rows > 0) & ~self.clicks.enough)[shown].any():
            said += t("embeddings.few", least=FEW)
            body.record(t("figure.csv.rows"), self.clicks.rows[shown], names, self._columns)
            body.record(t("embeddings.csv.least"), FEW)
        compared = column(body, note(said, most=NAMES + BARS), gap=2)
        return column(self._heading(), self._by_picker(), of_one_frame(compared), gap=6)

    def _heading(self) -> Part:
        values, t = self.values, self.values.scene.t
        options = [
            (name, action(point=(values.field, value)))
            for name, value in zip(values.names, values.ids.tolist(), strict=True)
        ]
        picker = select(t("embeddings.value"), options, values.chosen, NAMES, marked=True)
        more = ["…"] * (values.film.shape[2] > MOST_ENTRIES)
        entries = values.film[:, values.chosen, :MOST_ENTRIES].tolist()
        written = [f"= ({', '.join([*map(number, frame), *more])})" for frame in entries]
        entry = label(written, 17, bold=True, name="embedding")
        return row(picker, sized(entry, entry.most))

    def _by_picker(self) -> Part:
        scene = self.values.scene
        fields = [j for j in range(scene.count) if j != self.values.field]
        options = [(scene.names.field(j), action(rates_by=j)) for j in fields]
        said = scene.t("embeddings.by")
        return row(text(said), select(said, options, fields.index(self.by), 140), wraps=False)

    def _name(self, k: int) -> Part:
        values, role, t = self.values, self.roles[k], self.values.scene.t
        name = label(values.names[k], bold=role == "chosen", most=NAMES - 18, name=role)
        said = t(f"embeddings.role.{role}")
        if role != "chosen" and np.isfinite(self.gaps[k]):
            said = t("embeddings.with_gap", role=said, gap=points_of(self.gaps[k]))
        return column(with_swatch(name, values.colours[k]), label(said, SMALL, MUTED), gap=0)

    @cached_property
    def _columns(self) -> list[str]:
        names = self.values.scene.names.values(self.by)
        return [names[value] for value in self.clicks.columns]

    def _bars(self, k: int, top: float, high: float) -> Part:
        clicks, chosen = self.clicks, self.values.chosen
        colours = value_colours(self.values.scene.dataset, self.by)
        heights = clicks.rates / top * high

        def paint(pen: Pen, at: Rect) -> None:
            wide = at.width / len(clicks.columns)
            pen.rect(Rect(at.x, at.bottom - high, at.width, high), TINT)
            for c, value in enumerate(clicks.columns):
                left, right = at.x + c * wide + 1, at.x + (c + 1) * wide - 1
                if clicks.rows[k, c]:
                    bar = Rect(left, at.bottom - heights[k, c], right - left, heights[k, c])
                    colour = colours[value] or pastel(0, 0.68)
                    fill, edge = (colour, None) if clicks.enough[k, c] else ("none", PURPLE)
                    pen.rect(bar, fill, stroke=edge)
                if k != chosen and clicks.enough[chosen, c]:
                    y = at.bottom - heights[chosen, c]
                    pen.line((left, y), (right, y), stroke=INK, stroke_width=2)

        return drawn(BARS, high + 6, paint, LEAST_BARS)

    def _column_names(self) -> Part:
        longest = max(width_of(name[:40], SMALL) for name in self._columns)
        upright = longest + 4 <= LEAST_BARS / len(self._columns)
        deep = 30 if upright else min(LONGEST_COLUMN, longest)

        def paint(pen: Pen, at: Rect) -> None:
            for c, name in enumerate(self._columns):
                x = at.x + (c + 0.5) * at.width / len(self._columns)
                if upright:
                    pen.text(x, at.y + 12, name, ink=MUTED, anchor="middle")
                else:
                    pen.text(x, at.y + 4, name, ink=MUTED, anchor="end", room=deep, turn=-90)

        return drawn(BARS, deep + 6, paint, LEAST_BARS)


def of_one_frame(part: Part) -> Part:
    """It is true of the frame that is drawn, so the browser hides it while others play."""

    def paint(pen: Pen, at: Rect, inner: Paint) -> None:
        with pen.named("working"):
            inner(pen, at)

    return repainted(part, paint)
