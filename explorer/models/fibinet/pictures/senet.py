"""SENET: the gates of many impressions, and one impression's way through the layer."""

from itertools import groupby

import numpy as np

from explorer.analysis.importance import senet_gates
from explorer.draw import theme
from explorer.draw.canvas import Figure, Panel
from explorer.draw.theme import INK, MUTED, RULE, number
from explorer.draw.triangle import LINE, spaced
from explorer.models.fibinet.pictures.arithmetic import each
from explorer.scene.actions import NEXT_ROW, action
from explorer.scene.scene import Scene, frames

IMPRESSIONS = 48
HEIGHT = 540
MOST_WIRES = 60


def senet(scene: Scene) -> Figure:
    """The heatmap holds the test rows around the chosen impression."""
    test, start = scene.dataset.test, scene.row // IMPRESSIONS * IMPRESSIONS
    rows = np.arange(start, min(start + IMPRESSIONS, len(test.y)))
    x = test.x[:, rows]
    x[:, scene.row - start] = scene.x
    gates = gates_of(scene, x)
    scale = theme.gated(gates)
    varied = int(np.ptp(gates[-1], axis=0).argmax())
    low, high = (number(extreme(gates[-1, :, varied])) for extreme in (np.min, np.max))
    summary = scene.t("senet.summary", field=scene.names.field(varied), low=low, high=high)
    heatmap = _heatmap(scene, rows, x, gates, scale)
    return scene.figure("senet", summary, [heatmap, _layer(scene, scale)])


def gates_of(scene: Scene, x: np.ndarray) -> np.ndarray:
    """[frame, impression, field]"""
    gates = senet_gates(scene.models, x)
    assert gates is not None
    return gates


def _heatmap(
    scene: Scene, rows: np.ndarray, x: np.ndarray, gates: np.ndarray, scale: theme.Scale
) -> Panel:
    t, panel, sort = scene.t, Panel(400, HEIGHT), scene.settings.view.sort
    fields, left, top, width, depth = scene.names.fields, 84, 112, 270, 384
    if sort < 0:
        keys, groups = scene.dataset.test.y[rows].astype(int), t.items("senet.outcomes")
        keys[rows == scene.row] = 2 if scene.clicked is None else scene.clicked
    else:
        keys, groups = x[sort], scene.names.values(sort)
    order = np.argsort(keys, kind="stable")
    panel.text(1, 16, t("senet.heatmap"), 16, bold=True, room=170)
    options = [(text, action(sort=k - 1)) for k, text in enumerate([t("senet.label"), *fields])]
    panel.select((176, 1, 178, 30), t("senet.sort"), options, sort + 1, t("senet.sort"))

    wide, high = width / scene.count, depth / len(rows)
    names = [t("senet.impression", n=row + 1) for row in rows[order]]
    panel.cells(left, top, gates[:, order], scale, wide, high, "a", (names, fields))
    panel.record(options[sort + 1][0], [groups[key] for key in keys[order]], names)
    for i in spaced(scene.count, wide * 0.78):
        panel.text(left + (i + 0.5) * wide, top - 8, fields[i], turn=-55, room=80)
    n, free = 0, 0.0
    for key, members in groupby(keys[order].tolist()):
        size = len(list(members))
        y, middle = top + n * high, top + (n + size / 2) * high
        panel.line((left - 6, y), (left + width, y), stroke=theme.WHITE if n else RULE)
        if middle >= free:
            panel.text(left - 8, middle, groups[key], fill=MUTED, anchor="end", room=left - 8)
            free = middle + LINE
        n += size
    for n, row in enumerate(rows[order].tolist()):
        with panel.clickable(action(row=row), names[n], focus=False):
            panel.rect(left, top + n * high, width, high, "transparent")
    y = top + rows[order].tolist().index(scene.row) * high
    panel.outline(left - 1, y - 1, width + 2, high + 2)
    turn = (left + width + 3, y + high / 2), (378, y + high / 2), (378, 16), (398, 16)
    panel.line(*turn, stroke=INK, stroke_width=1.5)
    panel.legend(left, top + depth + 12, 110, scale)
    panel.text(left + 122, top + depth + 20, t("senet.rows", count=len(rows)), fill=MUTED, room=190)
    return panel


