"""The pictures of Start here. Each is made for a phone; a larger screen enlarges it."""

from collections.abc import Sequence

import numpy as np

from explorer.analysis.tables import PairTable
from explorer.analysis.value_tables import Cells, true_table
from explorer.course.back_row import colour_key
from explorer.draw import theme
from explorer.draw.arrows import downwards
from explorer.draw.cells import bar, fill, gauge, vector
from explorer.draw.chart import Axis, Chart, Series, keyed, still
from explorer.draw.controls import button
from explorer.draw.flow import (
    CENTRE,
    card,
    centred,
    column,
    equals,
    row,
    sized,
    table,
)
from explorer.draw.grid import labelled
from explorer.draw.part import Part
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action
from explorer.draw.scene.pictures import look
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.scene.value_tables import (
    Table,
    against_truth,
    logit_key,
    truth_table,
    value_tables,
)
from explorer.draw.theme import INK, MUTED, PURPLE, number, percent
from explorer.draw.words import label, note, text, tight
from explorer.models import MODELS
from explorer.models.fm.model import FmTrace
from explorer.text import Text
from explorer.topics.bilinear.by_hand import Operands
from explorer.topics.bilinear.why import Learned
from explorer.topics.learning import one_step
from explorer.topics.learning.moment import Moment
from explorer.topics.tfnet.values import SliceTables
from explorer.training.run import Run


def _prompt(said: str) -> Part:
    return text(said, 15, PURPLE, bold=True)


def taps(prompt: str, choices: Sequence[str], chosen: int) -> Part:
    buttons = [
        button(said, action(tap=n), n == chosen, large=True) for n, said in enumerate(choices)
    ]
    line = equals(*buttons, gap=6, wraps=False)
    return column(_prompt(prompt), line, gap=4)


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

    key = colour_key(map(scene.t, ("start.never", "start.always")), scale)
    return centred(column(labelled(rows, columns, paint, 216), key, across=CENTRE))


def dot_product(scene: Scene) -> Part:
    t, trace = scene.t, scene.trace(FmTrace)
    e = frames(trace.embeddings)[-1]
    products = Operands(e[0], e[1], np.eye(e.shape[1])).work()[1]
    reach = scene.embedding_reach
    scales = theme.signed(reach), theme.signed(reach), theme.signed(reach**2)
    names = [scene.value(0), scene.value(1), t("start.multiply")]
    total = text(
        t("start.sum", sum=number(frames(trace.dots)[-1, 0], sign=True)), 20, bold=True, least=90
    )
    kinds = [note(t("start.embedding")), note(t("start.embedding")), total]
    lines = [
        [text(name, 17), vector(values[None], scale, 132, 50, name), kind]
        for name, values, scale, kind in zip(names, (*e, products), scales, kinds, strict=True)
    ]
    alone = text(t("start.own_weights", sum=number(frames(trace.linear)[-1], sign=True)), 16, MUTED)
    squeezed = text(t("start.squeezed", score=number(scene.logit, sign=True)), 16)
    return column(table(lines, "lll", pitch=52, gap=12), alone, squeezed, _chance(scene), gap=6)


def guesses(now: Moment, size: float) -> Part:
    """The impression's chance before its step, and after unless that is withheld."""
    chances = [now.step.chance, now.run.chances[now.count][now.step.ids]][: 2 - now.withheld]
    names = now.t.items("start.nudge.guesses")[: len(chances)]
    lines = [
        [text(name, size), bar(p, theme.ORANGE, 130, size), text(percent(p), size + 4, bold=True)]
        for name, p in zip(names, chances, strict=True)
    ]
    bars = table(lines, "llr", pitch=2 * size, fills=True)
    return bars.record(now.t("start.chance"), chances, names)


def nudge(now: Moment) -> Part:
    t = now.t
    tiles = column(_prompt(t("start.nudge.tap")), one_step.pushes(now, 17, "tap"), gap=4)
    return column(
        card(one_step.impression(now, 17)),
        tiles,
        note(t("start.nudge.partners")),
        guesses(now, 16),
        gap=12,
    )


def _beside_truth(scene: Scene, cells: Cells, true: np.ndarray, learned: Table) -> Part:
    assert isinstance(learned.look, theme.Scale)
    truth = truth_table(scene, true, learned.look)
    tables = value_tables(scene.names, cells, truth, learned, side=140, least=90)
    first, second = map(scene.names.field, cells.pair)
    sides = note(scene.t("start.sides", rows=first, columns=second))
    return column(tables, sides, logit_key(scene, learned.look), gap=2, across=CENTRE)


def rule_and_dot_product(scene: Scene, rule: Learned) -> Part:
    assert rule.true is not None
    learned = Table(scene.t("bilinear.why.dot"), rule.dot, theme.signed(*rule.arrays))
    return _beside_truth(scene, rule.cells, rule.true, learned)


def slices(scene: Scene, learned: Sequence[SliceTables], name: str) -> Part:
    """Each pair's truth, beside what the model learned of it."""

    def of_pair(tables: SliceTables) -> Part:
        cells, total = tables.cells, tables.total
        true, pair = true_table(scene.dataset, cells), scene.names.pair(cells.pair)
        assert true is not None
        scale = theme.signed(2.5 * true.std())  # one extreme cell would leave the others pale
        model = Table(name, total, scale, against_truth(scene, f"{pair}: {name}", total, true))
        truth = Table(pair, true[None], scale, note(scene.t("start.slices.rule")), true=True)
        return value_tables(
            scene.names, cells, truth, model, side=104, least=90, prefix=f"{pair}: "
        )

    key = colour_key(map(scene.t, ("values.fewer", "values.more")), theme.signed(np.ones(1)))
    return centred(column(tight(key), *map(of_pair, learned), gap=0, across=CENTRE))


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
    bars = table(lines, "llr", [None, note(scene.t("start.gate")), None], 26, fills=True)
    return column(bars, note(scene.t("start.only_a_hint")), gap=4)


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
