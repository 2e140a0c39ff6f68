"""The pictures of Start here. Each is made for a phone; a larger screen enlarges it."""

from collections.abc import Mapping, Sequence

import numpy as np

from explorer.analysis.tables import PairTable
from explorer.draw import theme
from explorer.draw.arrows import branching, downwards
from explorer.draw.cells import bar, fill, gauge, matrix, vector
from explorer.draw.chart import Axis, Chart, Series, keyed, still
from explorer.draw.controls import button
from explorer.draw.flow import (
    CENTRE,
    card,
    centred,
    clickable,
    column,
    equals,
    row,
    rule,
    sized,
    table,
)
from explorer.draw.grid import labelled
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action
from explorer.draw.scene.pictures import look
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import INK, MUTED, PURPLE, number, percent
from explorer.draw.triangle import triangle
from explorer.draw.words import label, note, sign, text
from explorer.models import MODELS
from explorer.models.fm.model import FmTrace
from explorer.models.tfnet.model import TFNet, TfnetTrace
from explorer.text import Text
from explorer.topics.bilinear.bilinear import owners_layer
from explorer.topics.bilinear.by_hand import Operands
from explorer.topics.bilinear.calculator import exact
from explorer.training.run import Run


def taps(prompt: str, choices: Sequence[str], chosen: int) -> Part:
    buttons = [
        button(said, action(tap=n), n == chosen, large=True) for n, said in enumerate(choices)
    ]
    line = equals(*buttons, gap=6, wraps=False) if buttons else None
    return column(text(prompt, 15, PURPLE, bold=True), line, gap=4)


def _chance(scene: Scene) -> Part:
    gauge = column(
        bar(scene.probability, theme.ORANGE, 230, 16), note(scene.t("start.chance")), gap=3
    )
    said = text(percent(scene.probability), 40, bold=True, name="probability")
    return row(sized(said, 92), gauge, wraps=False)


def impression(scene: Scene) -> Part:
    t = scene.t
    fields = [
        column(
            centred(label(scene.names.field(i), 15, MUTED)),
            centred(label(scene.value(i), 18, bold=True)),
            gap=2,
        )
        for i in range(scene.count)
    ]
    model = sized(card(centred(text(t("start.model"), 17, bold=True)), tinted=True), 150)
    return column(
        card(note(t("start.one_row")), equals(*fields, gap=2, wraps=False), gap=4),
        downwards(24),
        model,
        downwards(24),
        _chance(scene),
        across=CENTRE,
        gap=4,
    )


def rates(scene: Scene, table: PairTable, values: np.ndarray) -> Part:
    rows, columns = (
        [scene.names.value(i, k) for k in ids] for i, ids in enumerate((table.left, table.right))
    )
    scale = theme.gated(values)

    def paint(pen: Pen, at: Rect) -> None:
        fill(pen, at, values[None], scale, numbered=False)

    key = row(note(scene.t("start.never")), _swatches(scale), note(scene.t("start.always")), gap=6)
    return centred(column(labelled(rows, columns, paint, 216), key, across=CENTRE))


def _swatches(scale: theme.Scale) -> Part:
    ramp = np.linspace(scale.low, scale.high, 6)[None, None]
    return drawn(96, 14, lambda pen, at: fill(pen, at, ramp, scale))


def dot_product(scene: Scene) -> Part:
    t, trace = scene.t, scene.trace(FmTrace)
    e = frames(trace.embeddings)[-1]
    products = Operands(e[0], e[1], np.eye(e.shape[1])).work()[1]
    scale = theme.signed(e, products)
    names = [scene.value(0), scene.value(1), t("start.multiply")]
    total = text(
        t("start.sum", sum=number(frames(trace.dots)[-1, 0], sign=True)), 20, bold=True, least=90
    )
    kinds = [note(t("start.embedding")), note(t("start.embedding")), total]
    lines = [
        [text(name, 17), vector(values[None], scale, 132, 50, name), kind]
        for name, values, kind in zip(names, (*e, products), kinds, strict=True)
    ]
    alone = text(t("start.own_weights", sum=number(frames(trace.linear)[-1], sign=True)), 16, MUTED)
    return column(table(lines, "lll", pitch=56, gap=12), alone, _chance(scene), gap=12)


def through_matrix(t: Text, operands: Operands) -> Part:
    projected, p = operands.work()
    scale = theme.signed(np.array([-25.0]))

    def named(values: np.ndarray, key: str, result: bool = False) -> Part:
        return exact(values, scale, t(f"start.matrix.{key}"), result, cell=48, size=15)

    first = (
        named(operands.left, "first"),
        sign("×"),
        named(operands.matrix, "w"),
        sign("="),
        named(projected, "between", True),
    )
    second = (
        named(projected, "between", True),
        sign("⊙"),
        named(operands.right, "second"),
        sign("="),
        named(p, "products", True),
    )
    steps = (row(*parts, gap=5, wraps=False) for parts in (first, second))
    sums = [
        text(
            f"{number(total, 0)} = "
            + " + ".join(f"{a:g} × {b:g}" for a, b in zip(operands.left, weights, strict=True)),
            17,
        )
        for total, weights in zip(projected, operands.matrix.T, strict=True)
    ]
    working = column(note(t("start.matrix.columns")), row(*sums, gap=28), gap=0, across=CENTRE)
    return column(
        next(steps),
        working,
        rule(),
        next(steps),
        note(t("start.matrix.sign")),
        gap=6,
        across=CENTRE,
    )


