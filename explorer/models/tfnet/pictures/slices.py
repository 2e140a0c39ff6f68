"""TFNet's tensor layer: its slices, and its two gates."""

import math

import numpy as np

from explorer.analysis.importance import SHUT
from explorer.draw import theme
from explorer.draw.canvas import WIDTH, Figure, Panel
from explorer.draw.theme import INK, MUTED, number
from explorer.draw.triangle import Triangle
from explorer.models.fibinet.pictures.arithmetic import each, slice_band
from explorer.scene.actions import NEXT_ROW, action
from explorer.scene.scene import Scene, frames, pair_picker


def slices(scene: Scene, opened: bool = True, scored: bool = True) -> Figure:
    """Each slice, with what it says of the chosen pair."""
    t, tensor, model = scene.t, scene.trace.tensor, scene.settings.model
    weights, place = scene.models.each(lambda m: m.tensor.slices).numpy(), scene.pairs[scene.pair]
    ungated, gate, score = (
        frames(part)[:, place] for part in (tensor.ungated, tensor.adaptive, tensor.scores)
    )
    scale, lines = theme.signed(weights), 1 if model.slices <= 8 else 2
    columns, high = math.ceil(model.slices / lines), 356 / lines
    wide, step = min(260, 780 / columns), 30 if lines == 1 else 19
    side = min(wide - 16, high - 3 * step - 40, 72 * model.dim)
    size, top = 18 if lines == 1 else 14, (high - side - 3 * step + 14) / 2

    key, panel = Panel(200, 356), Panel(WIDTH - 200, 356)
    symbols = ["e_iᵀ T₂[k] e_j", t("tfnet.times_gate"), "= s_ij[k]"]
    for line in range(lines if scored else 0):
        for n, symbol in enumerate(symbols):
            y = line * high + top + side + 3 + (n + 0.5) * step
            key.text(188, y, symbol, min(size, 16), MUTED, anchor="end", maths=True)
    key.text(1, top + 8, t("tfnet.slices"), 16, bold=True)
    key.paragraph(1, top + 30, 186, t("tfnet.slices_note"))
    key.legend(1, top + 72 if side > 120 else high + top if lines > 1 else 320, 120, scale)
    for k in range(model.slices):
        centre = (k % columns + 0.5) * wide
        x, y, name = centre - side / 2, k // columns * high + top, f"T₂[{k + 1}]"
        panel.text(centre, y - 13, name, max(15, size - 2), anchor="middle")
        with panel.clickable(action(slice=k), t("tfnet.slice", k=k + 1), focus=False):
            panel.cells(x, y, weights[:, k], scale, side / model.dim, name=name)
        if k == scene.settings.view.slice and opened:
            panel.outline(x - 2, y - 2, side + 3, side + 3)
        numbers = [(ungated, INK), (gate, theme.PURPLE), (score, INK)] if scored else []
        for n, (values, ink) in enumerate(numbers):
            at = centre, y + side + 3 + (n + 0.5) * step
            panel.text(*at, each(values[:, k]), size, ink, anchor="middle", bold=n == 2)
    for name, values in (("e_iᵀ T₂ e_j", ungated), ("g_a", gate), ("s_ij", score)):
        panel.record(name, values, replayed=True)
    best = int(gate[-1].argmax())
    summary = t(
        "tfnet.summary", pair=scene.names.pair(scene.pair), k=best + 1, gate=number(gate[-1, best])
    )
    return scene.figure("slices", summary, [key, panel], *([slice_band(scene)] if opened else []))


def gates(scene: Scene) -> Figure:
    control = scene.trace.tensor.control.numpy()
    widest = list(scene.pairs)[int(control[-1].argmax())]
    closed = (control < SHUT).sum(axis=1)
    summary = scene.t(
        "tfnet.gates_summary", pair=scene.names.pair(widest), closed=closed[-1], q=len(scene.pairs)
    )
    right = _control(scene, control)
    right.record(scene.t("figure.csv.closed"), closed, replayed=True)
    scene.record(right)
    return scene.figure("gates", summary, [_per_pair(scene), right])


def _per_pair(scene: Scene) -> Panel:
    t, panel, tensor = scene.t, Panel(560, 540), scene.trace.tensor
    adaptive, scores, names = frames(tensor.adaptive), frames(tensor.scores), scene.names.pairs
    q, m = scores.shape[1:]
    top, high, wide = 60, min(36, 448 / q), min(48, 176 / m)
    chosen = scene.pairs[scene.pair]
    blocks = (
        (170, adaptive, theme.gated(adaptive, least=min(1, 2 / m)), "adaptive", "g_a"),
        (366, scores, theme.signed(scores), "scores", "S"),
    )
    for x, values, scale, key, symbol in blocks:
        panel.text(x, 12, t(f"tfnet.{key}"), 16, bold=True, maths=True)
        panel.text(x, 33, t(f"tfnet.{key}_note"), fill=MUTED, room=192)
        panel.cells(x, top, values, scale, wide, high, symbol, (names, ()))
        panel.legend(x, top + q * high + 6, 110, scale)
        for k in range(0, m, math.ceil(20 / wide)):
            panel.text(x + (k + 0.5) * wide, top - 9, str(k + 1), fill=MUTED, anchor="middle")
    stride = math.ceil(16 / high)
    if stride == 1:
        panel.text(162, top - 9, t("tfnet.which_slice"), fill=MUTED, anchor="end")
    for place, pair in enumerate(scene.pairs):
        y = top + place * high
        with panel.clickable(action(pair=pair), names[place], focus=False):
            if (place - chosen) % stride == 0 and (
                stride == 1 or place * high > 6 or place == chosen
            ):
                ink = INK if place == chosen else MUTED
                panel.text(162, y + high / 2, names[place], fill=ink, anchor="end", room=160)
            panel.rect(170, y, 196 + m * wide, high, "transparent")
    panel.outline(167, top + chosen * high - 1, 201 + m * wide, high + 1)
    return panel


def _control(scene: Scene, control: np.ndarray) -> Panel:
    t, panel, scale = scene.t, Panel(420, 540), theme.gated(control, least=0)
    panel.card()
    panel.text(16, 20, t("tfnet.control"), 16, bold=True, maths=True)
    panel.text(16, 41, t("tfnet.control_note"), fill=MUTED, room=280)
    panel.legend(300, 18, 100, scale)
    triangle = Triangle(panel, scene.names, 96, 78, 266, largest=64)
    triangle.heat(control, scale, "g_c")
    triangle.label()
    triangle.mark(scene.pair)
    pair_picker(panel, 16, 358, 250, scene.names, scene.pair)
    gate = control[:, scene.pairs[scene.pair]]
    panel.text(284, 373, "g_c =", 17, maths=True)
    panel.text(330, 373, each(gate), 18, bold=True, name="g_c of pair")

    pooled = frames(scene.trace.tensor.pooled)
    panel.line((16, 402), (404, 402))
    panel.text(16, 424, "s_h = Sᵀ g_c", 18, maths=True)
    panel.text(130, 424, t("tfnet.pooled_note"), fill=MUTED, room=276)
    cell = min(48, 384 / pooled.shape[1])
    panel.cells(16, 444, pooled[:, None], theme.signed(pooled), cell, max(cell, 30), "s_h")
    panel.button(16, 499, t("tfnet.next"), NEXT_ROW)
    panel.text(404, 514, t("senet.impression", n=scene.row + 1), fill=MUTED, anchor="end")
    return panel
