"""A line-up's curves, its standings and its verdict."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.analysis.comparison import Comparison
from explorer.analysis.pairs_ceiling import pairs_ceiling
from explorer.analysis.standing import advice, entry_names, rival, standing, verdict
from explorer.analysis.verdict import band
from explorer.data import UPLOAD
from explorer.data.dataset import Dataset
from explorer.data.names import Names
from explorer.draw.chart import Axis, Chart, Level, Series, sample, still
from explorer.draw.figure import Figure
from explorer.draw.flow import START, column, equals, row, rule, sized
from explorer.draw.part import Part, space
from explorer.draw.plotly import live
from explorer.draw.scene.pictures import look
from explorer.draw.theme import INK, MARKERS, MUTED, SMALL, Look, number
from explorer.draw.words import label, note, text
from explorer.models.counts import megabytes, total_multiply_adds, written_megabytes
from explorer.models.identity import in_use
from explorer.settings import SYMBOLS, ModelSettings
from explorer.text import Text
from explorer.topics.train.settings import COSTS
from explorer.training.metrics import ceiling
from explorer.training.run import Scores

HEIGHT = 370
DASHES = (None, "7 4", "2 4", "10 4 2 4", "3 10", "2 2 2 9")  # for entries that share a colour
LEAST_SPAN = 0.05  # of an axis of test AUC
BEST = Look(INK, "circle")


def looks_of(models: Sequence[ModelSettings]) -> list[tuple[Look, str | None]]:
    """Entries that share a look take each dash in turn, and then each with the next marker."""
    looks, markers, result = [look(model) for model in models], list(MARKERS), []
    for n, style in enumerate(looks):
        turn, dash = divmod(looks[:n].count(style), len(DASHES))
        marker = markers[(markers.index(style.marker) + turn) % len(markers)]
        result.append((replace(style, marker=marker), DASHES[dash]))
    return result


def _seeds(t: Text, c: Comparison) -> list[str]:
    return [t("train.seed", seed=c.train.seed + k) for k in range(c.train.seeds)]


def lineup_figure(t: Text, c: Comparison, name: str, body: Part) -> Figure:
    said = summary = verdict(t, c)
    if seeds := max((len(curves.valid_auc) for curves in c.curves if curves), default=0):
        counts = {"seeds": seeds, "valid": len(c.dataset.valid.y), "rows": len(c.dataset.test.y)}
        summary = t("train.summary", **counts)
        if c.dataset.name == UPLOAD and len({run.steps for run in c.finished.values()}) > 1:
            summary = t("train.own_lengths", said=summary)
        labels = [t(f"train.csv.{what}") for what in counts]
        body.record(t("train.csv.counts"), list(counts.values()), labels, [""])
    sizes = {"F": len(c.dataset.fields)} | shared_sizes(c)
    body.record(t("figure.csv.sizes"), list(sizes.values()), list(sizes))
    origin = f"{summary}\n" * bool(seeds) + Names(c.dataset, t).origin(sizes)
    return Figure(name, summary, body, headline=said, origin=origin)


def advised(t: Text, c: Comparison, body: Part) -> Part:
    """After a tie, what would settle it goes between the verdict and the body."""
    if (remedy := c.remedy) is None:
        return body
    if remedy.seeds:
        labels = [t("train.csv.seeds"), t("train.csv.rows")]
        body.record(t("train.csv.to_settle"), [remedy.seeds, remedy.rows], labels, [""])
    return column(text(advice(t, c), 15), body, gap=6)


def shared_sizes(c: Comparison) -> dict[str, int]:
    """Those on which the entries agree. The others are in the entries' names."""
    used = {name: {m.get(name) for m in c.models if name in in_use(m)} for name in SYMBOLS}
    return {SYMBOLS[name]: min(values) for name, values in used.items() if len(values) == 1}


def record_seeds(
    t: Text, c: Comparison, part: Part, what: str, lines: np.ndarray, rows: list
) -> None:
    """Each seed of lines [seed, row], and the band that is drawn from them."""
    columns = [*_seeds(t, c)[: len(lines)], *t.items("train.csv.band")]
    part.record(what, np.vstack([lines, *band(lines)]).T, [*map(str, rows)], columns)


