"""The figures of tasks for which a page's own figure would give the answer away."""

import math
from collections.abc import Sequence

import numpy as np

from explorer.course.lab.verdict import gap_and_margin
from explorer.data.dataset import Dataset
from explorer.draw import theme
from explorer.draw.chart import Axis, Chart, Level, Series, keyed, still
from explorer.draw.figure import Figure
from explorer.draw.flow import START, card, centred, column, row, rule, sized, table
from explorer.draw.part import Part
from explorer.draw.scene.pictures import look
from explorer.draw.theme import MUTED, PURPLE, Look, number
from explorer.draw.words import note, sign, text, title
from explorer.models.counts import count, symbols
from explorer.models.names import model_name
from explorer.settings import ModelSettings
from explorer.text import Text
from explorer.topics.bilinear.by_hand import Operands
from explorer.topics.bilinear.calculator import exact
from explorer.topics.probe.truth import untrained
from explorer.training.metrics import ceiling
from explorer.training.run import Run

HEIGHT = 380


def by_hand(t: Text, given: Operands, typed: Sequence[float], solved: bool) -> Figure:
    """The result's cells hold what the student has typed."""
    scale = theme.signed(np.array(given.numbers))
    mine = np.array(typed if len(typed) == 2 else [math.nan] * 2, float)
    steps = (
        [
            sign("(", 28),
            exact(given.left, scale, "e_i"),
            sign("×", 28),
            exact(given.matrix, scale, "W"),
            sign(")", 28),
        ],
        [sign("⊙", 28), exact(given.right, scale, "e_j")],
        [sign("=", 28), exact(mine, None, "p_ij", result=True)],
    )
    projected, p = (", ".join(number(v, 0) for v in part) for part in given.work())
    line = t("lab.pair.working", projected=projected, p=p) if solved else "p_ij = (e_i W) ⊙ e_j"
    foot = card(text(line, 21, maths=True), tinted=True)
    if solved:
        foot.record("e_i W", given.work()[0][None])
    arithmetic = row(*(row(*step, gap=6, wraps=False) for step in steps), gap=20)
    return Figure("pair", t("lab.pair.summary"), column(centred(arithmetic, 250), foot))


def _beside(chart: Chart, *parts: Part) -> Part:
    plot = column(text(chart.y.title, 16, bold=True), keyed(still(chart, HEIGHT), chart), gap=2)
    return row(plot, sized(card(*parts), 420, down=START), gap=16, down=START)


def _result(name: Part, value: str, key: str) -> Part:
    return column(rule(), row(name, text(value, 28, bold=True, name=key), spread=True, wraps=False))


def budget(
    t: Text, world: Dataset, model: ModelSettings, auc: float | None, target: float, most: int
) -> Figure:
    parts, name = count(len(world.sizes), sum(world.sizes), model), model_name(t, model)
    size, best = sum(part.value for part in parts.values()), ceiling(world) or 0
    chart = Chart(
        Axis(t("train.log_scale", cost=t("train.parameters")), 10, 1e4, log=True),
        Axis(t("train.test_auc"), 0.45, 0.95, digits=2),
        [] if auc is None else [Series(name, look(model), [size], [auc], joined=False, size=9)],
        [Level(0.5, t("train.chance")), Level(best, t("train.ceiling", auc=number(best, 3)), True)],
        goal=(most, target, t("lab.budget.goal")),
    )
    lines = [
        row(
            column(text(t(f"cli.part.{part}"), 16), note(one.filled), gap=0),
            text(f"{one.value:,}", 17),
            spread=True,
            wraps=False,
        ).record(t(f"cli.part.{part}"), one.value, [name])
        for part, one in parts.items()
    ]
    for key, reached, written, wanted, goal in (
        ("parameters", size, f"{size:,}", most, t("lab.budget.most", budget=most)),
        (
            "test_auc",
            auc or math.nan,
            "…" if auc is None else number(auc, 3),
            target,
            t("lab.budget.least", target=target),
        ),
    ):
        said = column(text(what := t(f"train.{key}"), 17, bold=True), text(goal, 16, PURPLE), gap=0)
        said.record(what, reached, [name]).record(what, wanted, [t("lab.budget.goal")])
        lines.append(_result(said, written, key))
    sizes = symbols(len(world.sizes), sum(world.sizes), model)
    used = [symbol for symbol in sizes if any(symbol in part.text for part in parts.values())]
    body = _beside(chart, title(name), *lines)
    body.record(t("train.test_auc"), [0.5, best], t.items("lab.budget.levels"))
    body.record(t("figure.csv.sizes"), [sizes[symbol] for symbol in used], used)
    summary = t("lab.budget.summary", model=name, size=size)
    return Figure("budget", summary, body, caveat=t("figure.untrained") * (auc is None))


def gap(t: Text, world: Dataset, models: Sequence[ModelSettings], runs: Sequence[Run]) -> Figure:
    """Each seed's test AUCs, then the gap and its margin. The verdict is left to the student."""
    names = [
        # so that d and the head are named
        f"{letter}: {model_name(t, model, [*models, model.replace(dim=0, head='deep')])}"
        for letter, model in zip("AB", models, strict=True)
    ]
    heading = column(*(text(name, 17, bold=True) for name in names), gap=0)
    heading.record(t("lab.budget.input.model"), names, ["A", "B"])
    if not runs:
        said = t("probe.untrained")
        return Figure("gap", said, card(heading, untrained(t)), caveat=said)

    a, b = aucs = np.array([run.test_auc for run in runs])
    seeds = range(1, len(a) + 1)
    links = [
        Series("", Look(theme.RULE, "circle"), [k, k], pair, marked=())
        for k, pair in zip(seeds, aucs.T, strict=True)
    ]
    points = [
        Series(letter, Look(look(model).colour, marker), seeds, scores, joined=False, size=8)
        for letter, model, marker, scores in zip(
            "AB", models, ("circle", "triangle-up"), aucs, strict=True
        )
    ]
    up = Axis(t("train.test_auc"), aucs.min() - 0.02, aucs.max() + 0.02, digits=2)
    chart = Chart(Axis(t("lab.gap.seed"), 0.5, len(a) + 0.5), up, links + points)
    lines = [
        [text(one, 17) for one in (str(k), number(x, 4), number(y, 4), number(x - y, 4, sign=True))]
        for k, x, y in zip(seeds, a, b, strict=True)
    ]
    head = [text(one, 16, MUTED) for one in (t("lab.gap.seed"), "A", "B", "A − B")]
    (difference, margin), wins = gap_and_margin(runs, world.test.y), int((a > b).sum())
    written = {
        "mean": number(difference, 4, True),
        "margin": "?" if math.isinf(margin) else f"± {number(margin, 4)}",
    }
    results = [
        _result(text(t(f"lab.gap.{key}"), 17, bold=True, least=120), one, key)
        for key, one in written.items()
    ]
    body = _beside(chart, heading, table(lines, "lrrr", head, 30, fills=True), *results)
    body.record(t("train.test_auc"), [a, b, a - b], ["A", "B", "A − B"])
    body.record(t("lab.gap.mean"), difference).record(t("lab.gap.margin"), margin)
    return Figure(
        "gap", t("lab.gap.summary", wins=wins, seeds=len(a)), body.record(t("lab.gap.wins"), wins)
    )
