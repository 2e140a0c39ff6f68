"""Pin a gate, close a pair or silence a slice, and see the prediction and the AUC move."""

from collections.abc import Callable
from functools import partial

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.evidence import survey
from explorer.analysis.importance import senet_gates
from explorer.analysis.interventions import Change, auc_change, prediction_change
from explorer.analysis.scoring import Report, quiet, share
from explorer.data.dataset import Dataset
from explorer.draw import theme
from explorer.draw.cells import bar, gauge, legend
from explorer.draw.controls import button, select
from explorer.draw.figure import Figure
from explorer.draw.flow import card, column, either, equals, painted, row, sized, table
from explorer.draw.part import Part, space
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.actions import action, edit
from explorer.draw.scene.pieces import next_impression, pair_heat, pair_picker
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import INK, MUTED, ORANGE, number, percent
from explorer.draw.triangle import Grid
from explorer.draw.words import label, note, text, title
from explorer.layers.base import Edits
from explorer.models import MODELS
from explorer.topics.probe.truth import model_picker, untrained
from explorer.training.run import Run

EDITABLE = [name for name, one in MODELS.items() if {"gates", "slices"} & set(one.edits)]
TITLES = {"auc": "probe.intervene.auc", "probability": "probe.intervene.prediction"}
PINS = (0.0, 0.5, 1.0, 2.0)


def interventions(scene: Scene, report: Report = quiet) -> Figure:
    t, model = scene.t, scene.settings.model
    gates, offered = (
        senet_gates(model.model, scene.models, scene.x[:, None]),
        MODELS[model.model].edits,
    )
    view = scene.settings.view
    asked = Edits(view.pin, tuple(scene.pairs[pair] for pair in view.close), view.silence)
    edits = Edits(
        **{kind: getattr(asked, kind) for kind in offered if kind != "gates" or gates is not None}
    )
    first = _slices(scene) if "slices" in offered else _gates(scene, gates)
    undo = button(t("probe.intervene.undo"), action(pin=(), close=(), silence=()))
    closing = _pairs(scene, share(report, 0, 2))
    result, summary = _result(scene, edits, share(report, 1, 2))
    # On a narrow screen the result stands between the two things that move it.
    top = row(model_picker(scene.t, EDITABLE, model.model), undo if any(edits) else None, gap=24)
    return scene.figure(
        "interventions",
        summary,
        top,
        either(equals(first, closing, result), lambda: equals(first, result, closing)),
    )


def _card(scene: Scene, key: str, *parts: Part, caution: str = "caution") -> Part:
    t, words = scene.t, f"probe.intervene.{key}"
    heading = column(title(t(f"{words}.title")), note(t(f"{words}.note")), gap=0)
    return card(heading, *parts, note(t(f"{words}.{caution}")), gap=12)


def _gates(scene: Scene, gates: np.ndarray | None) -> Part:
    t, pins = scene.t, dict(scene.settings.view.pin)
    if gates is None:
        return card(title(t("probe.intervene.pin.title")), text(t("probe.gates.no_senet")))
    free, fields = gates[-1, 0], scene.window(*pins, *scene.pair)
    scale = theme.gated(free, np.array([*pins.values()]))

    def line(i: int) -> list[Part]:
        name, now, values = (
            scene.names.field(i),
            pins.get(i, float(free[i])),
            sorted({*PINS, pins.get(i, 0.0)}),
        )
        options = [(t("probe.intervene.free"), edit("pin", "drop", i))]
        options += [
            (t("probe.intervene.pinned", value=v), edit("pin", "put", i, v)) for v in values
        ]
        chosen = 1 + values.index(now) if i in pins else 0
        return [
            label(name, bold=i in pins, most=72),
            gauge(np.array([now]), scale, 66, 16),
            text(number(now), bold=i in pins),
            select(name, options, chosen, 104, marked=i in pins),
        ]

    pinned = [pins.get(i, np.nan) for i in range(scene.count)]
    lines = table([*map(line, fields)], "rlrl", pitch=min(40, 320 / len(fields)))
    lines.record("a", free, scene.names.fields).record(
        t("figure.csv.pinned"), pinned, scene.names.fields
    )
    return _card(scene, "pin", lines)


