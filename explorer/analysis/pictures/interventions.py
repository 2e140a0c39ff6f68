"""Pin a gate, close a pair or silence a slice, and see the prediction and the AUC move."""

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.evidence import survey
from explorer.analysis.interventions import Change, auc_change, edits_of, prediction_change
from explorer.analysis.pictures.truth import model_buttons, shade
from explorer.analysis.scoring import Report, quiet, share
from explorer.data.dataset import Dataset
from explorer.draw import theme
from explorer.draw.canvas import Figure, Panel
from explorer.draw.theme import INK, MUTED, ORANGE, number
from explorer.draw.triangle import Triangle
from explorer.layers.base import Edits
from explorer.scene.actions import NEXT_ROW, action, edit
from explorer.scene.scene import Scene, frames, pair_picker
from explorer.training.run import Run

EDITABLE = ("fibinet", "tfnet")
HEIGHT = 490
TITLES = {"auc": "probe.intervene.auc", "probability": "probe.intervene.prediction"}
PINS = (0.0, 0.5, 1.0, 2.0)


def interventions(scene: Scene, report: Report = quiet) -> Figure:
    t, model = scene.t, scene.settings.model
    edits = edits_of(scene.settings.view, scene.count)
    if model.model == "tfnet":
        edits, first = edits._replace(gates=()), _slices(scene)
    else:
        edits, first = edits._replace(slices=(), gates=edits.gates * model.senet), _gates(scene)
    top = Panel(360, 36)
    model_buttons(top, 4, 3, EDITABLE, model.model)
    if any(edits):
        top.button(190, 3, t("probe.intervene.undo"), action(pin=(), close=(), silence=()))
    scene.record(top)
    closing = _pairs(scene, share(report, 0, 2))
    result, summary = _result(scene, edits, share(report, 1, 2))
    return scene.figure("interventions", summary, [top], [first, closing, result])


def _card(scene: Scene, width: float, key: str) -> Panel:
    panel = Panel(width, HEIGHT)
    panel.card()
    panel.text(16, 21, scene.t(f"probe.intervene.{key}.title"), 17, bold=True)
    panel.text(16, 43, scene.t(f"probe.intervene.{key}.note"), fill=MUTED, room=width - 28)
    return panel


def _gates(scene: Scene) -> Panel:
    t, panel, pins = scene.t, _card(scene, 320, "pin"), dict(scene.settings.view.pin)
    if scene.trace.senet is None:
        panel.paragraph(16, 80, 290, t("probe.gates.no_senet"), 15)
        return panel
    gates = frames(scene.trace.senet.gates)[-1]
    scale, fields = theme.gated(gates, np.array([*pins.values()])), scene.window(*pins, *scene.pair)
    for n, i in enumerate(fields):
        y, name = 78 + n * min(42, 340 / len(fields)), scene.names.field(i)
        now = pins.get(i, float(gates[i]))
        panel.text(84, y, name, anchor="end", room=72, bold=i in pins)
        panel.bar(92, y - 8, (66, 16), np.array([now]), scale)
        panel.text(164, y, number(now), bold=i in pins)
        values = sorted({*PINS, pins.get(i, 0.0)})
        options = [(t("probe.intervene.free"), edit("pin", "drop", i))] + [
            (t("probe.intervene.pinned", value=value), edit("pin", "put", i, value))
            for value in values
        ]
        chosen = 1 + values.index(now) if i in pins else 0
        panel.select((204, y - 14, 102, 28), name, options, chosen, marked=i in pins)
    panel.paragraph(16, HEIGHT - 66, 290, t("probe.intervene.pin.caution"))
    panel.record("a", gates, scene.names.fields)
    pinned = [pins.get(i, np.nan) for i in range(scene.count)]
    panel.record(t("figure.csv.pinned"), pinned, scene.names.fields)
    return panel


def _slices(scene: Scene) -> Panel:
    t, panel, silent = scene.t, _card(scene, 320, "silence"), scene.settings.view.silence
    for k in range(scene.settings.model.slices):
        label = t("probe.intervene.silenced" if k in silent else "probe.intervene.slice", k=k + 1)
        x, y = 16 + k % 2 * 146, 66 + k // 2 * 42
        panel.button(x, y, label, edit("silence", "toggle", k), k in silent)
        panel.record(t("figure.csv.silenced"), int(k in silent), [label])
    panel.paragraph(16, HEIGHT - 66, 290, t("probe.intervene.silence.caution"))
    return panel