def _layer(scene: Scene, scale: theme.Scale) -> Panel:
    t, panel, trace, model = scene.t, Panel(580, HEIGHT), scene.trace.senet, scene.settings.model
    e, z, hidden = frames(scene.trace.embeddings), frames(trace.squeezed), frames(trace.hidden)
    gates, v = frames(trace.gates), frames(trace.reweighted)
    shown, signed = scene.window(max(0, scene.settings.view.sort)), theme.signed(e, v)
    panel.card()
    panel.text(16, 22, t("senet.impression", n=scene.row + 1), 16, bold=True)
    if len(shown) < scene.count:
        note = t("overview.some_fields", shown=len(shown), count=scene.count)
        panel.text(190, 22, note, fill=MUTED, room=260)
    panel.button(478, 10, t("overview.next"), NEXT_ROW)
    for x, key in (
        (219, "embed"),
        (288, "squeeze"),
        (358, "excite"),
        (440, "gate"),
        (528, "scaled"),
    ):
        panel.text(x, 60, t(f"senet.{key}"), anchor="middle", bold=True)
    for x, symbol in (
        (219, "e_i"),
        (288, "z_i"),
        (358, f"k = {hidden.shape[1]}"),
        (440, "a_i"),
        (528, "v_i"),
    ):
        panel.text(x, 78, symbol, 16, MUTED, anchor="middle", maths=True)

    middle, pitch = 248, min(46, 304 / len(shown))
    ys = [middle + (n - (len(shown) - 1) / 2) * pitch for n in range(len(shown))]
    step = min(44, 290 / hidden.shape[1])
    units = [middle + (n - (hidden.shape[1] - 1) / 2) * step for n in range(hidden.shape[1])]
    if len(ys) * len(units) <= MOST_WIRES:
        for y in ys:
            for unit in units:
                panel.line((307, y), (358, unit), (402, y), stroke=RULE)
    else:
        edge = (307, ys[0]), (358, units[0]), (402, ys[0]), (402, ys[-1]), (358, units[-1])
        panel.polygon(*edge, (307, ys[-1]), fill=theme.FAINT)
    for n, y in enumerate(units):
        fill = theme.signed(hidden).fill(hidden[:, n])
        panel.add("circle", cx=358, cy=y, r=min(12, step / 2 - 0.5), fill=fill, stroke=MUTED)
    high, cell = pitch - 5, min(30, 72 / model.dim)
    for y, i in zip(ys, shown, strict=True):
        scene.value_picker(panel, (12, y - high / 2, 164, high), i)
        for x, vectors in ((219, e), (528, v)):
            left = x - cell * model.dim / 2
            panel.cells(left, y - high / 2, vectors[:, i, None], signed, cell, high + 1)
        panel.cells(269, y - high / 2, z[:, i, None, None], signed, 39, high + 1)
        panel.bar(403, y - 9, (44, 18), gates[:, i], scale)
        panel.text(451, y, each(gates[:, i]), name=f"gate {i}")
    for name, values in (("e", e), ("z", z), ("a", gates), ("v", v)):
        panel.record(name, values, scene.names.fields, replayed=True)
    panel.record(t("senet.excite"), hidden, replayed=True)
    panel.record(t("figure.csv.gate_total"), gates.sum(axis=1), replayed=True)
    scene.record(panel)

    panel.line((16, 412), (564, 412))
    activation = {"sigmoid": "sigmoid", "relu": "ReLU"}[model.gate]
    first, second = (" + b₁", " + b₂") if model.senet_bias else ("", "")
    equations = [
        t("senet.mean"),
        f"k = max(1, F // r) = max(1, {scene.count} // {model.ratio}) = {hidden.shape[1]}",
        f"a = {activation}(W₂ ReLU(W₁ z{first}){second})",
        "v_i = a_i · e_i",
    ]
    for n, equation in enumerate(equations):
        panel.text(18, 434 + 27 * n, equation, 17, maths=True)
    panel.text(480, 436, t("senet.total"), fill=MUTED, anchor="middle", room=170)
    panel.text(480, 466, each(gates.sum(axis=1)), 28, anchor="middle", bold=True)
    panel.text(480, 496, t("senet.no_softmax"), fill=MUTED, anchor="middle", room=170)
    return panel
