"""The lecture's beats inside a layer: SENET's three steps, and what two slices do."""

import numpy as np

from explorer.analysis.value_tables import true_table
from explorer.course.back_row import SIZE, colour_key, for_any_screen, upright
from explorer.course.deck import Beat, Showing, Slide, first_true
from explorer.course.start import EACH_COUNT, SUITED
from explorer.draw import theme
from explorer.draw.arrows import rightwards
from explorer.draw.cells import fill, gauge, unnumbered, vector
from explorer.draw.figure import Figure
from explorer.draw.flow import CENTRE, END, START, card, centred, column, painted, row, sized, table
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.pieces import FieldRows
from explorer.draw.theme import INK, MUTED, RULE, TRUTH_DASH, number
from explorer.draw.words import label, sign, text
from explorer.models.fibinet.model import FiBiNet, FibinetTrace
from explorer.topics.senet.senet import equations, network
from explorer.topics.tfnet.values import SliceTables
from explorer.training.options import on

MARKED = 1  # the field whose embedding is reversed
SIGNS = ("", "", "", "+", "=")  # before the truth, one slice, each of two, and their sum
SOME = 0.25  # of a pair's scores: a slice with this share has a hand in the pair


def _marked(pen: Pen, at: Rect) -> None:
    pen.outline(at.inset(0.5))


def senet_steps(now: Showing) -> Slide:
    t, scene = now.t, now.scene()
    senet = scene.models.of(FiBiNet)[-1].senet
    assert senet is not None
    given = scene.trace(FibinetTrace).embeddings[-1]
    turned = given.clone()
    turned[:, MARKED] = given[:, MARKED].flip(-1)
    before, after = senet.trace(given), senet.trace(turned)
    e = (turned if now.shown else given).numpy()
    z, hidden, a, v = (one.detach().numpy() for one in (after if now.shown else before))
    signed, gated = theme.signed(e), theme.gated(a)

    def picture(size: float) -> Part:
        wide = size == SIZE
        rows = FieldRows(scene, [*range(scene.count)], 296 if wide else 240)

        def cells(values: np.ndarray, cell: float, numbered: bool = False) -> Part:
            def one(i: int) -> Part:
                part = vector(values[:, i], signed, cell * values.shape[2], rows.pitch - 1)
                return painted(part, _marked) if numbered and i == MARKED else unnumbered(part)

            return rows.each(one)

        def numbers(values: np.ndarray) -> Part:
            def one(i: int) -> Part:
                said = text(number(values[0, i]), size, bold=i == MARKED)
                return sized(said, 2.5 * size, across=END)

            return rows.each(one)

        names = rows.each(lambda i: label(scene.names.field(i), size, bold=i == MARKED))
        gates = rows.each(lambda i: gauge(a[:, i], gated, 90, size))
        steps = [t(f"senet.{step}") for step in ("squeeze", "excite", "scaled")]
        said = [
            column(text(step, size, bold=True), text(equation, size, maths=True), gap=0)
            for step, equation in zip(steps, equations(scene), strict=True)
        ]
        if not wide:
            heads = [
                None,
                *(text(symbol, 16, maths=True) for symbol in ("e_i", "z_i", "a_i", "v_i")),
            ]
            line = [names, cells(e, 30, True), numbers(z), numbers(a), cells(v, 10)]
            return column(*said, table([line], "lcccc", heads, gap=4, fills=True), gap=4)
        bodies = (
            row(names, cells(e, 60, True), rightwards(), numbers(z), gap=4, wraps=False),
            row(sized(network(rows, hidden), 120), gates, numbers(a), spread=True, wraps=False),
            centred(cells(v, 28)),
        )
        cards = (card(*two, gap=2) for two in zip(said, bodies, strict=True))
        return row(*map(sized, cards, (440, 364, 160)), wraps=False)

    body = for_any_screen(picture)
    for name, values in (("e", e), ("z", z), ("a", a), ("v", v)):
        body.record(name, values[0], scene.names.fields)
    moved = np.flatnonzero((after.gates - before.gates).abs()[0] > 1e-5).tolist()
    facts = {"mean": number(z[0, MARKED]), "units": hidden.shape[1]}
    figure = Figure("senet-steps", t("lecture.senet_steps.summary"), body)
    return Slide(figure, first_true(not moved, moved == [MARKED], True), facts)


