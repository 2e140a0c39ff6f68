"""Test AUC against one setting: a line for each model, and a dot for each seed."""

from collections.abc import Iterator

import numpy as np

from explorer.analysis.sweep import LETTERS, Line, Sweep, findings, line_name, point_name
from explorer.data.names import Names
from explorer.draw import theme
from explorer.draw.chart import Axis, Chart, Level, Place, Series, marker, sample, still
from explorer.draw.controls import button
from explorer.draw.figure import Figure
from explorer.draw.flow import START, clickable, column, either, row, sized, table
from explorer.draw.part import Part
from explorer.draw.pen import Action, Pen, Rect
from explorer.draw.scene.actions import action
from explorer.draw.theme import INK, MUTED, PURPLE, SMALL, number
from explorer.draw.words import label, note, text
from explorer.models import MODELS
from explorer.models.identity import in_use
from explorer.settings import SETTINGS, SYMBOLS
from explorer.text import Text
from explorer.topics.train.charts import auc_axis, looks_of, record_seeds, shared_sizes
from explorer.topics.train.examples import EXAMPLES
from explorer.training.metrics import ceiling

HEIGHT = 340
SPREAD = 0.04  # of the axis, between the lines' points at one value
THUMB = 44  # px
MOST_LINES = 4  # with more, the table leaves no room for sentences


def _choices(t: Text, shown: str | None, short: bool) -> Part:
    def choice(name: str) -> Part:
        setting, key = EXAMPLES[name].setting, f"sweep.example.{name.removeprefix('buys-')}"
        said = t(key if key in t else f"options.label.{setting}")
        said = LETTERS.get(setting, said) if short else said
        plain = button(said, {"lesson": name}, name == shown)
        width, height = max(plain.most, THUMB), 38 if short else 32
        return Part(width, width, lambda room: plain.lay(room)._replace(width=width, height=height))

    return row(*map(choice, EXAMPLES), gap=5)


def _opens(sweep: Sweep, n: int) -> Action:
    model = sweep.comparison.models[n]
    of_data = {} if sweep.setting in SYMBOLS else {sweep.setting: sweep.value(n)}
    chosen = action(model=model.model, **MODELS[model.model].options(model), **of_data)
    return {"page": "overview", "detour": "train"} | chosen


def _points(sweep: Sweep, line: Line) -> Iterator[tuple[int, int]]:
    """For each trained point, the place of its value on the axis, and its own in the comparison."""
    for n in filter(sweep.comparison.finished.__contains__, line.places):
        if line.flat:
            yield from ((k, n) for k in range(max(1, len(sweep.values))))
        else:
            yield sweep.values.index(sweep.value(n)), n


def _ceilings(sweep: Sweep) -> list[float]:
    """At each value, or none on real data."""
    c = sweep.comparison
    data = {sweep.value(n): c.dataset_of(n) for n in range(len(c.models))}
    each = [data[value] for value in sweep.values] if sweep.setting == "fields" else [c.dataset]
    return [top for top in map(ceiling, each) if top is not None]


def _chart(t: Text, sweep: Sweep, tops: list[float]) -> Part:
    c, count = sweep.comparison, len(sweep.lines)
    step, series, drawn = min(SPREAD * len(sweep.values), 0.7 / count), [], []
    looks = looks_of([line.model for line in sweep.lines])
    for k, (line, (style, dash)) in enumerate(zip(sweep.lines, looks, strict=True)):
        spots = [(x + step * (k - (count - 1) / 2), n) for x, n in _points(sweep, line)]
        means = [c.finished[n].test_auc.mean() for _, n in spots]
        series.append(Series("", style, [x for x, _ in spots], means, dash=dash, marked=()))
        drawn += [(line, style, x, n) for x, n in spots[: 1 if line.flat else None]]
    moving = len(set(tops)) > 1

    def over(pen: Pen, plot: Rect, place: Place) -> None:
        if moving:
            corners = map(place, range(len(tops)), tops)
            pen.line(*corners, stroke=INK, stroke_width=1.5, stroke_dasharray=theme.TRUTH_DASH)
            x, y = place(len(tops) - 1, max(tops[-2:]))
            pen.text(x, y - 11, t.items("train.csv.levels")[1], anchor="end")
        elif tops:  # on the left, since most lines climb
            pen.text(
                plot.x + 6, place(0, tops[0])[1] - 11, t("train.ceiling", auc=number(tops[0], 3))
            )
        middles = [place(x, c.finished[n].test_auc.mean()) for *_, x, n in drawn]
        for (line, _, _, n), middle in zip(drawn, middles, strict=True):
            reach = Rect(*middle, 0, 0).inset(-THUMB / 2)
            pen.target(reach, _opens(sweep, n), point_name(t, sweep, line, n))
        for (line, style, x, n), middle in zip(drawn, middles, strict=True):
            with pen.clickable(_opens(sweep, n), point_name(t, sweep, line, n), focus=False):
                marker(pen, middle, style, 8, hollow=True)
                for k, auc in enumerate(c.finished[n].test_auc):
                    dot = {"cx": middle[0] + 3.5 * (k % 3 - 1), "cy": place(x, auc)[1], "r": 2}
                    pen.add("circle", fill=style.colour, data_name="seed", **dot)
                pen.hotspot(Rect(*middle, 0, 0).inset(-9), rx=9)

    names = [f"{value:,}" for value in sweep.values] or [""]
    across = Axis(t(f"options.label.{sweep.setting}"), -0.4, len(names) - 0.6, names=names)
    levels = [] if moving else [Level(top, "", truth=True) for top in tops[:1]]
    up = auc_axis(t, [*tops, *(auc for run in c.finished.values() for auc in run.test_auc)])
    return still(Chart(across, up, series, levels), HEIGHT, over=over)