def _auc_chart(t: Text, across: Axis, series: list[Series], dataset: Dataset) -> Chart:
    top, title = ceiling(dataset, "valid"), t("train.valid_auc")
    seen = [float(auc) for one in series for edge in one.spread or () for auc in edge]
    low, high = min([0.5, *seen]) - 0.015, max([top or (0.6 if seen else 0.8), 0.6, *seen]) + 0.03
    up = Axis(title, low, min(high, 1.03), digits=2)
    return Chart(across, up, series, levels_on(t, dataset, "valid"))


def levels_on(t: Text, dataset: Dataset, part: str) -> list[Level]:
    top, pairs = ceiling(dataset, part), pairs_ceiling(dataset, part)
    levels = [Level(0.5, t("train.chance"))]
    for key, auc in (("train.ceiling", top), ("family.ceiling.pairs", pairs)):
        if auc:  # the standings beside the chart are on other rows, so it says whose this is
            said = t(f"train.on.{part}", level=t(key, auc=number(auc, 3)))
            levels.append(Level(auc, said, truth=True))
    return levels


def auc_axis(t: Text, aucs: Sequence[float]) -> Axis:
    """It holds these and a ceiling's label, and is never so close up that luck looks large."""
    low, high = (min(aucs), max(aucs)) if len(aucs) > 1 else (0.5, max([0.8, *aucs]))
    span = max(high - low, LEAST_SPAN)
    return Axis(t("train.test_auc"), high - 1.08 * span, high + 0.12 * span, digits=2)


def beside_standings(
    t: Text, c: Comparison, chart: Chart, plot: Part, *more: Part, cost: str = COSTS[0]
) -> Part:
    plot.record(chart.y.title, [one.y for one in chart.levels], t.items("train.csv.levels"), [""])
    left = column(text(chart.y.title, 16, bold=True), plot, gap=2)
    return row(left, sized(column(_standings(t, c, cost), *more), 400), gap=16, down=START)


def curves(t: Text, c: Comparison, aside: str = "") -> Figure:
    """With an `aside` under the standings, it is a slide: a still picture, with no legend."""
    names, series, what = entry_names(t, c), [], t("train.valid_auc")
    lines = {n: line for n, line in enumerate(c.curves) if line and len(line.steps)}
    for n, line in lines.items():
        (style, dash), (mean, low, high) = looks_of(c.models)[n], band(line.valid_auc)
        staggered = range(len(mean) - 1 - n % 4, 3, -4)  # so that no marker hides another
        series.append(
            Series(names[n], style, line.steps, mean, (low, high), dash=dash, marked=staggered)
        )
    across = Axis(t("train.steps"), 0, c.steps, name=t("figure.scrub"))
    chart = _auc_chart(t, across, series, c.dataset)
    plot = still(chart, HEIGHT) if aside else live(chart, HEIGHT)
    for n, line in lines.items():
        record_seeds(t, c, plot, f"{names[n]}: {what}", line.valid_auc, line.steps.tolist())
    more = [text(aside, 19)] if aside else []
    body = beside_standings(t, c, chart, plot, *more)
    return lineup_figure(t, c, "curves", body if aside else advised(t, c, body))


def cost_of(c: Comparison, n: int, cost: str) -> float | None:
    """None for the multiply-adds of a model that gives no formulas for them."""
    if cost == "multiply-adds":
        return total_multiply_adds(len(c.dataset.fields), c.models[n])
    return megabytes(c.parameters(n)) if cost == "megabytes" else c.parameters(n)


