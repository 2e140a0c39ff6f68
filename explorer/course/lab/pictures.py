"""The figures of tasks for which a page's own figure would give the answer away."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.course.lab.luck import gap_and_margin
from explorer.data.dataset import Dataset
from explorer.data.names import model_name
from explorer.draw import theme
from explorer.draw.canvas import WIDTH, Band, Figure, Panel
from explorer.draw.chart import Axis, Chart, marker
from explorer.draw.theme import INK, MUTED, RULE, number
from explorer.models.counts import count, symbols
from explorer.models.fibinet.by_hand import Sum
from explorer.settings import ModelSettings
from explorer.text import Text
from explorer.training.metrics import ceiling
from explorer.training.run import Run

CELL, HEIGHT = 76, 420


def by_hand(t: Text, given: Sum, typed: Sequence[float], solved: bool) -> Figure:
    """The result's cells hold what the student has typed."""
    scale = theme.signed(np.array(given.numbers))

    def block(panel: Panel, x: float, name: str, values: np.ndarray, own: bool = False) -> None:
        grid = np.atleast_2d(values)
        top = 150 - CELL * len(grid) / 2
        panel.text(x + CELL, top - 20, name, 22, anchor="middle", maths=True)
        panel.record(name, grid)
        for (r, c), value in np.ndenumerate(grid):
            left, y = x + c * CELL, top + r * CELL
            fill = theme.WHITE if own else scale.fill(np.array([value * 0.55]))
            panel.rect(left, y, CELL - 3, CELL - 3, fill, stroke=INK if own else RULE)
            text = f"{value:zg}".replace("-", "−") if math.isfinite(value) else "?"
            middle = left + CELL / 2 - 1, y + CELL / 2 - 1
            panel.text(*middle, text, 26, anchor="middle", bold=own, room=CELL - 6, name=name)

    left, middle, right = Panel(430, 270), Panel(270, 270), Panel(280, 270)
    for x, sign in (14, "("), (214, "×"), (420, ")"):
        left.text(x, 150, sign, 34, MUTED, anchor="middle")
    block(left, 32, "e_i", given.left)
    block(left, 248, "W", given.matrix)
    middle.text(44, 150, "⊙", 34, MUTED, anchor="middle")
    block(middle, 94, "e_j", given.right)
    right.text(30, 150, "=", 34, MUTED, anchor="middle")
    mine = list(typed) if len(typed) == 2 else [math.nan]
    if len(mine) == 2:
        block(right, 80, "p_ij", np.array(mine), own=True)
    else:
        right.text(140, 92, "p_ij", 22, anchor="middle", maths=True)
        right.text(140, 150, "?", 60, MUTED, anchor="middle", bold=True)

    projected, p = (", ".join(number(v, 0) for v in part) for part in given.work())
    line = t("lab.pair.working", projected=projected, p=p) if solved else "p_ij = (e_i W) ⊙ e_j"
    foot = Panel(WIDTH, 56)
    foot.text(18, 28, line, 20, maths=True)
    if solved:
        foot.record("e_i W", given.work()[0][None])
    return Figure("pair", t("lab.pair.summary"), [[left, middle, right], Band([foot])])


