"""The whole model as one diagram, filled with one impression's numbers."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from explorer.draw import theme
from explorer.draw.canvas import Figure, Panel
from explorer.draw.theme import FAINT, INK, MUTED, RULE, number, percent
from explorer.models import MODELS
from explorer.models.fibinet.pictures.arithmetic import bilinear_band, slice_band
from explorer.scene.actions import NEXT_ROW, action
from explorer.scene.scene import Scene, frames

HEIGHT, TOP, DEPTH = 356, 48, 280  # DEPTH: of the rows of fields
MIDDLE = TOP + DEPTH / 2
MOST_UNITS = 32


class Rows(NamedTuple):
    fields: list[int]

    @property
    def pitch(self) -> float:
        return min(48, DEPTH / len(self.fields))

    @property
    def height(self) -> float:
        return self.pitch - 5

    def top(self, n: int) -> float:
        return MIDDLE + (n - len(self.fields) / 2) * self.pitch


def overview(scene: Scene) -> Figure:
    rows = Rows(scene.window(*scene.pair))
    model = MODELS[scene.settings.model.model].title
    summary = scene.t("overview.summary", model=model, chance=percent(scene.probability))
    if scene.settings.model.model == "tfnet":
        stages = [_fields(scene, rows, 320), _slices(scene, rows), _branches(scene)]
        return scene.figure("overview", summary, [*stages, _answer(scene)], slice_band(scene))
    stages = [_fields(scene, rows, 320), _gates(scene, rows), _pairs(scene, rows), _head(scene)]
    return scene.figure("overview", summary, [*stages, _answer(scene)], bilinear_band(scene))


def _wire(scene: Scene, panel: Panel, start: float, end: float, y: float, i: int) -> None:
    panel.line((start, y), (end, y), stroke=INK if i in scene.pair else RULE)


def _fields(scene: Scene, rows: Rows, width: float) -> Panel:
    t, panel, d = scene.t, Panel(width, HEIGHT), scene.settings.model.dim
    e = frames(scene.trace.embeddings)
    scale, shown = theme.signed(e), len(rows.fields)
    key = "overview.fields" if shown == scene.count else "overview.some_fields"
    panel.heading(1, t("overview.impression"), t(key, shown=shown, count=scene.count), 190)
    panel.heading(204, t("overview.embed"), f"{scene.count} × {d}", 110)
    cell = min(rows.height + 1, 104 / d)
    for n, i in enumerate(rows.fields):
        y = rows.top(n)
        _wire(scene, panel, 188, width, y + rows.height / 2, i)
        scene.value_picker(panel, (1, y, 188, rows.height), i, marked=i in scene.pair)
        panel.rect(204, y, cell * d, rows.height, theme.WHITE)
        panel.cells(204, y, e[:, i, None], scale, cell, rows.height + 1)
    panel.record("e", e[-1], scene.names.fields)
    panel.legend(204, HEIGHT - 27, 104, scale)
    return panel


def _gates(scene: Scene, rows: Rows) -> Panel:
    t, panel, senet = scene.t, Panel(142, HEIGHT, "spills"), scene.trace.senet
    shape = f"{scene.count} → {scene.formula('k').value} → {scene.count}"
    panel.heading(4, t("overview.gates"), shape if senet else t("overview.off"), 136, "senet")
    if senet is None:
        for n, i in enumerate(rows.fields):
            _wire(scene, panel, 0, 142, rows.top(n) + rows.height / 2, i)
        return panel
    gates = frames(senet.gates)
    scale = theme.gated(gates)
    for n, i in enumerate(rows.fields):
        y = rows.top(n) + rows.height / 2
        _wire(scene, panel, 0, 4, y, i)
        panel.bar(4, y - 10, (82, 20), gates[:, i], scale)
        panel.text(92, y, number(gates[-1, i]), name=f"gate {i}")
        panel.narrow_label(148, y, scene.names.field(i), 160)
        _wire(scene, panel, 128, 142, y, i)
    panel.record("a", gates[-1], scene.names.fields)
    return panel


def _triangle(
    scene: Scene, rows: Rows, panel: Panel, values: np.ndarray
) -> list[tuple[int, float, float, float]]:
    """Draw values [frame, pair, row, column] in each pair's box. Returns (place, x, y, width)."""
    scale, boxes = theme.signed(values), []
    pitch = min(rows.pitch, (panel.width - 34) / max(1, len(rows.fields) - 1))
    width, (high, wide) = pitch - 5, values.shape[2:]
    for (m, i), (n, j) in combinations(enumerate(rows.fields), 2):
        x, y, place = 3 + m * pitch, rows.top(n), scene.pairs[i, j]
        with panel.clickable(action(pair=(i, j)), scene.names.pair((i, j)), focus=False):
            panel.cells(
                x, y, values[:, place], scale, width / wide, rows.height / high, numbered=False
            )
            panel.rect(x, y, width, rows.height, "transparent", stroke=RULE, rx=2)
        if (i, j) == scene.pair:
            panel.outline(x - 1, y - 1, width + 2, rows.height + 2)
        boxes.append((place, x, y, width))
    for m, i in enumerate(rows.fields[:-1]):
        x, ink = 4 + m * pitch, INK if i == scene.pair[0] else MUTED
        y = rows.top(m + 1) - 12
        panel.text(x, y, scene.names.field(i), fill=ink, room=panel.width - x)
    panel.legend(3, HEIGHT - 27, 104, scale)
    return boxes