def _standings(t: Text, c: Comparison, cost: str = COSTS[0]) -> Part:
    names, looks = entry_names(t, c), looks_of(c.models)
    order = [*c.finished, *(n for n in range(len(c.models)) if n not in c.finished)]

    def line(first: Part, size: Part, auc: Part) -> Part:
        parts = sized(first, grows=True), size, sized(auc, 68, across=1)
        return row(*parts, wraps=False)

    def entry(n: int) -> Part:
        run, (style, dash) = c.runs[n], looks[n]
        size = label("–")
        if (amount := cost_of(c, n, cost)) is not None:
            size = label(
                written_megabytes(c.parameters(n)) if cost == "megabytes" else f"{amount:,}"
            )
            size.record(t(f"train.cost.{cost}"), amount, [names[n]], [""])
        auc, trained = space(), []
        if run is not None:
            auc = text(number(run.test_auc.mean(), 4), 17, bold=True, name=names[n])
            record_seeds(t, c, auc, t("train.test_auc"), run.test_auc[:, None], [names[n]])
            auc.record(t("train.steps"), run.steps, [names[n]], [""])
            if c.dataset.name == UPLOAD:
                auc.record(t("options.label.l2"), run.l2, [names[n]], [""])
                trained = [note(t("train.trained_with", l2=run.l2, steps=run.steps))]
            if (other := rival(c, n)) is not None:
                gap, margin, _ = c.verdicts[other, n]
                numbers = [[gap, margin if np.isfinite(margin) else np.nan]]
                what = t("train.csv.below", rival=names[other])
                auc.record(what, numbers, [names[n]], t.items("train.csv.gap"))
        settled = n in c.errors or n == c.winner or bool(c.beaten_by(n))
        words = (
            line(text(names[n], bold=True, least=80), size, auc),
            text(standing(t, c, n), SMALL, INK if settled else MUTED),
            *trained,
        )
        return column(
            rule(),
            row(
                sized(sample(style, 44, dash), height=22),
                column(*words, gap=0),
                down=START,
                wraps=False,
            ),
            gap=spacing,
        )

    spacing = 6 if len(order) <= 8 else 1
    head = line(space(), note(t(f"train.cost.{cost}")), note(t("train.test_auc")))
    return column(head, *map(entry, order), note(t("train.at_best")), gap=spacing)


def losses(t: Text, c: Comparison) -> Figure:
    """A small chart for each entry, all on one scale."""
    lines = [line if line and len(line.steps) else None for line in c.curves]
    means = [
        band(loss).mean for line in lines if line for loss in (line.train_loss, line.valid_loss)
    ]
    low = min([0.6, *(mean.min() for mean in means)]) - 0.02
    high = max([0.7, *(mean.max() for mean in means)]) + 0.02
    across = Axis("", 0, c.steps, name=t("figure.scrub"))
    axes, tiles = (across, Axis("", max(0, low), high, digits=2)), []
    for name, (style, _), line, run in zip(
        entry_names(t, c), looks_of(c.models), lines, c.runs, strict=True
    ):
        title, series = text(name, bold=True), []
        if line is not None:
            (valid, *spread), train = band(line.valid_loss), band(line.train_loss).mean
            series = [
                Series(
                    t("train.valid_loss"),
                    style,
                    line.steps,
                    valid,
                    (spread[0], spread[1]),
                    marked=(),
                ),
                Series(t("train.train_loss"), style, line.steps, train, dash="2 4", marked=()),
            ]
            for loss in ("train_loss", "valid_loss"):
                what = f"{name}: {t(f'train.{loss}')}"
                record_seeds(t, c, title, what, getattr(line, loss), line.steps.tolist())
        if run is not None:
            best = run.curves.valid_loss[range(len(run.best)), run.best]
            series.append(
                Series(t("train.csv.best_step"), BEST, run.best_steps, best, joined=False, size=4)
            )
            title.record(t("train.csv.best_step"), run.best_steps[None], [name], _seeds(t, c))
        plot = live(Chart(*axes, series), 160 if len(lines) > 4 else HEIGHT, legend=False)
        tiles.append(replace(column(title, plot, _chances(t, c, name, run), gap=0), least=220))
    key = row(
        row(sample(None, 32), text(t("train.valid_loss"))),
        row(sample(None, 32, "2 4"), text(t("train.train_loss"))),
        row(sample(BEST), text(t("train.best_checkpoint"), least=280)),
        gap=24,
    )
    key.numbers += _standings(t, c).numbers  # what the headline rests on
    uncorrected = c.train.non_clicks < 1 and not c.train.correct
    caution = note(t("train.corrected_curves")) if uncorrected else None
    return lineup_figure(t, c, "losses", column(key, equals(*tiles, most=4), caution))


def _chances(t: Text, c: Comparison, name: str, run: Scores | None) -> Part:
    """How right the chances are on the test rows, which AUC cannot tell."""
    if run is None:
        return note(" ")
    loss, ratio = number(run.test_log_loss.mean(), 4), number(run.calibration.mean())
    part = note(t("train.chances", loss=loss, ratio=ratio))
    record_seeds(t, c, part, t("train.test_log_loss"), run.test_log_loss[:, None], [name])
    record_seeds(t, c, part, t("train.calibration"), run.calibration[:, None], [name])
    return part