def budget(
    t: Text, world: Dataset, model: ModelSettings, auc: float | None, target: float, most: int
) -> Figure:
    parts, name = count(len(world.sizes), sum(world.sizes), model), model_name(t, model)
    size, panel = sum(part.value for part in parts.values()), Panel(560, HEIGHT)
    up = Axis(t("train.test_auc"), 0.45, 0.95, write=lambda tick: f"{tick:.2f}")
    chart = Chart(panel, (48, 34, 486, 336), Axis(t("train.parameters_log"), 10, 1e4, True), up)
    (left, top), (edge, floor) = chart.at(10, up.high), chart.at(most, target)
    panel.rect(left + 1, top, edge - left, floor - top, theme.LILAC, stroke=theme.PURPLE)
    panel.text(left + 10, top + 15, t("lab.budget.goal"), 15, theme.PURPLE, bold=True)
    chart.level(0.5, t("train.chance"))
    best = ceiling(world) or 0
    chart.level(best, t("train.ceiling", auc=number(best, 3)), truth=True)
    if auc is not None:
        marker(panel, *chart.at(size, auc), theme.look(model), 9)

    table = Panel(420, HEIGHT)
    table.card()
    table.text(20, 28, name, 18, bold=True)
    for n, (part, formula) in enumerate(parts.items()):
        y = 66 + 50 * n
        table.text(20, y, t(f"cli.part.{part}"), 15)
        table.text(20, y + 19, formula.filled, fill=MUTED, room=380)
        table.text(400, y, f"{formula.value:,}", 16, anchor="end")
        table.record(t(f"cli.part.{part}"), formula.value, [name])
    rows = (
        ("train.parameters", f"{size:,}", t("lab.budget.most", budget=most)),
        (
            "train.test_auc",
            "…" if auc is None else number(auc, 3),
            t("lab.budget.least", target=target),
        ),
    )
    for y, (key, value, goal) in zip((304, 368), rows, strict=True):
        table.line((20, y - 22), (400, y - 22))
        table.text(20, y, t(key), 16, bold=True)
        table.text(20, y + 21, goal, 15, theme.PURPLE)
        table.text(400, y + 9, value, 28, anchor="end", bold=True, name=key.partition(".")[2])
    reached = {"train.parameters": (size, most), "train.test_auc": (auc or math.nan, target)}
    for key, (own, wanted) in reached.items():
        table.record(t(key), own, [name])
        table.record(t(key), wanted, [t("lab.budget.goal")])
    table.record(t("train.test_auc"), [0.5, best], t.items("lab.budget.levels"))
    sizes = symbols(len(world.sizes), sum(world.sizes), model)
    used = [symbol for symbol in sizes if any(symbol in part.text for part in parts.values())]
    table.record(t("figure.csv.sizes"), [sizes[symbol] for symbol in used], used)
    summary = t("lab.budget.summary", model=name, size=size)
    return Figure("budget", summary, [[panel, table]], caveat=t("figure.untrained") * (auc is None))


def gap(t: Text, world: Dataset, models: Sequence[ModelSettings], runs: Sequence[Run]) -> Figure:
    """Each seed's test AUCs, then the gap and its margin. The verdict is left to the student."""
    plot, table = Panel(520, HEIGHT), Panel(460, HEIGHT)
    table.card()
    for n, model in enumerate(models):
        among = [*models, replace(model, dim=0, head="deep")]  # so that d and the head are named
        name = f"{'AB'[n]}: {model_name(t, model, among)}"
        table.text(20, 26 + 24 * n, name, 16, bold=True, room=425)
        table.record(t("lab.budget.input.model"), name, ["AB"[n]])
    if not runs:
        said = t("probe.untrained")
        table.text(20, 100, said, 15, theme.ORANGE, bold=True, room=425)
        return Figure("gap", said, [[plot, table]], caveat=said)

    a, b = aucs = np.array([run.test_auc for run in runs])
    across = Axis(t("lab.gap.seed"), 0.5, len(a) + 0.5, write=lambda x: f"{x:g}" * (x % 1 == 0))
    up = Axis(t("train.test_auc"), aucs.min() - 0.02, aucs.max() + 0.02, write="{:.2f}".format)
    chart = Chart(plot, (48, 34, 450, 336), across, up)
    for x, heading in (20, t("lab.gap.seed")), (230, "A"), (330, "B"), (440, "A − B"):
        table.text(x, 88, heading, 15, MUTED, anchor="end" if x > 20 else None)
    for seed, pair in enumerate(aucs.T):
        points = [chart.at(seed + 1, auc) for auc in pair]
        plot.line(*points, stroke=MUTED)
        for n, at in enumerate(points):
            marker(plot, *at, theme.Look(theme.look(models[n]).colour, ("circle", "up")[n]), 8)
            plot.text(at[0] + (-20, 20)[n], at[1], "AB"[n], 15, anchor="middle", bold=True)
        y = 118 + 32 * seed
        table.text(20, y, str(seed + 1), 16)
        cells = number(pair[0], 4), number(pair[1], 4), number(pair[0] - pair[1], 4, sign=True)
        for x, text in zip((230, 330, 440), cells, strict=True):
            table.text(x, y, text, 16, anchor="end")
    difference, margin = gap_and_margin(runs, world.test.y)
    written = "?" if math.isinf(margin) else f"± {number(margin, 4)}"
    for y, key, text in (304, "mean", number(difference, 4, True)), (368, "margin", written):
        table.line((20, y - 22), (440, y - 22))
        table.text(20, y + 9, t(f"lab.gap.{key}"), 16, bold=True, room=270)
        table.text(440, y + 9, text, 28, anchor="end", bold=True, name=key)
    table.record(t("train.test_auc"), [a, b, a - b], ["A", "B", "A − B"])
    table.record(t("lab.gap.mean"), difference)
    table.record(t("lab.gap.margin"), margin)
    table.record(t("lab.gap.wins"), wins := int((a > b).sum()))
    summary = t("lab.gap.summary", wins=wins, seeds=len(a))
    return Figure("gap", summary, [[plot, table]])
