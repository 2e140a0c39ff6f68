"""A line-up's curves, its standings and its verdict."""

from dataclasses import replace

import numpy as np

from explorer.analysis.comparison import Comparison
from explorer.analysis.standing import entry_names, rival, standing, verdict
from explorer.analysis.verdict import band
from explorer.draw import theme
from explorer.draw.canvas import SMALL, WIDTH, Figure, Panel
from explorer.draw.chart import Axis, Chart, marker
from explorer.draw.lettering import width_of
from explorer.draw.theme import INK, MUTED, Look, number
from explorer.text import Text
from explorer.training.metrics import ceiling

HEIGHT = 460
DASHES = (None, "7 4", "2 4", "10 4 2 4")  # for entries that share a colour


def _looks(c: Comparison) -> list[tuple[Look, str | None]]:
    looks = [theme.look(model) for model in c.models]
    return [(look, DASHES[looks[:n].count(look) % len(DASHES)]) for n, look in enumerate(looks)]


def _seeds(t: Text, c: Comparison) -> list[str]:
    return [t("train.seed", seed=c.train.seed + k) for k in range(c.train.seeds)]


def _figure(t: Text, c: Comparison, name: str, *rows: list[Panel]) -> Figure:
    said = summary = verdict(t, c)
    if seeds := max((len(curves.valid_auc) for curves in c.curves if curves), default=0):
        counts = {"seeds": seeds, "rows": len(c.dataset.test.y)}
        summary = t("train.summary", **counts)
        labels = [t(f"train.csv.{what}") for what in counts]
        rows[0][0].record(t("train.csv.counts"), list(counts.values()), labels, [""])
    return Figure(name, summary, list(rows), headline=said)


def _record_seeds(
    t: Text, c: Comparison, panel: Panel, what: str, lines: np.ndarray, rows: list[str]
) -> None:
    """Each seed of lines [seed, row], and the band that is drawn from them."""
    columns = [*_seeds(t, c)[: len(lines)], *t.items("train.csv.band")]
    panel.record(what, np.vstack([lines, *band(lines)]).T, rows, columns)


def _auc_axis(title: str, values: list[float]) -> Axis:
    low, high = min([0.5, *values]) - 0.015, max([0.6, *values]) + 0.03
    return Axis(title, low, min(high, 1.03), write=lambda tick: f"{tick:.2f}")


def _levels(t: Text, chart: Chart, top: float | None) -> None:
    levels = [0.5, np.nan if top is None else top]
    chart.panel.record(chart.y.title, levels, t.items("train.csv.levels"), [""])
    chart.level(0.5, t("train.chance"))
    if top is not None:
        chart.level(top, t("train.ceiling", auc=number(top, 3)), truth=True)


def curves(t: Text, c: Comparison, height: float = HEIGHT) -> Figure:
    panel, top, names = Panel(564, height, "fluid"), ceiling(c.dataset, "valid"), entry_names(t, c)
    seen = [
        float(f(line.valid_auc))
        for line in c.curves
        if line and len(line.steps)
        for f in (np.min, np.max)
    ]
    axis = _auc_axis(t("train.valid_auc"), [*seen, top or (0.6 if c.complete else 0.8)])
    chart = Chart(panel, (46, 34, 496, height - 82), Axis(t("train.steps"), 0, c.steps), axis)
    _levels(t, chart, top)
    for n, (line, (look, dash)) in enumerate(zip(c.curves, _looks(c), strict=True)):
        if line is not None and len(line.steps):
            mean, low, high = band(line.valid_auc)
            chart.band(line.steps, low, high, look.colour)
            chart.line(line.steps, mean, look.colour, dash)
            for k in range(len(mean) - 1 - n % 4, 3, -4):  # staggered, so that none hides another
                marker(panel, *chart.at(line.steps[k], mean[k]), look)
            steps = [str(step) for step in line.steps]
            _record_seeds(t, c, panel, f"{names[n]}: {axis.title}", line.valid_auc, steps)
    return _figure(t, c, "curves", [panel, _standings(t, c, height)])


def _standings(t: Text, c: Comparison, height: float) -> Panel:
    """The table, which is also the chart's legend."""
    names, looks = entry_names(t, c), _looks(c)
    order = [*c.finished, *(n for n in range(len(c.models)) if n not in c.finished)]
    pitch = min(56, max(36, (height - 60) / len(order)))
    panel = Panel(416, max(height, 60 + pitch * len(order)))
    foot = 46 + pitch * len(order)
    panel.text(412, foot, t("train.at_best"), fill=MUTED, anchor="end", room=410)
    panel.text(332, 14, t("train.parameters"), fill=MUTED, anchor="end")
    panel.text(412, 14, t("train.test_auc"), fill=MUTED, anchor="end")
    for rank, n in enumerate(order):
        (look, dash), y, run = looks[n], 30 + rank * pitch, c.runs[n]
        upper, lower = y + pitch / 2 - 8, y + pitch / 2 + 9
        panel.line((8, y), (414, y), stroke=theme.FAINT)
        panel.line(
            (8, upper), (48, upper), stroke=look.colour, stroke_width=2.5, stroke_dasharray=dash
        )
        marker(panel, 28, upper, look)
        size = f"{c.parameters(n):,}"
        panel.text(56, upper, names[n], bold=True, room=270 - width_of(size, SMALL))
        panel.text(332, upper, size, anchor="end")
        panel.record(t("train.parameters"), c.parameters(n), [names[n]], [""])
        settled = n in c.errors or n == c.winner or bool(c.beaten_by(n))
        panel.text(56, lower, standing(t, c, n), fill=INK if settled else MUTED, room=358)
        if run is None:
            continue
        panel.text(
            412, upper, number(run.test_auc.mean(), 4), 16, anchor="end", bold=True, name=names[n]
        )
        _record_seeds(t, c, panel, t("train.test_auc"), run.test_auc[:, None], [names[n]])
        panel.record(t("train.steps"), run.steps, [names[n]], [""])
        if (other := rival(c, n)) is not None:
            gap, margin, _ = c.verdicts[other, n]
            what, known = t("train.csv.below", rival=names[other]), np.isfinite(margin)
            numbers = [[gap, margin if known else np.nan]]
            panel.record(what, numbers, [names[n]], t.items("train.csv.gap"))
    return panel