def owners(scene: Scene, mode: str) -> Part:
    shape = triangle(scene.names.fields, owners_layer(scene, mode), side=224)
    return centred(column(shape, note(scene.t("start.letters")), across=CENTRE, gap=4))


def gates(scene: Scene, values: np.ndarray) -> Part:
    scale = theme.gated(values)
    lines = [
        [
            label(scene.names.field(i), 17, INK if 1 <= i <= 4 else MUTED, bold=1 <= i <= 4),
            gauge(values[i : i + 1], scale, 210, 20),
            text(number(values[i]), 17, name=f"gate {i}"),
        ]
        for i in range(scene.count)
    ]
    return table(lines, "llr", [None, note(scene.t("start.gate")), None], 30, fills=True)


def two_paths(scene: Scene, sizes: Mapping[str, int], parts: Sequence[str], chosen: str) -> Part:
    t = scene.t

    def box(part: str, counted: bool = True) -> Part:
        on, name = part == chosen, t(f"start.part.{part}")
        size = t("start.parameters", count=sizes[part]) if counted else t("start.same_w")

        def paint(pen: Pen, at: Rect) -> None:
            pen.rect(at.inset(1), PURPLE if on else theme.TINT, stroke=PURPLE, rx=8)
            x, y = at.centre
            pen.text(x, y - 9, name, 16, theme.WHITE if on else INK, anchor="middle", bold=True)
            pen.text(x, y + 10, size, ink=theme.WHITE if on else MUTED, anchor="middle")

        return centred(clickable(drawn(160, 48, paint, 130), action(tap=parts.index(part)), name))

    passing = centred(column(note(t("overview.unchanged")), downwards(47), gap=1, across=CENTRE))
    gated = column(box("senet"), centred(downwards(18)), gap=0)
    return column(
        box("embedding"),
        branching(height=26),
        equals(passing, gated, gap=0, wraps=False),
        equals(box("bilinear"), box("bilinear", counted=False), gap=0, wraps=False),
        branching(joins=True, height=26),
        box("head"),
        centred(downwards(18)),
        centred(row(text(percent(scene.probability), 26, bold=True), note(t("start.chance")))),
        gap=0,
    )


def slices(scene: Scene) -> Part:
    t, tensor = scene.t, scene.trace(TfnetTrace).tensor
    stack = scene.models.of(TFNet).each(lambda model: model.tensor.slices).numpy()
    ungated, adaptive, scores = (
        frames(part)[-1, scene.place] for part in (tensor.ungated, tensor.adaptive, tensor.scores)
    )
    control, weights = tensor.control.numpy(), theme.signed(stack)
    shares, widths = theme.gated(adaptive, least=0.6), theme.gated(control, least=0)
    columns = range(len(adaptive))
    lines = [
        [text(t("start.slices.matrices")), *(matrix(stack[:, k], weights, 56) for k in columns)],
        [text(t("start.slices.scores")), *(text(number(ungated[k]), 17) for k in columns)],
        [
            text(t("start.slices.adaptive"), 15, PURPLE, bold=True, least=60, most=90),
            *(
                column(
                    gauge(adaptive[k : k + 1], shares, 56, 12),
                    text(number(adaptive[k]), 17, bold=True),
                    gap=0,
                    across=CENTRE,
                )
                for k in columns
            ),
        ],
    ]
    lines.append([text(t("start.slices.weighed")), *(text(number(scores[k]), 17) for k in columns)])
    head = [None, *(note(str(k + 1)) for k in columns)]
    gates = [
        [
            label(scene.names.pairs[k]),
            gauge(control[:, k], widths, 130, 14),
            text(number(control[-1, k]), 17, bold=True),
        ]
        for k in (scene.place, int(control[-1].argmin()))
    ]
    return column(
        table(lines, "l" + "c" * len(columns), head, 28, 6, fills=True),
        rule(),
        text(t("start.slices.control"), 15, PURPLE, bold=True),
        table(gates, "llr", pitch=22, fills=True),
        note(t("start.slices.onward")),
        gap=4,
    )


def seeds(t: Text, runs: Sequence[Run], gap: float, margin: float) -> Part:
    series = [
        Series(
            MODELS[run.key.model.model].title,
            look(run.key.model),
            range(1, len(run.test_auc) + 1),
            run.test_auc,
            joined=False,
            size=8,
        )
        for run in runs
    ]
    aucs = np.concatenate([run.test_auc for run in runs])
    up = Axis("AUC", aucs.min() - 0.02, aucs.max() + 0.02, digits=2)
    chart = Chart(Axis(t("start.tries"), 0.5, len(runs[0].test_auc) + 0.5), up, series)
    lengths = [
        [
            text(t(f"start.{key}")),
            bar(size / max(gap, margin), ink, 230, 14),
            text(number(size, 4), bold=True),
        ]
        for key, size, ink in (("gap", gap, PURPLE), ("margin", margin, MUTED))
    ]
    plot = keyed(still(chart, 150), chart)
    return column(text("AUC", bold=True), plot, table(lengths, "llr", pitch=22, fills=True), gap=0)
