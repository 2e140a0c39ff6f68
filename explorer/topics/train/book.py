"""The textbook's table beside ours, why it is a tie, and what breaks the tie."""

from collections.abc import Callable, Sequence

import numpy as np

from explorer.analysis.comparison import Comparison
from explorer.analysis.standing import entry_names, verdict
from explorer.data.names import Names
from explorer.draw.chart import Axis, Level, sample
from explorer.draw.controls import button
from explorer.draw.figure import Figure
from explorer.draw.flow import END, card, clickable, column, either, equals, row, table
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Action, Pen, Rect
from explorer.draw.scene.actions import action, edit
from explorer.draw.scene.pictures import look
from explorer.draw.theme import FAINT, INK, MUTED, PURPLE, SMALL, number
from explorer.draw.words import label, note, text, title
from explorer.models.counts import total
from explorer.settings import GROUP, Settings
from explorer.text import Text
from explorer.topics.train.book_runs import BOOK, LADDER, TABLE, comparison, match_alone, scarcity
from explorer.training.metrics import ceiling
from explorer.training.run import Scores

PITCH, TRACK = 24, 300
Track = Callable[..., Part]


def _opens(settings: Settings) -> Action:
    """Train's curves for exactly these runs, whatever the visitor had set."""
    names = [name for name, group in GROUP.items() if group != "view"]
    result = dict(action(tab="curves"))
    for name in (*names, "preset", "lineup", "sweep"):
        value = settings.get(name)
        result |= edit(name, "clear") if value is None else action(**{name: value})
    return result


def _tracks(levels: Sequence[Level], runs: Sequence[Scores]) -> Track:
    """Lines of a dot plot, all on one scale. A marker is a run's mean, and its line the seeds."""
    seen = [*(level.y for level in levels), *(auc for run in runs for auc in run.test_auc)]
    axis = Axis("", min(seen) - 0.002, max(seen) + 0.002)

    def track(*compared: Scores) -> Part:
        def paint(pen: Pen, at: Rect) -> None:
            def x(auc: float) -> float:
                return at.x + at.width * axis.share(float(auc))

            pen.line((at.x, at.centre[1]), (at.right, at.centre[1]), stroke=FAINT)
            for level in levels:
                ink, dash = level.style
                ends = (x(level.y), at.y), (x(level.y), at.bottom)
                pen.line(*ends, stroke=ink, stroke_width=1.5, stroke_dasharray=dash)
            for n, run in enumerate(compared):
                y = at.centre[1] + 8 * (n - (len(compared) - 1) / 2)  # so that a tie hides neither
                mark, ends = (
                    look(run.key.model),
                    ((x(min(run.test_auc)), y), (x(max(run.test_auc)), y)),
                )
                pen.line(*ends, stroke=mark.colour, stroke_width=2.5)
                box = sample(mark).lay(at.width)
                box.put(pen, x(run.test_auc.mean()) - box.width / 2, y - box.height / 2)

        return drawn(TRACK, PITCH, paint, 240)

    return track


def _auc(run: Scores, name: str) -> Part:
    return text(number(run.test_auc.mean(), 4), bold=True, name=name)


def _named(run: Scores, name: str) -> Part:
    return row(sample(look(run.key.model)), label(name), gap=5, wraps=False)


def _table(t: Text, c: Comparison, track: Track, ends: Part) -> Part:
    wide, narrow, numbers, names = [], [], [], entry_names(t, c)
    for n, entry in enumerate(TABLE.view.lineup):
        run, book = c.finished[n], BOOK.get(entry)
        theirs = [f"{book.parameters:,}", number(book.auc, 4)] if book else ["–", "–"]
        first = _named(run, names[n])
        ours = [text(f"{c.parameters(n):,}", bold=True), _auc(run, names[n])]
        size, auc = (text(one, ink=INK if book else MUTED, name="book") for one in theirs)
        wide.append([first, size, ours[0], auc, ours[1], track(run)])
        under = (note(t("textbook.in_book", value=one)) if book else None for one in theirs)
        narrow.append(
            [first, *(column(*two, gap=0, across=END) for two in zip(ours, under, strict=True))]
        )
        size_in_book, auc_in_book = book or (np.nan, np.nan)
        numbers.append([size_in_book, c.parameters(n), auc_in_book, run.test_auc.mean()])
    heads = [
        t(f"textbook.{k}") for k in ("book_parameters", "our_parameters", "book_auc", "our_auc")
    ]
    short = [None, note(t("train.parameters")), note(t("train.test_auc"))]
    whole = either(
        table(wide, "lrrrrl", [None, *map(note, heads), ends], PITCH, fills=True),
        lambda: table(narrow, "lrr", short, 42, 6, fills=True),
    )
    whole.record(t("train.parameters"), [line[:2] for line in numbers], names, heads[:2])
    return whole.record(t("train.test_auc"), [line[2:] for line in numbers], names, heads[2:])