def _sizes(t: Text, sweep: Sweep, line: Line) -> list[Part | None]:
    """What each of a line's values costs."""
    cells: list[Part | None] = [None] * len(sweep.values)
    for n in line.places:
        size, name = sweep.comparison.parameters(n), point_name(t, sweep, line, n)
        said = label(f"{size:,}", SMALL, MUTED).record(t("train.parameters"), size, [name])
        cells[sweep.values.index(sweep.value(n))] = said
    return [note(t("sweep.parameters")), *cells]


def _table(t: Text, sweep: Sweep, tops: list[float]) -> Part:
    """The key to the lines, with each mean. A number opens its model, as a point does."""
    c, rows, columns = sweep.comparison, [], max(1, len(sweep.values))
    looks = looks_of([line.model for line in sweep.lines])
    for line, (style, dash) in zip(sweep.lines, looks, strict=True):
        cells: list[Part | None] = [None] * columns
        for k, n in _points(sweep, line):
            name, aucs = point_name(t, sweep, line, n), c.finished[n].test_auc
            mean = label(number(aucs.mean(), 3), SMALL, MUTED if line.flat else PURPLE, name=name)
            if not (line.flat and k):
                record_seeds(t, c, mean, t("train.test_auc"), aucs[:, None], [name])
            cells[k] = clickable(mean, _opens(sweep, n), name)
        words = text(line_name(t, sweep, line), SMALL, bold=True, least=64)
        rows.append([row(sample(style, 28, dash), words, gap=4, wraps=False), *cells])
        if line is sweep.lines[0] and sweep.setting in SYMBOLS and not line.flat:
            rows.append(_sizes(t, sweep, line))
    head = [label(f"{value:,}", SMALL, MUTED) for value in sweep.values] or [label("")]
    level = t.items("train.csv.levels")[1]
    if len(tops) > 1:
        key = row(sample(None, 28, theme.TRUTH_DASH), note(level), gap=4, wraps=False)
        rows.append([key, *(label(number(top, 3), SMALL) for top in tops)])
    corner = note(LETTERS.get(sweep.setting) or t("sweep.example.rows"))
    pitch = 28 if len(rows) <= 10 else 20
    whole = table(rows, "l" + "r" * columns, [corner, *head], pitch, gap=4, fills=True)
    return (
        whole.record(level, tops, [*map(str, sweep.values)] if tops[1:] else [""], [""])
        if tops
        else whole
    )


def _heads(sweep: Sweep) -> set[str]:
    return {model.head for model in sweep.comparison.models if "head" in in_use(model)}


def _other_head(t: Text) -> Part:
    said = text(t("sweep.shallow"), SMALL, bold=True, least=200, most=220)
    return row(said, button(t("sweep.try_deep"), action(head="deep")))


def _conditions(t: Text, sweep: Sweep) -> str:
    """The data, and the settings that all the points share."""
    c = sweep.comparison
    sizes = {"F": len(c.dataset.fields)} | shared_sizes(c)
    sizes.pop(LETTERS.get(sweep.setting, ""), None)
    said = [Names(c.dataset, t).origin(sizes).rstrip(" ·")]
    said += [t("sweep.rows", rows=len(c.dataset.train.y))] * (sweep.setting != "rows")
    if len(heads := _heads(sweep)) == 1:
        said.append(t(f"sweep.head.{heads.pop()}"))
    return " · ".join(said)


def knobs(t: Text, sweep: Sweep, example: str | None = None) -> Figure:
    """`example` is the one that is shown, if any is."""
    c, tops, found = sweep.comparison, _ceilings(sweep), findings(t, sweep)
    choices = either(_choices(t, example, False), lambda: _choices(t, example, True))
    about = EXAMPLES[example].setting if example else sweep.setting
    meaning = f"terms.{SETTINGS[about].term or about}.means"
    more = found[1:] if len(sweep.lines) <= MOST_LINES and not sweep.mode else []
    side = column(
        _table(t, sweep, tops),
        note(t("sweep.moving")) if len(set(tops)) > 1 else None,
        *(text(said, SMALL) for said, _ in more[:2]),
        _other_head(t) if _heads(sweep) == {"shallow"} else None,
        text(t(meaning), SMALL, MUTED, maths=True)
        if meaning in t and len(sweep.lines) < 8
        else None,
    )
    names = {n: point_name(t, sweep, line, n) for line in sweep.lines for n in line.places}
    for change in (change for _, stated in (found[0], *more) for change in stated):
        what, numbers = t("train.csv.below", rival=names[change.end]), np.array([change[2:4]])
        side.record(what, numbers, [names[change.start]], t.items("train.csv.gap"))
    title = row(text(t("train.test_auc"), 16, bold=True), note(_conditions(t, sweep)))
    left = column(title, _chart(t, sweep, tops), gap=2)
    body = column(choices, row(left, sized(side, 370), gap=16, down=START))
    summary = t("sweep.summary", seeds=c.train.seeds, rows=len(c.dataset.test.y))
    return Figure("knobs", summary, body, headline=found[0][0], origin=summary)
