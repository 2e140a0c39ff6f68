"""The frame of every model's diagram: an impression, the model's stages, and the answer.

On a wide screen the stages stand in a row, and a field keeps its height from one to the next.
Until its arithmetic is opened, a diagram says in words what each stage does, and draws in colour.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from explorer.draw import theme
from explorer.draw.cells import legend, matrix, swatch, units, unnumbered, vector
from explorer.draw.controls import button
from explorer.draw.figure import Figure
from explorer.draw.flow import CENTRE, START, card, centred, column, either, painted, row, sized
from explorer.draw.part import Part, drawn, space
from explorer.draw.pen import Action, Pen, Rect
from explorer.draw.scene.actions import action
from explorer.draw.scene.answer import answer, plain_answer
from explorer.draw.scene.pieces import FieldRows, coded
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import FAINT, INK, MUTED, PURPLE, RULE, SMALL, Scale, number, percent
from explorer.draw.triangle import Grid, Layer, Rows, boxed, triangle
from explorer.draw.words import label, link, note, text
from explorer.layers.plain import HeadTrace
from explorer.settings import Settings

DEPTH, PLAIN_DEPTH = 272, 336  # of a stage, with the arithmetic and without
MOST_UNITS = 32


def shows_arithmetic(settings: Settings) -> bool:
    """Unless the view says otherwise, it does if the view names a part of the arithmetic."""
    view, usual = settings.view, Settings().view
    named = (view.pair, view.entry, view.stage) != (usual.pair, usual.entry, usual.stage)
    return named if view.arithmetic is None else view.arithmetic


@dataclass
class Stages(FieldRows):
    """Makes the stages of one diagram."""

    wide: bool
    arithmetic: bool
    opens_pairs: bool  # the arithmetic works one through, below the diagram

    @property
    def pair(self) -> tuple[int, ...]:
        """The one that is worked through, if one is."""
        return self.scene.pair if self.arithmetic and self.opens_pairs else ()

    def coded(self, part: Part, stage: str, name: str) -> Part:
        return coded(self.scene, part, stage, name) if self.arithmetic else part

    def detail(self, part: Part | None) -> Part | None:
        """A part that belongs to the arithmetic."""
        return part if self.arithmetic else None

    def heading(self, name: str, under: str, stage: str = "", page: str = "") -> Part:
        """A title, which leads to `page`, above what the stage does, or its sizes and its code."""
        if self.arithmetic:
            line = self.coded(label(under, SMALL, MUTED), stage, name)
        else:
            line = _two_lines(
                note(self.scene.t(f"overview.does.{stage}") if stage else under, 88, 124)
            )
        return column(link(name, page), line, gap=0)

    def stage(self, title: Part, body: Part, foot: Part | None = None) -> Part:
        return column(title, sized(body, height=self.depth * self.wide), self.detail(foot), gap=4)

    def by_field(self, title: Part, draw: Callable[[int], Part], foot: Part | None = None) -> Part:
        """A stage with a row for each field, and a wire that leads on from it."""

        def wired(i: int) -> Part:
            def wire(pen: Pen, at: Rect) -> None:
                ink = INK if i in self.pair else RULE
                pen.line((at.x + 2, at.y), (at.right - 2, at.y), stroke=ink)

            return row(draw(i), drawn(16, 0, wire, 8, grows=True), gap=0, wraps=False)

        return self.stage(title, self.each(wired), foot)

    def vectors(
        self, title: Part, values: Tensor, name: str, narrow: float = 80, scale: Scale | None = None
    ) -> Part:
        """A vector for each field."""
        e = frames(values)
        scale = scale or theme.signed(e)
        width = min(self.high * e.shape[2], 120 if self.wide else narrow)
        stage = self.by_field(
            title, lambda i: vector(e[:, i], scale, width, self.high), legend(scale, 88)
        )
        return stage.record(name, e[-1], self.scene.names.fields)

    def with_names(self, *stages: Part) -> Part:
        """Later stages with a row for each field. On a narrow screen, no input names those rows."""
        names = self.each(lambda i: label(self.scene.names.field(i), SMALL, MUTED, most=64))
        first = None if self.wide else self.stage(self.heading("", ""), names)
        return row(first, *stages, down=START, wraps=False)

    def embeddings(self, values: Tensor) -> Part:
        shape = f"{self.scene.count} × {self.scene.settings.model.dim}"
        title = self.heading(self.scene.t("overview.embed"), shape, "embed")
        return self.vectors(title, values, "e", 120, theme.signed(self.scene.embedding_reach))

    def boxes(
        self, values: np.ndarray, scale: Scale, *over: Layer, side: float, rows: Rows
    ) -> Part:
        """A triangle with a box for each pair, which holds values [frame, pair, row, column]."""
        scene = self.scene

        def paint(pen: Pen, grid: Grid) -> None:
            drawn_pairs = values[:, [scene.pairs[pair] for _, pair in self.cells(grid)]]
            boxed(drawn_pairs, scale)(pen, grid)
            for cell, pair in self.cells(grid):
                if pair == self.pair:
                    pen.outline(cell.inset(-1))

        def opens(cell: tuple[int, int]) -> Action:
            pair = self.fields[cell[0]], self.fields[cell[1]]
            return action(pair=pair) | ({} if self.arithmetic else action(arithmetic=True))

        fields = [scene.names.field(i) for i in self.fields]
        pairs = triangle(
            fields, paint, *over, side=side, click=opens if self.opens_pairs else None, rows=rows
        )
        return sized(pairs, pairs.most)

    def by_pair(
        self,
        title: Part,
        values: np.ndarray,
        key: Part | None = None,
        *over: Layer,
        scale: Scale | None = None,
    ) -> Part:
        """A stage of such boxes, in line with the fields."""
        scale, side = scale or theme.signed(values), self.pitch * (len(self.fields) - 1)
        pairs = self.boxes(
            values, scale, *over, side=side, rows="aligned" if self.wide else "named"
        )
        foot = row(self.detail(legend(scale, 88)), key)
        return column(self.stage(title, pairs), foot, gap=4)

    def cells(self, grid: Grid) -> list[tuple[Rect, tuple[int, int]]]:
        """Each pair that is drawn, with its box."""
        return [
            (grid.cell((m, n)).inset(1), (self.fields[m], self.fields[n])) for m, n in grid.pairs
        ]

    def funnelled(self, title: Part, body: Part, foot: Part | None = None) -> Part:
        """A stage that gathers what comes before it."""
        tall = min(self.depth - 16, self.pitch * len(self.fields))
        sides = (_funnel(tall, 0.75), _funnel(0.75 * tall, 0.15)) if self.wide else (None, None)
        return self.stage(title, row(sides[0], body, sides[1], gap=4, wraps=False), foot)

    def head(self, trace: HeadTrace, inputs: int) -> Part:
        """An MLP's first layer, or the sum that a shallow head is."""
        t, hidden = self.scene.t, self.scene.settings.model.hidden
        if not trace.hidden:
            return self.sum(f"{inputs:,} → 1").record(t("figure.csv.inputs"), inputs)
        layer, sizes = frames(trace.hidden[0]), " → ".join(f"{n:,}" for n in (inputs, *hidden))
        some = t("overview.some_units", shown=MOST_UNITS, count=hidden[0])
        return (
            self.funnelled(
                self.heading(t("overview.mlp"), sizes, "head", "parameters"),
                units(layer[:, :MOST_UNITS], theme.signed(layer), 4 if self.wide else 16, 17),
                note(some, 100) if hidden[0] > MOST_UNITS else None,
            )
            .record(t("figure.csv.inputs"), inputs)
            .record(t("parameters.symbol.h"), hidden)
            .record(t("overview.mlp"), layer[-1])
        )

    def branches(self, logits: Mapping[str, Tensor]) -> Part:
        """Terms that add up to the logit, each under the key of its name."""
        t = self.scene.t

        def branch(key: str, logit: float) -> Part:
            value = text(number(logit, sign=True), 21, bold=True).record(t(key), logit)
            name = text(t(key), SMALL, MUTED, across=CENTRE)
            return sized(
                card(centred(name), centred(value), tinted=True, gap=0), 146 if self.wide else 114
            )

        join = column if self.wide else row
        terms = join(*(branch(key, float(one[-1, 0])) for key, one in logits.items()), gap=8)
        body = row(terms, _funnel(76 * len(logits), 0.1) if self.wide else None, gap=4, wraps=False)
        return self.stage(
            self.heading(t("overview.branches"), t("overview.added"), "head", "parameters"), body
        )

    def pooled(self, said: str, symbol: str, values: Tensor, name: str) -> Part:
        """One vector, into which the pairs have been added. `symbol` is its size."""
        pooled = frames(values)
        scale, size = theme.signed(pooled), pooled.shape[1]
        if self.wide:
            cells = matrix(pooled[:, :, None], scale, 40, min(36, self.depth / size), name)
        else:
            cells = vector(pooled, scale, 44 * size, 32, name)
        return self.funnelled(
            self.heading(said, f"{symbol} = {size}", "pool"), cells, legend(scale, 80)
        )

    def sum(self, under: str, symbol: str = "Σ") -> Part:
        title = self.heading(self.scene.t("overview.sum"), under, "head", "parameters")
        return self.funnelled(title, text(symbol, 48 if len(symbol) == 1 else 20))