def losses(t: Text, c: Comparison) -> Figure:
    """A small chart for each entry, all on one scale."""
    lines = [None if line is None or not len(line.steps) else line for line in c.curves]
    means = [
        band(loss).mean for line in lines if line for loss in (line.train_loss, line.valid_loss)
    ]
    low = min([0.6, *(mean.min() for mean in means)]) - 0.02
    high = max([0.7, *(mean.max() for mean in means)]) + 0.02
    axes = Axis("", 0, c.steps), Axis("", max(0, low), high, write=lambda tick: f"{tick:.3g}")
    columns, panels = min(4, len(lines)), []
    height = 196 if len(lines) > 4 else 392
    for name, (look, _), line, run in zip(entry_names(t, c), _looks(c), lines, c.runs, strict=True):
        panel = Panel(WIDTH / max(2, columns), height)
        panel.text(4, 11, name, bold=True, room=panel.width - 8)
        chart = Chart(panel, (38, 30, panel.width - 58, height - 56), *axes)
        if line is not None:
            valid, train = band(line.valid_loss), band(line.train_loss)
            chart.band(line.steps, valid.low, valid.high, look.colour)
            chart.line(line.steps, valid.mean, look.colour)
            chart.line(line.steps, train.mean, look.colour, "2 4")
            steps = [str(step) for step in line.steps]
            for loss in ("train_loss", "valid_loss"):
                what = f"{name}: {t(f'train.{loss}')}"
                _record_seeds(t, c, panel, what, getattr(line, loss), steps)
        if run is not None:
            for seed, k in enumerate(run.best):
                _best(panel, *chart.at(run.curves.steps[k], run.curves.valid_loss[seed, k]))
            panel.record(t("train.csv.best_step"), run.best_steps[None], [name], _seeds(t, c))
        panels.append(panel)
    key = Panel(WIDTH, 22)
    for x, dash, text in ((4, None, "train.valid_loss"), (200, "2 4", "train.train_loss")):
        key.line((x, 11), (x + 32, 11), stroke=INK, stroke_width=2.5, stroke_dasharray=dash)
        key.text(x + 40, 11, t(text), 15)
    _best(key, 392, 11)
    key.text(404, 11, t("train.best_checkpoint"), 15, room=570)
    rows = [panels[start : start + columns] for start in range(0, len(panels), columns)]
    key.numbers += _standings(t, c, HEIGHT).numbers  # what the headline rests on
    return _figure(t, c, "losses", [key], *rows)


def _best(panel: Panel, x: float, y: float) -> None:
    panel.add("circle", cx=x, cy=y, r=4, fill=theme.WHITE, stroke=INK, stroke_width=1.5)


def sizes(t: Text, c: Comparison, sweep: str = "none") -> Figure:
    """Test AUC against parameters. The points of one entry's sweep are joined."""
    panel, top = Panel(564, HEIGHT, "fluid"), ceiling(c.dataset)
    seen = [float(auc) for run in c.finished.values() for auc in run.test_auc]
    across = Axis.decades(
        t("train.parameters_log"), [c.parameters(n) for n in range(len(c.models))]
    )
    chart = Chart(
        panel,
        (46, 34, 496, HEIGHT - 82),
        across,
        _auc_axis(t("train.test_auc"), [*seen, top or 0.6]),
    )
    _levels(t, chart, top)
    previous = None
    for n, run in sorted(c.finished.items()):
        look, size, (mean, low, high) = theme.look(c.models[n]), c.parameters(n), band(run.test_auc)
        entry = None if sweep == "none" else replace(c.models[n], **dict.fromkeys([sweep]))  # type: ignore[arg-type]
        point = chart.at(size, float(mean))
        if entry is not None and previous is not None and previous[0] == entry:
            panel.line(previous[1], point, stroke=look.colour, stroke_width=2)
        panel.line(
            chart.at(size, float(low)),
            chart.at(size, float(high)),
            stroke=look.colour,
            stroke_width=2,
        )
        marker(panel, *point, look, 7)
        previous = entry, point
    return _figure(t, c, "sizes", [panel, _standings(t, c, HEIGHT)])
