"""The lecture's beats on what a choice buys and costs, and on what others have found."""

import numpy as np

from explorer.analysis.comparison import Comparison, requests_of
from explorer.analysis.standing import entry_names
from explorer.analysis.sweep import Sweep
from explorer.course.back_row import SIZE, amount, for_any_screen
from explorer.course.deck import Beat, Showing, Slide, first_true
from explorer.data import load
from explorer.draw.chart import Axis, Chart, Level, Place, Series, marker, still
from explorer.draw.figure import Figure
from explorer.draw.flow import column, table
from explorer.draw.part import Part, drawn, space
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene.pictures import look
from explorer.draw.theme import FAINT, MUTED, PURPLE, number, percent
from explorer.draw.words import text
from explorer.layers.formulas import Formula
from explorer.models.counts import count, multiply_adds
from explorer.topics.family import published as quoting
from explorer.topics.family.published_figure import bars
from explorer.topics.lessons import LESSONS
from explorer.topics.parameters.settings import CRITEO
from explorer.topics.train.book_runs import BOOK, TABLE
from explorer.training.baked import baked_scores
from explorer.training.metrics import ceiling
from explorer.training.options import on
from explorer.training.run import Scores

KNOWN = 3  # of the values of d, before the reveal
QUOTED = ("LR", "FM", "MLP", "FiBiNet")


def _compared(now: Showing) -> Comparison:
    return Comparison.of(load(now.settings.data), baked_scores(requests_of(now.settings)))


def dim(now: Showing) -> Slide:
    t, race = now.t, _compared(now)
    sweep, top = Sweep(race, "dim"), ceiling(race.dataset)
    assert top is not None
    places = sweep.lines[0].places
    change, shown = (
        sweep.change(places[KNOWN - 1], places[-1]),
        places[: None if now.shown else KNOWN],
    )
    aucs, style = np.array([race.finished[n].test_auc for n in shown]), look(race.models[0])
    steps, names = np.arange(len(shown)), [f"d = {value}" for value in sweep.values]
    series = [
        Series("", style, steps, aucs.mean(axis=1), marked=()),
        Series("", style, steps.repeat(aucs.shape[1]), aucs.ravel(), joined=False),
    ]
    up = Axis("", aucs.min() - 0.02, top + 0.02, digits=2)
    across = Axis("", -0.5, len(names) - 0.5, names=names)
    chart = Chart(across, up, series, [Level(top, "", truth=True)] * now.shown)

    def picture(size: float) -> Part:
        def over(pen: Pen, plot: Rect, place: Place) -> None:
            if now.shown:
                said = t("train.ceiling", auc=number(top, 3))
                pen.text(plot.x + 8, place(0, top)[1] - 0.8 * size, said, size)
            for k, n in enumerate(places):
                if n not in shown:
                    pen.text(place(k, top)[0], plot.centre[1], "?", 44, MUTED, anchor="middle")
                if size == SIZE:
                    cost = t("lecture.dim.size", count=race.parameters(n))
                    pen.text(
                        place(k, top)[0], plot.bottom - size, cost, size, MUTED, anchor="middle"
                    )

        return column(
            text(t("train.test_auc"), size, bold=True), still(chart, 360, size, over), gap=0
        )

    body = for_any_screen(picture).record(t("train.test_auc"), aucs, names[: len(shown)])
    body.record(t("train.parameters"), [*map(race.parameters, places)], names)
    facts = {
        "start": sweep.value(change.start),
        "end": sweep.value(change.end),
        "gap": number(change.gain, 3),
        "margin": number(change.margin, 3),
        "times": round(race.parameters(change.end) / race.parameters(change.start)),
    }
    answer = first_true(change.decided and change.gain > 0, not change.decided, True)
    return Slide(Figure("dim", t("lecture.dim.summary"), body), answer, facts)


def _shares(formulas: dict[str, Formula]) -> dict[str, float]:
    whole = sum(one.value for one in formulas.values())
    return {part: one.value / whole for part, one in formulas.items()}


def arithmetic(now: Showing) -> Slide:
    t, fields, model = now.t, CRITEO["fields"], now.settings.replace(**CRITEO).model
    memory = _shares(count(fields, CRITEO["values"], model))
    work = dict.fromkeys(memory, 0.0) | _shares(multiply_adds(fields, model) or {})
    names = [t(f"parameters.part.{part}") for part in memory]
    heads = [t(f"lecture.arithmetic.{key}") for key in ("memory", "work")]

    def picture(size: float) -> Part:
        def share(value: float | None, ink: str) -> Part:
            width = 320 if size == SIZE else 64
            return amount(value, ink, width, size, lambda part: percent(part) if part else "0%")

        lines = [
            [
                text(name, size),
                share(memory[part], MUTED),
                share(work[part] if now.shown else None, PURPLE),
            ]
            for name, part in zip(names, memory, strict=True)
        ]
        head = [None, *(text(said, 1.2 * size, bold=True) for said in heads)]
        return table(lines, "lll", head, 4 * size, 4, fills=True)

    body = for_any_screen(picture).record(heads[0], [*memory.values()], names)
    if now.shown:
        body.record(heads[1], [*work.values()], names)
    answer = first_true(*(work[part] > 0.5 for part in ("embedding", "bilinear", "head")))
    facts = {"head": percent(work["head"]), "memory": percent(memory["embedding"])}
    return Slide(Figure("arithmetic", t("lecture.arithmetic.summary"), body), answer, facts)