def _pairs(scene: Scene, rows: Rows) -> Panel:
    t, panel, trace = scene.t, Panel(282, HEIGHT), scene.trace
    paths = {"p": trace.plain.pairs, "q": trace.gated}
    drawn = {name: frames(path) for name, path in paths.items() if path is not None}
    note = t("overview.pair_count", q=len(scene.pairs), d=scene.settings.model.dim)
    panel.heading(3, t("overview.pairs"), note, 276, "bilinear")
    _triangle(scene, rows, panel, np.stack(list(drawn.values()), axis=2))
    if len(drawn) == 2:
        panel.text(118, HEIGHT - 12, t("overview.halves"), fill=MUTED, room=164)
    for name, values in drawn.items():
        panel.record(name, values[-1], scene.names.pairs)
    return panel


def _head(scene: Scene) -> Panel:
    t, panel, head = scene.t, Panel(126, HEIGHT), scene.trace.head
    inputs = scene.formula("2·q·d" if scene.trace.senet else "q·d").value
    panel.polygon(
        (0, TOP + 14), (30, TOP + 40), (30, TOP + DEPTH - 40), (0, TOP + DEPTH - 4), fill=FAINT
    )
    panel.polygon(
        (104, TOP + 40), (124, MIDDLE - 16), (124, MIDDLE + 16), (104, TOP + DEPTH - 40), fill=FAINT
    )
    panel.record(t("figure.csv.inputs"), inputs)
    if not head.hidden:
        panel.heading(14, t("overview.sum"), f"{inputs:,} → 1", 112, "parameters")
        panel.text(67, MIDDLE, "Σ", 48, anchor="middle")
        return panel
    units = frames(head.hidden[0])[-1]
    sizes = " → ".join(f"{size:,}" for size in (inputs, *scene.settings.model.hidden))
    panel.heading(14, t("overview.mlp"), sizes, 112, "parameters")
    panel.record(t("parameters.symbol.h"), scene.settings.model.hidden)
    fills = theme.signed(units).fill(units[:MOST_UNITS])
    lines = -(-len(fills) // 4)
    for n, fill in enumerate(fills):
        x, y = 41.5 + 17 * (n % 4), MIDDLE + 24 * (n // 4 - (lines - 1) / 2)
        panel.add("circle", cx=x, cy=y, r=7, fill=fill, stroke=RULE)
    if len(units) > MOST_UNITS:
        note = t("overview.some_units", shown=MOST_UNITS, count=len(units))
        panel.text(67, HEIGHT - 12, note, fill=MUTED, anchor="middle", room=120)
    panel.record(t("overview.mlp"), units)
    return panel


def _slices(scene: Scene, rows: Rows) -> Panel:
    t, panel, tensor = scene.t, Panel(292, HEIGHT), scene.trace.tensor
    scores, control = frames(tensor.scores), tensor.control[-1].numpy()
    note = t("overview.score_count", q=len(scene.pairs), m=scene.settings.model.slices)
    panel.heading(3, t("overview.slices"), note, 286, "tfnet")
    top = theme.gated(control, least=0).high
    for place, x, y, width in _triangle(scene, rows, panel, scores[:, :, None]):
        length = width * control[place] / top
        panel.rect(x, y + rows.height - 6, length, 6, theme.PURPLE, class_="mark")
    panel.rect(120, HEIGHT - 15, 20, 6, theme.PURPLE)
    panel.text(146, HEIGHT - 12, t("overview.control"), fill=MUTED, room=144)
    panel.record("S", scores[-1], scene.names.pairs)
    panel.record("g_c", control, scene.names.pairs)
    return panel


def _branches(scene: Scene) -> Panel:
    t, panel, trace = scene.t, Panel(258, HEIGHT), scene.trace
    pooled = frames(trace.tensor.pooled)
    count, cell = pooled.shape[1], min(36, 272 / pooled.shape[1])
    panel.heading(14, t("overview.pooled"), f"m = {count}", 76)
    panel.heading(104, t("overview.branches"), t("overview.added"), 150, "parameters")
    top = MIDDLE - cell * count / 2
    panel.polygon(
        (0, TOP + 14), (24, top), (24, top + cell * count), (0, TOP + DEPTH - 4), fill=FAINT
    )
    panel.cells(27, top, pooled[:, :, None], theme.signed(pooled), 40, cell, "s_h")
    deep = trace.deep is not None
    branches = [
        *([("overview.from_embeddings", trace.deep.logit, -1)] if deep else []),
        ("overview.from_pairs" if deep else "overview.from_sum", trace.head.logit, 0),
        ("overview.from_values", trace.linear, 1),
    ]
    panel.line((68, MIDDLE), (94, MIDDLE), stroke=MUTED)
    for key, logit, step in branches:
        y, value = MIDDLE + 88 * step, float(logit[-1, 0])
        panel.line((238, y), (256, MIDDLE), stroke=MUTED)
        panel.rect(92, y - 32, 146, 64, theme.TINT, stroke=RULE, rx=8)
        panel.text(165, y - 14, t(key), fill=MUTED, anchor="middle", room=142)
        panel.text(165, y + 12, number(value, sign=True), 20, anchor="middle", bold=True)
        panel.record(t(key), value)
    return panel


def _answer(scene: Scene) -> Panel:
    t, panel, chance = scene.t, Panel(110, HEIGHT), scene.probability
    logit = float(scene.trace.logit[-1, 0])
    panel.heading(4, t("overview.click"), t("overview.logit", logit=number(logit)), 106)
    panel.text(2, MIDDLE - 6, percent(chance), 38, bold=True, name="probability")
    panel.rect(4, MIDDLE + 22, 100, 12, FAINT, rx=3)
    panel.rect(4, MIDDLE + 22, 100 * chance, 12, theme.ORANGE, rx=3)
    panel.record(t("figure.csv.logit"), logit)
    panel.record(t("overview.click"), chance)
    y = MIDDLE + 56
    if scene.dataset.truth is not None:
        truth = float(scene.dataset.truth.probability(scene.x[:, None])[0])
        panel.record(t("figure.csv.true_rate"), truth)
        x = 4 + 100 * truth
        panel.line(
            (x, MIDDLE + 16), (x, MIDDLE + 41), stroke=INK, stroke_width=2, stroke_dasharray="4 2"
        )
        y = panel.paragraph(4, y, 104, t("overview.truth", chance=percent(truth)))
    outcome = {True: "overview.clicked", False: "overview.not_clicked", None: "overview.made_up"}
    panel.paragraph(4, y, 104, t(outcome[scene.clicked]))
    panel.record(t("figure.csv.outcome"), t(outcome[scene.clicked]))
    if scene.settings.model.model == "fibinet" and scene.trace.linear is not None:
        linear = float(scene.trace.linear[-1, 0])
        panel.paragraph(4, 52, 104, t("overview.with_linear", linear=number(linear, sign=True)))
        panel.record(t("overview.from_values"), linear)
    panel.button(3, HEIGHT - 34, t("overview.next"), NEXT_ROW)
    return panel