def _two_lines(words: Part) -> Part:
    """So that stages whose words differ in length still start level."""
    return sized(words, height=38, down=START)


def _funnel(height: float, share: float) -> Part:
    def paint(pen: Pen, at: Rect) -> None:
        edge = at.height * (1 - share) / 2
        corners = (at.right, at.y + edge), (at.right, at.bottom - edge), (at.x, at.bottom)
        pen.polygon((at.x, at.y), *corners, fill=FAINT)

    return drawn(20, height, paint, 10)


StageMaker = Callable[[Stages], Sequence[Part]]


def overview(
    scene: Scene,
    by_field: StageMaker = lambda stages: (),  # the stages that have a row for each field
    later: StageMaker = lambda stages: (),
    linear: Tensor | None = None,  # a term of the logit that no stage shows
    opened: Part | None = None,  # the chosen pair, worked through
    below: Part | None = None,
) -> Figure:
    t, fields, arithmetic = scene.t, scene.window(*scene.pair), shows_arithmetic(scene.settings)
    wide, narrow = (
        Stages(scene, fields, depth, is_wide, arithmetic, opened is not None)
        for is_wide, depth in ((True, DEPTH if arithmetic else PLAIN_DEPTH), (False, DEPTH))
    )
    if arithmetic:
        parts = [_worked(wide, narrow, by_field, later, linear), opened, below]
    else:
        parts = [unnumbered(_plain(wide, narrow, by_field, later)), _way_in(scene)]
    summary = t("overview.summary", model=scene.title, chance=percent(scene.probability))
    return scene.figure("overview", f"{summary} {scene.names.click}".strip(), *parts)