def textbook(now: Showing) -> Slide:
    """The book's AUCs are only written: our rows are not its rows, so they share no axis."""
    t, race = now.t, _compared(now)
    entries, names = now.settings.view.lineup, entry_names(t, race)
    places = [n for n, entry in enumerate(entries) if entry in BOOK or entry == "lr"]
    aucs = np.array([race.finished[n].test_auc for n in places])
    axis = Axis("", aucs.min() - 0.002, aucs.max() + 0.002, digits=3)

    def track(run: Scores | None, size: float) -> Part:
        """With no run, the axis."""

        def paint(pen: Pen, at: Rect) -> None:
            y = at.centre[1]
            for tick in axis.ticks(5 if size == SIZE else 2):
                x = at.x + at.width * axis.share(tick)
                if run:
                    pen.line((x, at.y), (x, at.bottom), stroke=FAINT)
                else:
                    pen.text(x, y, axis.write(tick), size, MUTED, anchor="middle")
            if run:
                style = look(run.key.model)
                dots = [(at.x + at.width * axis.share(auc), y) for auc in sorted(run.test_auc)]
                pen.line(dots[0], dots[-1], stroke=style.colour, stroke_width=2)
                for dot in dots:
                    marker(pen, dot, style, 0.45 * size)

        return drawn(400, (3.6 if run else 1.4) * size, paint, 110)

    def picture(size: float) -> Part:
        wide, lines = size == SIZE, list[list[Part | None]]()
        large = 1.2 * size if wide else size
        for n in places:
            book = BOOK.get(entries[n])
            theirs = [f"{book.parameters:,}", number(book.auc, 4)] if book else ["–", "–"]
            ours = track(race.finished[n], size) if now.shown else space(400 * wide, 3.6 * size)
            cells = [text(said, large, bold=bool(k)) for k, said in enumerate(theirs)]
            if book or now.shown:
                lines.append([text(names[n], large, least=60), *cells, ours])
        keys = ("textbook.book_parameters", "textbook.book_auc", "lecture.textbook.ours")
        head: list[Part | None] = [None, *(text(t(key), size, MUTED, least=50) for key in keys)]
        if now.shown:
            lines.append([None, None, None, track(None, size)])
        else:
            head[-1] = None
        if now.shown and not wide:  # the room for the parameters goes to the dots
            return table(
                [[line[0], *line[2:]] for line in lines], "lrc", [None, *head[2:]], fills=True
            )
        return table(lines, "lrrc", head, fills=True)

    quoted = np.array([*BOOK.values()])
    body = for_any_screen(picture)
    body.record(t("textbook.book_auc"), quoted[:, 1], names[: len(BOOK)])
    body.record(t("textbook.book_parameters"), quoted[:, 0], names[: len(BOOK)])
    if now.shown:
        body.record(t("textbook.our_auc"), aucs, [names[n] for n in places])
    facts = {
        "gap": number(np.ptp(quoted[:, 1]), 4),
        "spread": number(np.ptp(aucs, axis=1).max(), 4),
    }
    answer = first_true(
        race.winner == 0, race.winner in (1, 2), set(places) <= set(race.contenders)
    )
    return Slide(Figure("textbook", t("lecture.textbook.summary"), body), answer, facts)


def published(now: Showing) -> Slide:
    t, tables = now.t, quoting.tables()
    whole, retested = tables["bars" if now.shown else "rivals"], tables["bars"]
    few = whole._replace(rows=[*QUOTED], aucs=whole.aucs[[*map(whole.rows.index, QUOTED)]])
    source = t(f"lecture.published.{few.source}")

    def picture(size: float) -> Part:
        key = t("lecture.published.key", margin=quoting.MARGIN)
        notes = (text(said, size, MUTED) for said in (key, source))
        return column(bars(t, few, size), column(*notes, gap=0), gap=size)

    ahead = retested.gaps[retested.rows.index(retested.subject)] >= quoting.MARGIN
    figure = Figure("published", source, for_any_screen(picture), quoted=True)
    facts = {"finding": quoting.finding(t, retested)[0]}
    return Slide(figure, first_true(ahead.all(), ahead.any(), True), facts)


EVIDENCE_BEATS = (
    Beat(dim, "train", LESSONS["buys-dim"].settings, scores_only=True, minutes=2),
    Beat(
        arithmetic, "parameters", on("secret-pairs", sharing="interaction", criteo=True), minutes=2
    ),
    Beat(textbook, "train", TABLE.replace(tab="book"), scores_only=True),
    Beat(published, "family", on("secret-pairs", tab="published")),
)
