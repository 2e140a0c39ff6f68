"""Two things side by side, for the lecture. One can be held back until the room has voted."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.analysis.importance import Importance
from explorer.analysis.tables import pair_table
from explorer.course.back_row import SIZE, colour_key, for_any_screen
from explorer.draw import theme
from explorer.draw.arrows import downwards
from explorer.draw.cells import fill, gauge, legend, matrix, unnumbered, vector
from explorer.draw.chart import Axis, Chart, Series, still
from explorer.draw.figure import Figure
from explorer.draw.flow import (
    CENTRE,
    END,
    card,
    centred,
    column,
    either,
    equals,
    painted,
    row,
    sized,
    table,
)
from explorer.draw.grid import labelled
from explorer.draw.part import Part, scaled, space
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.pieces import held_back
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import MUTED, Look, number
from explorer.draw.words import label, note, sign, text
from explorer.models.fibinet.pictures.arithmetic import matrix_of
from explorer.models.fm.model import FmTrace
from explorer.models.names import model_name
from explorer.models.tfnet.model import TFNet, TfnetTrace
from explorer.text import Text
from explorer.topics.bilinear.by_hand import Operands
from explorer.topics.family.morph import Stop
from explorer.topics.senet.senet import gates_of
from explorer.training.run import Run


def click_tables(scene: Scene, runs: list[Run], shown: bool) -> Figure:
    """The chosen pair's click rates: as they are in the data, and as each model predicts them."""
    t, (i, j) = scene.t, scene.pair
    tables = [pair_table(run, scene.dataset, scene.pair) for run in runs]
    rows = [scene.names.value(i, value) for value in tables[0].left]
    columns = [scene.names.value(j, value) for value in tables[0].right]

    def rates(name: str, score: str, values: np.ndarray) -> Part:
        scale = theme.gated(values)
        return card(
            row(text(name, SIZE, bold=True), text(score, SIZE, bold=True), spread=True),
            labelled(rows, columns, lambda pen, at: fill(pen, at, values[None], scale), 232),
            row(note(t("lecture.click_rate")), legend(scale, 200)),
        ).record(name, values, rows, columns)

    cards = [rates(t("lecture.the_data"), "", tables[0].observed)]
    for run, one in zip(runs, tables, strict=True):
        name, score = (
            model_name(t, run.key.model),
            t("lecture.test_auc", auc=number(run.test_auc.mean())),
        )
        cards.append(rates(name, score, one.learned) if shown else held_back(name, 200))
    return Figure(
        "click-tables", t("lecture.tables", pair=scene.names.pair(scene.pair)), equals(*cards)
    )


