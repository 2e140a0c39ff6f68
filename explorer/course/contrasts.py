"""Two things side by side, for the lecture. One can be held back until the room has voted."""

import numpy as np

from explorer.analysis.tables import pair_table
from explorer.data.names import model_name
from explorer.draw import theme
from explorer.draw.canvas import WIDTH, Figure, Panel
from explorer.draw.theme import MUTED, number
from explorer.models.fibinet.by_hand import Sum
from explorer.scene.scene import Scene, frames
from explorer.training.run import Run

HEIGHT = 400


def held_back(width: float, height: float = HEIGHT, title: str = "") -> Panel:
    panel = Panel(width, height)
    panel.card()
    panel.text(16, 24, title, 18, bold=True, room=width - 32)
    panel.text(width / 2, height / 2, "?", 72, MUTED, anchor="middle")
    return panel


def click_tables(scene: Scene, runs: list[Run], shown: bool) -> Figure:
    """The chosen pair's click rates: as they are in the data, and as each model predicts them."""
    t, (i, j), width = scene.t, scene.pair, WIDTH / (1 + len(runs))
    tables = [pair_table(run, scene.dataset, scene.pair) for run in runs]
    rows = [scene.names.value(i, value) for value in tables[0].left]
    columns = [scene.names.value(j, value) for value in tables[0].right]

    def card(title: str, note: str, rates: np.ndarray) -> Panel:
        panel, cell, scale = Panel(width, HEIGHT), 232 / len(columns), theme.gated(rates)
        panel.card()
        panel.text(16, 24, title, 18, bold=True)
        panel.text(width - 16, 24, note, 18, anchor="end", bold=True)
        panel.cells(80, 104, rates[None], scale, cell, name=title, labels=(rows, columns))
        for n, (row, column) in enumerate(zip(rows, columns, strict=True)):
            panel.text(74, 104 + (n + 0.5) * cell, row, fill=MUTED, anchor="end", room=66)
            panel.text(80 + (n + 0.5) * cell, 96, column, fill=MUTED, turn=-60, room=60)
        panel.text(74, 358, t("lecture.click_rate"), fill=MUTED, anchor="end", room=68)
        panel.legend(80, 354, 232, scale)
        return panel

    panels = [card(t("lecture.the_data"), "", tables[0].observed)]
    for run, table in zip(runs, tables, strict=True):
        name = model_name(t, run.key.model)
        note = t("lecture.test_auc", auc=number(run.test_auc.mean()))
        panels.append(card(name, note, table.learned) if shown else held_back(width, title=name))
    return Figure("click-tables", t("lecture.tables", pair=scene.names.pair(scene.pair)), [panels])


def products_of(scene: Scene) -> tuple[np.ndarray, np.ndarray]:
    """Every product of the chosen pair's entries, and those that FM's dot product adds up."""
    left, right = frames(scene.trace.embeddings)[-1, scene.pair, :]
    return Sum(left, right, np.eye(len(left))).products()


def outer_product(scene: Scene, shown: bool) -> Figure:
    t, (i, j), panel = scene.t, scene.pair, Panel(600, HEIGHT)
    e, (outer, terms) = frames(scene.trace.embeddings), products_of(scene)
    cell, scale = 288 / len(outer), theme.signed(e[:, [i, j]], outer)
    panel.cells(190, 104, e[:, i, :, None], scale, cell, name="e_i")
    panel.cells(290, 8, e[:, j, None], scale, cell, name="e_j")
    panel.cells(290, 104, outer[None], scale, cell, name="e_i e_jᵀ")
    for k, y, symbol, x in ((i, 236, "e_i", 176), (j, 30, "e_j", 276)):
        panel.text(x, y, symbol, 24, anchor="end", maths=True)
        panel.text(x, y + 30, scene.value(k), 18, MUTED, anchor="end", room=170)
    side, dot = Panel(380, HEIGHT), float(frames(scene.trace.dots)[-1, scene.pairs[i, j]])
    side.paragraph(20, 120, 340, t("lecture.outer"), 20, maths=True)
    if shown:
        for (r, c), term in np.ndenumerate(terms):
            box = 290 + c * cell, 104 + r * cell, cell - 1, cell - 1
            if term:
                panel.outline(*box)
            else:
                panel.rect(*box, theme.WHITE, opacity="0.7")
        side.text(20, 250, f"⟨e_i, e_j⟩ ≈ {number(dot)}", 30, bold=True, maths=True)
        side.paragraph(20, 292, 340, t("lecture.outlined"), 20)
    return Figure("outer-product", t("lecture.products", count=outer.size), [[panel, side]])


def senet_gates(scenes: tuple[Scene, Scene], shown: bool) -> Figure:
    gates = [frames(scene.trace.senet.gates) for scene in scenes]
    scale, panels = theme.gated(*gates), list[Panel]()
    for scene, own in zip(scenes, gates, strict=True):
        panel, pitch = _impression(scene), 336 / scene.count
        panel.text(250, 24, scene.t("overview.gates"), 18, MUTED)
        for i in range(scene.count):
            y = 50 + (i + 0.5) * pitch
            panel.text(20, y, scene.names.field(i), 18, MUTED, room=96)
            panel.text(120, y, scene.value(i), 18, room=124)
            if shown or not panels:
                panel.bar(250, y - 13, (170, 26), own[:, i], scale)
                panel.text(430, y, number(own[-1, i]), 18)
        if panels and not shown:
            panel.text(350, HEIGHT / 2, "?", 72, MUTED, anchor="middle")
        panels.append(panel)
    return Figure("two-impressions", scenes[0].t("lecture.two_impressions"), [panels])


def widest(scene: Scene) -> list[int]:
    """The six pairs whose control gates are widest."""
    return np.argsort(-scene.trace.tensor.control[-1].numpy(), kind="stable")[:6].tolist()


def tfnet_gates(scenes: tuple[Scene, Scene], shown: bool) -> Figure:
    t, places = scenes[0].t, widest(scenes[0])
    adaptive = [frames(scene.trace.tensor.adaptive)[:, places] for scene in scenes]
    scale, panels = theme.gated(*adaptive, least=0), list[Panel]()
    for scene, own in zip(scenes, adaptive, strict=True):
        panel, control = _impression(scene), scene.trace.tensor.control.numpy()[:, places, None]
        panel.text(270, 62, t("tfnet.adaptive"), 16, anchor="middle", maths=True)
        panel.text(424, 62, t("lecture.control"), 16, anchor="middle", maths=True)
        for n, place in enumerate(places):
            panel.text(158, 108 + 52 * n, scene.names.pairs[place], 17, anchor="end", room=148)
        if shown or not panels:
            panel.cells(166, 82, own, scale, 208 / own.shape[2], 52, "g_a")
            panel.cells(398, 82, control, theme.gated(control, least=0), 52, name="g_c")
        else:
            for x in (270, 424):
                panel.text(x, 230, "?", 72, MUTED, anchor="middle")
        panels.append(panel)
    return Figure("two-gates", t("lecture.two_impressions"), [panels])


def _impression(scene: Scene) -> Panel:
    panel = Panel(WIDTH / 2, HEIGHT)
    panel.card()
    panel.text(20, 24, scene.t("senet.impression", n=scene.row + 1), 18, bold=True)
    return panel
