"""One pair's interaction, at each stop on the way from FM through FiBiNet to TFNet."""

from functools import partial

import numpy as np

from explorer.analysis.family import Morph, Stop, morph
from explorer.draw import theme
from explorer.draw.canvas import Band, Figure, Panel
from explorer.draw.theme import INK, MUTED, PURPLE, Scale, number
from explorer.models import MODELS
from explorer.models.fibinet.pictures.arithmetic import matrix_name
from explorer.scene.actions import action
from explorer.scene.scene import Scene, frames, pair_picker

TRACK = 74
MOST_SLICES = 4
LEGS = (("fm", 230, (0,)), ("fibinet", 400, (1, 2, 3)), ("tfnet", 350, (4, 5)))
OWN = ("between", "learned")  # the stops that count FiBiNet's own parameters
EQUATIONS = {
    "dot": "⟨e_i, e_j⟩",
    "identity": "(e_i I) ⊙ e_j",
    "between": "(e_i (I + W)/2) ⊙ e_j",
    "learned": "(e_i W) ⊙ e_j",
    "slice": "e_iᵀ T e_j,  T = W",
    "slices": "s[k] = e_iᵀ T[k] e_j",
}


def family(scene: Scene, stop: int = -1, height: float = 396, still: bool = False) -> Figure:
    """`scene` holds a FiBiNet. Unless it is `still`, it has a track of stops and a pair picker."""
    t, path = scene.t, morph(scene.models[-1], scene.settings.model, scene.x, scene.pair)
    now, tall = path.stops[stop], height - TRACK - Figure.GAP
    real = frames(scene.trace.plain.pairs)[-1, scene.pairs[scene.pair]]
    scale = theme.signed(path.left, path.right, *(one.matrices for one in path.stops))
    body = [_words(scene, now, tall, still), _matrices(scene, path, now, scale, tall)]
    body.append(_output(scene, path, now, real, tall))
    summary = t(
        "probe.family.summary",
        pair=scene.names.pair(scene.pair),
        stop=_name(scene, now),
        outputs=len(now.output),
        parameters=now.parameters.value,
    )
    track = [] if still else [_track(scene, path, now)]
    figure = scene.figure("family", summary, *track, Band(body))
    figure.frames = []
    return figure


def _name(scene: Scene, stop: Stop) -> str:
    off = stop.name == "learned" and not scene.settings.model.bilinear
    return scene.t("probe.family.off.name" if off else f"probe.family.stop.{stop.name}.name")


def _track(scene: Scene, path: Morph, now: Stop) -> list[Panel]:
    panels = []
    for model, width, places in LEGS:
        panel = Panel(width, TRACK)
        here = any(path.stops[place] is now for place in places)
        panel.card(here)
        panel.text(16, 17, MODELS[model].title, 16, PURPLE if here else INK, bold=True)
        panel.line((4, 36), (width - 4, 36), stroke_width=3)
        pitch = (width - 8) / len(places)
        for n, place in enumerate(places):
            x, on = 4 + (n + 0.5) * pitch, path.stops[place] is now
            label = _name(scene, path.stops[place])
            with panel.clickable(action(stop=place), label):
                fill = PURPLE if on else theme.WHITE
                panel.add("circle", cx=x, cy=36, r=9, fill=fill, stroke=PURPLE, stroke_width=2)
                panel.text(x, 58, label, 15, PURPLE if on else INK, anchor="middle", bold=on)
                panel.rect(x - pitch / 2 + 4, 24, pitch - 8, 45, "transparent", rx=8)
        panels.append(panel)
    return panels


def _words(scene: Scene, now: Stop, height: float, still: bool) -> Panel:
    t, panel, count = scene.t, Panel(300, height), now.parameters
    if still:
        panel.text(15, 29, scene.names.pair(scene.pair), 18, bold=True, room=274)
    else:
        pair_picker(panel, 14, 14, 274, scene.names, scene.pair)
    panel.text(15, 60, " × ".join(map(scene.value, scene.pair)), 15, MUTED, room=274)
    panel.text(15, 98, EQUATIONS[now.name], 24, maths=True, name="equation")
    own, model = now.name in OWN, scene.settings.model
    words = "off" if own and not model.bilinear else f"stop.{now.name}"
    note = t(f"probe.family.{words}.note", d=model.dim)
    panel.paragraph(15, 136, 276, note, 16, maths=True, fill=INK)
    written = f"{count.text} = {count.filled} = {count.value:,}" if count.value else "0"
    counted = "two_sets" if own and scene.two_sets else "parameters"
    panel.text(15, height - 52, t(f"probe.family.{counted}"), 15, MUTED, room=276)
    panel.text(15, height - 25, written, 22, bold=True, name="parameters")
    panel.record(t("figure.csv.parameters"), count.value)
    scene.record(panel)
    return panel