def _slices(scene: Scene) -> Part:
    t, silent, buttons = scene.t, scene.settings.view.silence, []
    for k in range(scene.settings.model.slices):
        said = t("probe.intervene.silenced" if k in silent else "probe.intervene.slice", k=k + 1)
        one = button(said, edit("silence", "toggle", k), k in silent)
        buttons.append(one.record(t("figure.csv.silenced"), int(k in silent), [said]))
    return _card(scene, "silence", equals(*buttons, most=2))


def _pairs(scene: Scene, report: Report) -> Part:
    t, closed, run, model = scene.t, scene.settings.view.close, scene.run, scene.settings.model
    strengths = analysed(survey, run, scene.dataset, report=report).strengths[None] if run else None
    scale = theme.gated(np.zeros(1) if strengths is None else strengths, least=0.5)

    def crosses(pen: Pen, grid: Grid) -> None:
        for cell in map(grid.cell, closed):
            pen.rect(cell, theme.WHITE, stroke=ORANGE, stroke_width=2)
            for top, bottom in (cell.x, cell.right), (cell.right, cell.x):
                pen.line((top, cell.y), (bottom, cell.bottom), stroke=ORANGE, stroke_width=2.5)

    said = t("probe.intervene.reopen" if scene.pair in closed else "probe.intervene.shut")
    toggle = button(said, edit("close", "toggle", *scene.pair), scene.pair in closed)
    return _card(
        scene,
        "close",
        pair_heat(
            scene.names,
            strengths,
            scale,
            t("figure.csv.strength"),
            crosses,
            click=lambda pair: edit("close", "toggle", *pair),
            corner=legend(scale),
        ),
        row(pair_picker(scene.names, scene.pair), toggle),
        caution="leak" if MODELS[model.model].bypass and model.head == "deep" else "caution",
    )


def _auc(run: Run, dataset: Dataset, edits: Edits, report: Report) -> Change:
    return auc_change(run, dataset.test, edits, report)


def _result(scene: Scene, edits: Edits, report: Report) -> tuple[Part, str]:
    t, (first, second) = scene.t, (title(scene.t(key)) for key in TITLES.values())
    if scene.run is None:
        return card(first, untrained(t), second, untrained(t), next_impression(scene)), t(
            "probe.untrained"
        )
    auc = analysed(_auc, scene.run, scene.dataset, edits, report=report)
    chance = prediction_change(scene.run, scene.x, edits)
    result = card(
        first,
        _before_after(scene, auc, "auc", "{:.3f}".format, t("probe.intervene.guessing")),
        space(height=20),
        second,
        _before_after(scene, chance, "probability", partial(percent, digits=3)),
        next_impression(scene),
        chosen=any(edits),
    )
    if not any(edits):
        return result, t("probe.intervene.nothing")
    count, moved = sum(map(len, edits)), float(auc.after[0] - auc.before[0])
    result.record(t("figure.csv.changes"), count).record(t("figure.csv.moved"), moved)
    return result, t("probe.intervene.summary", count=count, moved=number(moved, 3, sign=True))


def _before_after(
    scene: Scene, change: Change, name: str, write: Callable[[float], str], half: str = ""
) -> Part:
    """`half` names the middle of the bars."""
    t, values = scene.t, [float(side[0]) for side in change]
    labels = [t(f"probe.intervene.{key}") for key in ("before", "after")]

    def middle(pen: Pen, at: Rect) -> None:
        x = at.centre[0]
        pen.line((x, at.y - 4), (x, at.bottom + 4), stroke=INK, stroke_dasharray="2 3")
        pen.text(x, at.bottom + 14, half, ink=MUTED, anchor="middle")

    bars = column(
        *(bar(v, ink, 232, 24) for v, ink in zip(values, ("#9AA0AA", ORANGE), strict=True))
    )
    names = column(*(sized(note(one), height=24) for one in labels))
    said = text(" → ".join(map(write, values)), 30, bold=True, name=name, least=260)
    both = row(names, painted(bars, middle) if half else bars, wraps=False)
    return column(said.record(t(TITLES[name]), values, labels), both)