def _ladder(t: Text, races: Sequence[Comparison], track: Track, ends: Part) -> Part:
    wide, narrow, numbers, rungs, names = [], [], [], [], entry_names(t, races[0])
    for (change, settings), c in zip(LADDER.items(), races, strict=True):
        sizes = {"rows": len(c.dataset.train.y), "steps": c.steps, "dim": settings.model.dim}
        runs, (gap, margin, decided) = [c.finished[0], c.finished[1]], c.verdicts[0, 1]
        key = "tie" if not decided else "wins" if gap > 0 else "loses"
        said = t(f"textbook.{key}", gap=number(gap, 3, sign=True), margin=number(margin, 3))
        rungs.append(rung := t(f"textbook.rung.{change}", **sizes))
        first = clickable(text(f"{rung} ›", ink=PURPLE, least=250), _opens(settings), rung)
        result, aucs = text(said, bold=decided, name="lead"), [*map(_auc, runs, names)]
        wide.append([first, *aucs, result, track(*runs)])
        both = (row(_named(runs[n], names[n]), aucs[n], gap=6) for n in range(2))
        narrow.append(column(first, row(*both, gap=16), result, track(*runs), gap=0))
        numbers.append([*(run.test_auc.mean() for run in runs), gap, margin])
    keys = [_named(races[0].finished[n], name) for n, name in enumerate(names)]
    return either(
        table(wide, "lrrll", [None, *keys, note(t("textbook.gap")), ends], PITCH, fills=True),
        lambda: column(*narrow, ends),
    ).record(
        t("train.test_auc"), numbers, rungs, [*names, t("textbook.gap"), t("textbook.csv.margin")]
    )


def _reasons(t: Text, c: Comparison) -> Part:
    dataset, count = c.dataset, len(c.dataset.fields)
    values = sum(len(field.values) for field in dataset.fields)
    counts = [total(count, values, model) for model in c.models[: len(BOOK)]]
    listed = t("list.comma").join(f"{n:,}" for n in counts)
    spare = note(t("textbook.spare_note", fields=count, dim=TABLE.model.dim, counts=listed))
    spare.record(t("textbook.csv.without_spares"), counts, entry_names(t, c)[: len(BOOK)])
    pair, cells, unseen = scarcity(dataset)
    facts = {"pair": Names(dataset, t).pair(pair), "cells": cells, "unseen": unseen}
    close = note(t("textbook.close_note", alone=number(match_alone(dataset), 3), **facts))
    close.record(t("textbook.csv.unseen"), unseen, [Names(dataset, t).pair(pair)])
    more = c.parameters(0) - counts[0]
    return equals(
        column(text(t("textbook.spare", more=more), bold=True), spare, gap=0),
        column(text(t("textbook.close"), bold=True), close, gap=0),
        gap=20,
    )


def book(t: Text, runs: Sequence[Scores]) -> Figure:
    """`runs` are those of `book_runs.requests`. They all have the same test rows."""
    c, races = comparison(TABLE, runs), [comparison(rung, runs) for rung in LADDER.values()]
    alone, top = match_alone(c.dataset), ceiling(c.dataset) or 1.0
    levels = [
        Level(alone, t("textbook.alone", auc=number(alone, 3))),
        Level(top, t("textbook.ceiling", auc=number(top, 3)), truth=True),
    ]
    track = _tracks(levels, runs)
    labels = (label(level.label, SMALL, level.style[0]) for level in levels)
    apart = row(*labels, spread=True, wraps=False)
    ends = drawn(TRACK, 20, lambda pen, at: apart.lay(at.width).put(pen, at.x, at.y), 240)
    heading = t("textbook.table", rows=len(c.dataset.train.y), dim=TABLE.model.dim, steps=c.steps)
    body = column(
        row(title(heading), button(t("textbook.open"), _opens(TABLE)), spread=True),
        _table(t, c, track, ends),
        card(_reasons(t, c), tinted=True),
        title(t("textbook.ladder")),
        _ladder(t, races, track, ends),
        gap=4,
    )
    body.record(
        t("train.test_auc"), [alone, top], [t("textbook.csv.alone"), t.items("train.csv.levels")[1]]
    )
    summary = t(
        "textbook.summary",
        seeds=c.train.seeds,
        fewer=races[0].train.seeds,
        rows=len(c.dataset.test.y),
    )
    return Figure("textbook", summary, body, headline=verdict(t, c), origin=summary)