def products_of(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """Every product of the chosen pair's entries, and those that FM's dot product adds up."""
    left, right = frames(scene.trace(FmTrace).embeddings)[-1, scene.pair, :]
    return Operands(left, right, np.eye(len(left))).products()


def outer_product(scene: Scene, shown: bool) -> Figure:
    t, (i, j), trace = scene.t, scene.pair, scene.trace(FmTrace)
    e, (outer, terms) = frames(trace.embeddings), products_of(scene)
    d, scale = len(outer), theme.signed(e[:, [i, j]], outer)

    def used(pen: Pen, at: Rect) -> None:
        side = at.width / d
        for (r, c), term in np.ndenumerate(terms):
            cell = Rect(at.x + c * side, at.y + r * side, side - 1, side - 1)
            pen.outline(cell) if term else pen.rect(cell, theme.WHITE, opacity="0.7")

    def named(k: int, symbol: str) -> Part:
        return row(text(symbol, 24, maths=True), label(scene.value(k), SIZE, MUTED), gap=6)

    def square(cell: float) -> Part:
        products = painted(
            matrix(outer[None], scale, cell * d, name="e_i e_jᵀ"), used if shown else None
        )
        top = column(
            named(j, "e_j"),
            vector(e[:, j], scale, cell * d, 52, "e_j"),
            space(),
            gap=6,
            across=CENTRE,
        )
        side = matrix(e[:, i, :, None], scale, cell, name="e_i")
        grid = table(
            [[sized(named(i, "e_i"), cell, 96, END, END), top], [side, products]], "cc", gap=10
        )
        return sized(grid, cell * (d + 1) + 10)

    dot = text(
        f"⟨e_i, e_j⟩ ≈ {number(frames(trace.dots)[-1, scene.place])}", 32, bold=True, maths=True
    )
    words = [text(t("lecture.outer"), 22, MUTED, maths=True)]
    words += [dot, text(t("lecture.outlined"), 22, MUTED)] if shown else []
    picture = either(square(296 / d), lambda: square(240 / d))
    body = centred(row(picture, sized(column(*words, gap=16), 360), gap=60))
    return Figure("outer-product", t("lecture.products", count=outer.size), body)


def _impression(scene: Scene, body: Part, shown: bool) -> Part:
    return card(
        text(scene.value(0) if scene.settings.view.change else scene.impression, SIZE, bold=True),
        row(body, None if shown else centred(sign("?", 72)), wraps=False),
    )


def senet_gates(scenes: tuple[Scene, Scene], shown: bool) -> Figure:
    gates = [gates_of(scene.models, scene.x[:, None])[:, 0] for scene in scenes]
    scale = theme.gated(*gates)

    def one(scene: Scene, values: np.ndarray, shown: bool) -> Part:
        lines = [
            [label(scene.names.field(i), SIZE, MUTED), label(scene.value(i), SIZE)]
            + [gauge(values[:, i], scale, 170, 26), text(number(values[-1, i]), SIZE)] * shown
            for i in range(scene.count)
        ]
        head = [None, None, text(scene.t("overview.gates") * shown, 18, MUTED, least=60), None][
            : len(lines[0])
        ]
        body = table(lines, "llll"[: len(head)], [text("", 18), *head[1:]], 312 / scene.count, 16)
        return _impression(scene, body, shown)

    cards = equals(one(scenes[0], gates[0], True), one(scenes[1], gates[1], shown))
    return Figure("two-impressions", scenes[0].t("lecture.two_impressions"), cards)


def slice_scores(scene: Scene, shown: bool) -> Figure:
    """TFNet's slices as colour, each above what it makes of the chosen pair."""
    t, tensor = scene.t, scene.trace(TfnetTrace).tensor
    weights = scene.models.of(TFNet).each(lambda model: model.tensor.slices).numpy()
    steps = {
        "e_iᵀ T₂[k] e_j": tensor.ungated,
        t("tfnet.times_gate"): tensor.adaptive,
        "= s_ij": tensor.scores,
    }
    scale, pair, count = theme.signed(weights), scene.names.pair(scene.pair), weights.shape[1]

    def picture(size: float) -> Part:
        side, names = 180 if size == SIZE else 44, [f"T₂[{k + 1}]" for k in range(count)]
        squares = (matrix(weights[:, k], scale, side, name=name) for k, name in enumerate(names))
        lines: list[list[Part | None]] = [[text(pair, size, least=60), *map(unnumbered, squares)]]
        for said, traced in steps.items():
            values, last = frames(traced)[-1, scene.place], traced is tensor.scores
            cells = (text(number(value), size * 1.1, bold=last) for value in values)
            name = text(said, size, MUTED, maths=True).record(said, values, names)
            lines += [[name, *cells]] * shown
        head = [None, *(text(name, size) for name in names)]
        key = colour_key(t.items("lecture.slices.key"), scale, size)
        body = table(lines, "r" + "c" * count, head, 1.9 * size, 4, fills=True)
        return column(body, centred(key))

    return Figure("slices", t("lecture.slices.summary", pair=pair), for_any_screen(picture))


def open_and_shut(scene: Scene) -> list[int]:
    """The two pairs whose control gates are widest, and the one whose gate is narrowest."""
    control = scene.trace(TfnetTrace).tensor.control
    return np.argsort(-control[-1].numpy(), kind="stable")[[0, 1, -1]].tolist()


def tfnet_gates(scenes: tuple[Scene, Scene], shown: bool) -> Figure:
    t, places, tensors = (
        scenes[0].t,
        open_and_shut(scenes[0]),
        [one.trace(TfnetTrace).tensor for one in scenes],
    )
    scale = theme.gated(*(frames(tensor.adaptive)[:, places] for tensor in tensors), least=0)

    def one(n: int, shown: bool) -> Part:
        adaptive, control = (
            frames(tensors[n].adaptive)[:, places],
            tensors[n].control.numpy()[:, places, None],
        )
        names = [
            sized(text(scenes[n].names.pairs[k], SIZE, across=END, least=80), height=80)
            for k in places
        ]
        blocks = [
            matrix(adaptive, scale, 216, 80, "g_a"),
            matrix(control, theme.gated(control, least=0), 54, 80, "g_c"),
        ]
        head = [
            text(t(key), SIZE, maths=True, least=66, across=CENTRE)
            for key in ("tfnet.adaptive", "lecture.control")
        ]
        line = [column(*names, gap=0, across=END), *(blocks if shown else [sign("?", 72)] * 2)]
        return _impression(scenes[n], table([line], "rcc", [None, *head], gap=12), True)

    return Figure("two-gates", t("lecture.two_impressions"), equals(one(0, True), one(1, shown)))


def gates_against_worth(t: Text, runs: Sequence[Run], found: Sequence[Importance]) -> Figure:
    """A dot for each field of each seed. Gates that were importance would rise in a line."""
    across = Axis(t("lecture.worth"), -0.02, max(one.lost.max() for one in found) + 0.02, digits=1)

    def scatter(run: Run, one: Importance) -> Part:
        assert one.gates is not None
        dots = Series(
            "",
            Look(theme.PURPLE, "circle"),
            one.lost.ravel(),
            one.gates.mean.ravel(),
            joined=False,
            size=7,
        )
        top = max(1.0, *(measured.gates.mean.max() for measured in found if measured.gates))
        chart = Chart(across, Axis("", -0.04, top, digits=1), [dots])
        name = text(t(f"probe.gates.{run.key.model.gate}"), 24, bold=True)
        return card(name, text(t("probe.gates.mean"), SIZE, MUTED), still(chart, 290, SIZE), gap=2)

    said = t("lecture.dots")
    return Figure(
        "gates-and-worth",
        said,
        column(equals(*map(scatter, runs, found)), text(said, SIZE, MUTED), gap=2),
    )


def slices_copy(scene: Scene, copy: Stop, real: np.ndarray, shown: bool) -> Figure:
    """FiBiNet's W and its result, beside the slices that each keep one column of it."""
    t, w = scene.t, matrix_of(scene)
    weights, results = theme.signed(w), theme.signed(real)

    def result(values: np.ndarray, width: float) -> Part:
        return column(downwards(30), vector(values[None], results, width, 56), gap=4, across=CENTRE)

    def one_slice(k: int) -> Part:
        kept = np.where(np.arange(len(real)) == k, copy.matrices[k], np.nan)[None]
        square = scaled(130, 130, lambda pen, at: fill(pen, at, kept, weights, numbered=False), 60)
        framed = painted(square, under=lambda pen, at: pen.rect(at, theme.WHITE, stroke=MUTED))
        name = text(t("tfnet.slice", k=k + 1), SIZE)
        return centred(
            column(name, framed, result(copy.output[k : k + 1], 66), gap=4, across=CENTRE)
        )

    whole = scaled(130, 130, lambda pen, at: fill(pen, at, w, weights, numbered=False), 130)
    ours = column(text("W", SIZE), whole, result(real, 264), gap=4, across=CENTRE)
    slices = equals(*map(one_slice, range(len(real))), wraps=False)
    theirs = (
        card(text("TFNet", 24, bold=True), centred(slices, 290))
        if shown
        else held_back("TFNet", 346)
    )
    both = row(
        sized(card(text("FiBiNet", 24, bold=True), centred(ours, 290)), 320),
        replace(theirs, least=500),
        down=0,
    )
    return Figure("slices-copy-w", t("lecture.copy"), both)