def _pairs(scene: Scene, report: Report) -> Panel:
    t, panel, closed = scene.t, _card(scene, 340, "close"), scene.settings.view.close
    triangle, run = Triangle(panel, scene.names, 78, 86, 248, 60), scene.run
    strengths = analysed(survey, run, scene.dataset, report=report).strengths if run else None
    scale = theme.gated(np.zeros(1) if strengths is None else strengths, least=0.5)
    name = t("figure.csv.strength")
    shade(triangle, strengths, scale, name, lambda pair: edit("close", "toggle", *pair))
    side = triangle.pitch - 1
    for x, y in map(triangle.corner, closed):
        panel.rect(x, y, side, side, theme.WHITE, stroke=ORANGE, stroke_width=2, class_="mark")
        cross = f"M{x:.1f} {y:.1f}l{side:.1f} {side:.1f}m0 {-side:.1f}l{-side:.1f} {side:.1f}"
        panel.add("path", d=cross, stroke=ORANGE, stroke_width=2.5, class_="mark")
    panel.legend(224, 70, 100, scale)
    pair_picker(panel, 14, 356, 228, scene.names, scene.pair)
    label = t("probe.intervene.reopen" if scene.pair in closed else "probe.intervene.shut")
    panel.button(250, 356, label, edit("close", "toggle", *scene.pair), scene.pair in closed)
    model = scene.settings.model
    leak = model.model == "tfnet" and model.head == "deep"
    panel.paragraph(
        16, HEIGHT - 66, 310, t(f"probe.intervene.close.{'leak' if leak else 'caution'}")
    )
    return panel


def _auc(run: Run, dataset: Dataset, edits: Edits, report: Report) -> Change:
    return auc_change(run, dataset.test, edits, report)


def _result(scene: Scene, edits: Edits, report: Report) -> tuple[Panel, str]:
    t, panel = scene.t, Panel(320, HEIGHT)
    panel.card(any(edits))
    panel.text(16, 21, t(TITLES["auc"]), 17, bold=True)
    panel.text(16, 218, t(TITLES["probability"]), 17, bold=True)
    panel.text(16, 396, t("senet.impression", n=scene.row + 1), fill=MUTED)
    panel.button(16, 420, t("probe.intervene.next"), NEXT_ROW)
    if scene.run is None:
        for y in (60, 257):
            panel.text(16, y, t("probe.untrained"), 15, ORANGE, bold=True)
        return panel, t("probe.untrained")
    auc = analysed(_auc, scene.run, scene.dataset, edits, report=report)
    chance = prediction_change(scene.run, scene.x, edits)
    _before_after(scene, panel, 60, auc, "auc", "{:.3f}")
    panel.line((180, 94), (180, 158), stroke=INK, stroke_dasharray="2 3")
    panel.text(180, 170, t("probe.intervene.guessing"), fill=MUTED, anchor="middle")
    _before_after(scene, panel, 257, chance, "probability", "{:.1%}")
    if not any(edits):
        return panel, t("probe.intervene.nothing")
    count, moved = sum(map(len, edits)), float(auc.after[0] - auc.before[0])
    panel.record(t("figure.csv.changes"), count)
    panel.record(t("figure.csv.moved"), moved)
    return panel, t("probe.intervene.summary", count=count, moved=number(moved, 3, sign=True))


def _before_after(
    scene: Scene, panel: Panel, y: float, change: Change, name: str, form: str
) -> None:
    before, after = (float(side[0]) for side in change)
    panel.text(16, y, f"{form.format(before)} → {form.format(after)}", 30, bold=True, name=name)
    for n, (key, value, fill) in enumerate(
        [("before", before, "#9AA0AA"), ("after", after, ORANGE)]
    ):
        top = y + 38 + 32 * n
        label = scene.t(f"probe.intervene.{key}")
        panel.text(16, top + 12, label, fill=MUTED, room=46)
        panel.rect(64, top, 232, 24, theme.FAINT)
        panel.rect(64, top, 232 * value, 24, fill)
        panel.record(scene.t(TITLES[name]), value, [label])