def _matrices(scene: Scene, path: Morph, now: Stop, scale: Scale, height: float) -> Panel:
    """e_i runs down the side of the matrix and e_j along its top. Slices stand in a grid."""
    t, panel, dim = scene.t, Panel(380, height), len(path.left)
    if len(now.matrices) > 1:
        side = min(168, height / 2 - 24.5)
        for k, matrix in enumerate(now.matrices[:MOST_SLICES]):
            x, y = 14 + k % 2 * (side + 20), 21 + k // 2 * (side + 22)
            panel.text(x, y - 10, f"T[{k + 1}] → {number(now.output[k], 3)}", bold=True)
            kept = np.where(np.arange(dim) == k, matrix, np.nan)
            panel.rect(x, y, side - 1, side - 1, theme.WHITE, stroke=theme.RULE)
            panel.cells(x, y, kept[None], scale, side / dim)
            panel.record(f"T[{k + 1}]", matrix)
        return panel
    cell = min(64, min(288, height - 116) / dim)
    side, thick = cell * dim, min(48, max(cell, 20))
    x, y = (380 - side + thick) / 2, 40 + thick
    panel.cells(x - thick - 10, y, path.left[None, :, None], scale, thick, cell, "e_i")
    panel.cells(x, 30, path.right[None, None], scale, cell, thick, "e_j")
    panel.text(x - 10 - thick / 2, y - 14, "e_i", 17, anchor="middle", maths=True)
    panel.text(x + side / 2, 15, "e_j", 17, anchor="middle", maths=True)
    if len(now.matrices):
        panel.cells(x, y, now.matrices, scale, cell, name=t("figure.csv.matrix"))
    else:
        panel.rect(x, y, side - 1, side - 1, theme.WHITE, stroke=theme.RULE)
        for k in range(dim):
            panel.rect(x + k * cell, y + k * cell, cell - 1, cell - 1, theme.RULE)
    caption = t(f"probe.family.stop.{now.name}.matrix", matrix=matrix_name(scene, scene.pair))
    panel.text(x + side / 2, y + side + 13, caption, fill=MUTED, anchor="middle", room=300)
    return panel


def _output(scene: Scene, path: Morph, now: Stop, real: np.ndarray, height: float) -> Panel:
    """This stop's output, above the model's own p_ij."""
    t, panel, dim = scene.t, Panel(300, height), len(real)
    scale = theme.signed(real, *(one.output for one in path.stops))
    for y, title, values, name in (
        (24.0, t("probe.family.output", count=len(now.output)), now.output, "output"),
        (134.0, t("probe.family.real"), real, "p_ij"),
    ):
        panel.text(8, y, title, 16, bold=True, maths=True)
        cell = min(69, 276 / len(values))
        if cell < 52:
            panel.cells(8, y + 16, values[None, None], scale, cell, 44)
        else:  # wide enough for the third decimal, which small products need
            index = scale.index(values)
            for k, value in enumerate(values.tolist()):
                panel.rect(8 + k * cell, y + 16, cell - 1, 44, str(scale.palette.fills[index[k]]))
                ink, written = str(scale.palette.inks[index[k]]), number(value, 3)
                panel.text(
                    8 + (k + 0.5) * cell, y + 38, written, 15, ink, anchor="middle", name=name
                )
        panel.record(what := t("figure.csv.output") if name == "output" else name, values)
        if len(values) > 1:
            panel.record(t("figure.csv.sum"), values.sum(), [what])
            panel.text(8, y + 76, t("probe.family.sum", sum=number(values.sum(), 3)), 15, MUTED)
    close = partial(np.allclose, now.output, rtol=1e-4, atol=1e-6)
    same = now.output.shape == real.shape and close(real)
    summed = len(now.output) == 1 and close(real.sum())
    verdict = t("probe.family." + ("same" if same else "summed" if summed else "different"))
    y = panel.paragraph(8, 244, 284, verdict, 16, fill=PURPLE, bold=True, maths=True, name="same")
    if now.name == "slices" and dim > MOST_SLICES:
        y = panel.paragraph(8, y + 2, 284, t("probe.family.shown", shown=MOST_SLICES, d=dim))
    if now.name == "slices" and scene.settings.model.sharing != "all":
        panel.paragraph(8, y + 2, 284, t("probe.family.one_pair"))
    return panel