def two_slices(now: Showing) -> Slide:
    t, scene, pairs = now.t, now.scene(), (SUITED, now.settings.view.pair)
    learned = [[SliceTables.of(now.scene(n, pair=pair)) for n in (0, 1)] for pair in pairs]
    keys = ("alone", "first", "second", "together")
    heads = [t("values.truth"), *(t(f"lecture.two_slices.{key}") for key in keys)]

    def squares(one: SliceTables, two: SliceTables, side: float) -> list[Part]:
        true, pair = true_table(scene.dataset, one.cells), one.cells.pair
        assert true is not None
        scale = theme.signed(2.5 * true.std())  # one extreme cell would leave the others pale
        films = [true[None], one.total, *np.moveaxis(two.shares, -1, 0), two.total]
        rows, columns = [
            [scene.names.value(i, k) for k in ids]
            for i, ids in zip(pair, one.cells[1:], strict=True)
        ]

        def square(n: int) -> Part:
            def paint(pen: Pen, at: Rect) -> None:
                if shown:
                    fill(pen, at, films[n], scale)
                else:
                    pen.text(*at.centre, "?", side / 2, MUTED, anchor="middle")
                edge = {"stroke": RULE} if n else {"stroke": INK, "stroke_dasharray": TRUTH_DASH}
                pen.rect(at, "none", **edge)

            shown, part = n < 2 or now.shown, drawn(side, side, paint)
            name = f"{scene.names.pair(pair)}: {heads[n]}"
            return part.record(name, films[n][-1], rows, columns) if shown else part

        return [*map(square, range(len(films)))]

    def picture(size: float) -> Part:
        side = 128 if size == SIZE else 76

        def grid(places: range) -> Part:
            """These columns of both pairs."""
            head: list[Part | None] = []
            lines: list[list[Part | None]] = []
            for n in places:
                head += [None, text(heads[n], size, bold=True, least=60, across=CENTRE)]
            for one, two in learned:
                down, across = map(scene.names.field, one.cells.pair)
                first, *rest = squares(one, two, side)[places.start : places.stop]
                line: list[Part | None] = [upright(down, side, size), first]
                for n, square in zip(places[1:], rest, strict=True):
                    line += [sized(sign(SIGNS[n], 1.4 * size), size, across=CENTRE), square]
                under = sized(text(across, size, MUTED), height=1.9 * size, down=START)
                lines += [line, [None, under, *[None] * (len(line) - 2)]]
            return table(lines, "c" * len(head), head, gap=size / 3)

        key = colour_key(map(t, ("values.fewer", "values.more")), theme.signed(np.ones(1)), size)
        both = row(grid(range(2)), grid(range(2, 5)), gap=40, across=CENTRE)
        return centred(column(both, key, gap=0, across=CENTRE))

    spreads = np.array([two.shares[-1].std(axis=(0, 1)) for _, two in learned])  # [pair, slice]
    used = spreads > SOME * spreads.sum(axis=1, keepdims=True)
    apart = (used.sum(axis=0) == 1).all()
    one, two = (number(run.test_auc.mean()) for run in now.runs)
    figure = Figure("two-slices", t("lecture.two_slices.summary"), for_any_screen(picture))
    answer = first_true(apart, not used.any(axis=0).all(), used.all())
    return Slide(figure, answer, {"one": one, "two": two})


LAYER_BEATS = (
    Beat(senet_steps, "senet", on("switch", "fibinet", change=((0, 0),))),
    Beat(two_slices, "tfnet", EACH_COUNT.replace(sweep_values=(1, 2), slices=2)),
)