def _impression(stages: Stages, title: Part, foot: Part | None) -> Part:
    pickers = stages.by_field(title, lambda i: stages.picker(i, marked=i in stages.pair))
    return column(pickers, foot, gap=4)


def _worked(
    wide: Stages, narrow: Stages, by_field: StageMaker, later: StageMaker, linear: Tensor | None
) -> Part:
    t = wide.scene.t

    def inputs(stages: Stages) -> Part:
        title = stages.heading(t("overview.impression"), stages.caption)
        first = _impression(
            stages, title, button(t("overview.hide"), action(arithmetic=False, stage=""))
        )
        return row(first, *by_field(stages), gap=0, down=START, wraps=False)

    title, curve, chance, onward = answer(wide.scene, linear)
    last = sized(wide.stage(title, column(curve, chance), onward), 112)
    return either(
        row(inputs(wide), *later(wide), last, gap=10, down=START),
        lambda: column(
            inputs(narrow),
            card(row(column(title, onward), curve, chance, gap=4, spread=True), tinted=True),
            row(*later(narrow), gap=24, down=START),
        ),
    )


def _plain(wide: Stages, narrow: Stages, by_field: StageMaker, later: StageMaker) -> Part:
    scene, t = wide.scene, wide.scene.t

    def first(stages: Stages) -> Part:
        invitation = _two_lines(text(t("overview.change"), SMALL, PURPLE, bold=True, least=120))
        title = column(link(t("overview.impression")), invitation, gap=0)
        some = note(stages.caption, 120) if len(stages.fields) < scene.count else None
        return _impression(stages, title, some)

    def stacked() -> Part:
        title, dots, chance, onward = plain_answer(scene, 7)
        return column(
            row(first(narrow), *by_field(narrow), gap=0, down=START, wraps=False),
            card(row(column(title, onward), dots, chance, gap=4, spread=True), tinted=True),
            _zone(t("overview.inside", model=scene.title), row(*later(narrow), gap=24, down=START)),
        )

    title, dots, chance, onward = plain_answer(scene, 11)
    last = sized(wide.stage(title, column(chance, dots, onward, gap=12)), 112)
    inside = row(*by_field(wide), *later(wide), gap=10, down=START, spread=True, wraps=False)
    zones = row(
        _zone(t("overview.goes_in"), first(wide)),
        _zone(t("overview.inside", model=scene.title), sized(inside, grows=True)),
        space(10),
        _zone(t("overview.comes_out"), last),
        gap=0,
        down=START,
    )
    return either(zones, stacked)


def _zone(said: str, part: Part) -> Part:
    """The part, under a band that points onwards."""

    def band(pen: Pen, at: Rect) -> None:
        top, bottom, neck = at.y + 4, at.y + 32, at.right - 14
        tip = at.right - 4, (top + bottom) / 2
        pen.polygon((at.x, top), (neck, top), tip, (neck, bottom), (at.x, bottom), fill=FAINT)
        pen.text(at.x + 8, tip[1], said, 15, bold=True, room=at.width - 22)

    return painted(column(space(height=32), part), band)


def _way_in(scene: Scene) -> Part:
    """To the arithmetic, beside what the colours stand for."""
    t = scene.t
    key = (
        row(swatch(colour), note(said), gap=4, wraps=False)
        for colour, said in ((theme.BLUE, t("overview.below")), (theme.ORANGE, t("overview.above")))
    )
    return row(button(t("overview.show"), action(arithmetic=True)), row(*key, gap=12), gap=24)
