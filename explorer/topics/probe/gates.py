"""Each field's mean gate, beside what the field is measured to be worth."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from explorer.analysis.cache import analysed
from explorer.analysis.importance import Importance, field_importance, true_importance
from explorer.analysis.scoring import Report, quiet, share
from explorer.data.dataset import Dataset
from explorer.data.names import Names
from explorer.draw import theme
from explorer.draw.figure import Figure
from explorer.draw.flow import START, card, column, row, sized, table
from explorer.draw.part import Part, drawn
from explorer.draw.pen import Pen, Rect
from explorer.draw.theme import INK, MUTED, number
from explorer.draw.words import label, note, text, title
from explorer.settings import KIND
from explorer.text import Text, UserError
from explorer.topics.probe.truth import untrained
from explorer.training.run import Run

AROUND = 150  # the height of all but the rows
LEAST_PITCH, MOST_PITCH = 21, 46


@dataclass(frozen=True, eq=False)
class _Bars:
    """For each field, a bar and a number for the mean, and a dot for each seed."""

    title: str
    values: np.ndarray | None  # [seed, field]
    high: float
    colour: str
    digits: int = 2
    truth: bool = False

    def of(self, i: int, thick: float) -> Part:
        seeds = np.zeros(0) if self.values is None else self.values[:, i]

        def paint(pen: Pen, at: Rect) -> None:
            pen.rect(at, theme.TINT)
            if len(seeds):
                dashed = {"stroke": INK, "stroke_dasharray": "4 2"} if self.truth else {}
                length = at.width * max(0, float(seeds.mean())) / self.high
                pen.rect(at, self.colour, width=length, **dashed)
            for value in seeds.tolist() if len(seeds) > 1 else []:
                x = at.x + at.width * max(0, value) / self.high
                pen.add("circle", cx=x, cy=at.centre[1], r=2.3, fill=INK)

        written = (
            number(seeds.mean(), self.digits).replace("0.", ".", bool(abs(seeds.mean()) < 1))
            if len(seeds)
            else ""
        )
        width = 9 * self.digits + 10
        return row(drawn(150, thick, paint, 56), sized(text(written), width), gap=6, wraps=False)


def gates(
    t: Text,
    dataset: Dataset,
    runs: Sequence[Run],
    report: Report = quiet,
    height: float = 396,
    awaited: Sequence[str] = KIND["gate"].options,
) -> Figure:
    """One card for each FiBiNet run. With no run, an empty one for each awaited kind of gate."""
    names, count = Names(dataset, t), len(dataset.fields)
    if not all(run.key.model.senet for run in runs):
        raise UserError("probe.gates.no_senet")
    results = [
        analysed(field_importance, run, dataset, report=share(report, n, len(runs)))
        for n, run in enumerate(runs)
    ]
    true = None if dataset.truth is None else true_importance(dataset.truth, count)
    worth = true if true is not None else results[0].lost.mean(axis=0) if runs else np.zeros(count)
    order, most = np.argsort(-worth, kind="stable").tolist(), int(height - AROUND) // LEAST_PITCH
    fields = order if count <= most else order[: most - 4] + order[-4:]  # the most important first
    pitch = min(MOST_PITCH, (height - AROUND) / len(fields))

    def bars(*columns: _Bars) -> Part:
        lines = [
            [label(names.field(i), most=80), *(one.of(i, min(22, pitch - 6)) for one in columns)]
            for i in fields
        ]
        return table(
            lines, "r" + "l" * len(columns), [None, *(note(one.title) for one in columns)], pitch
        )

    said = t("probe.gates.some", top=most - 4, count=count) if count > most else ""
    if not said and runs and len(runs[0].best) > 1:
        said = t("probe.gates.seeds", seeds=len(runs[0].best))
    if true is None:
        first = text(t("probe.gates.real"), 16, MUTED, most=220)
    else:
        first = bars(
            _Bars(t("probe.gates.true"), true[None], true.max() or 1, theme.FAINT, truth=True)
        )
        first.record(t("probe.gates.true"), true, names.fields)
    cards = [card(title(t("probe.truth")), first, note(said, 150, 200), gap=4)]

    kinds, summaries = [run.key.model.gate for run in runs] or awaited, []
    full = 1.0 if "sigmoid" in kinds else 0.05  # ReLU gates have no top, and are often tiny
    top_gate = max([full, *(r.gates.mean.max() for r in results if r.gates)])
    top_lost = max([0.01, *(r.lost.max() for r in results)])
    for n, kind in enumerate(kinds):
        name, result = t(f"probe.gates.{kind}"), results[n] if runs else None
        mean, lost = (result.gates.mean, result.lost) if result and result.gates else (None, None)
        both = bars(
            _Bars(t("probe.gates.mean"), mean, top_gate, "#B39DDB", 2 if top_gate >= 0.3 else 3),
            _Bars(t("probe.gates.lost"), lost, top_lost, "#EFAE7C", 3),
        )
        if result is None:
            cards.append(card(title(name), both, untrained(t), gap=4))
            continue
        _record(both, names, name, runs[n], result)
        auc, (findings, summary) = (
            note(t("probe.pairs.auc", auc=runs[n].test_auc.mean())),
            _findings(t, name, result),
        )
        cards.append(card(row(title(name), auc, spread=True), both, findings, gap=4))
        summaries.append(summary)
    body = row(*cards, down=START).record(t("figure.csv.sizes"), count, ["F"])
    caveat = "" if runs else t("probe.untrained")
    return Figure(
        "gates",
        " ".join(summaries) or caveat,
        body,
        caveat=caveat,
        origin=names.origin({"F": count}),
    )


def _findings(t: Text, name: str, result: Importance) -> tuple[Part, str]:
    found = result.gates
    assert found is not None
    counts = {"dead": int(found.dead.sum()), "gates": found.dead.size}
    lines = [
        text(t(f"probe.gates.versus_{key}", correlation=_range(t, values)))
        for key, values in (("lost", found.versus_lost), ("true", found.versus_true))
        if values is not None
    ]
    dead = text(t("probe.gates.dead", **counts), 16, bold=True, name="dead")
    return column(dead, *lines, gap=0), t("probe.gates.summary", name=name, **counts)


def _record(part: Part, names: Names, name: str, run: Run, result: Importance) -> None:
    """A column for each seed, and one for their mean where the figure gives that."""
    t, found = names.t, result.gates
    assert found is not None
    seeds = [t("train.seed", seed=seed) for seed in run.key.seeds]
    for key, values, rows, averaged in (
        ("probe.gates.mean", found.mean, names.fields, True),
        ("figure.csv.lost", result.lost, names.fields, True),
        ("train.test_auc", run.test_auc, [], True),
        ("figure.csv.dead", found.dead * 1, names.fields, False),
        ("figure.csv.versus_lost", found.versus_lost, [], False),
        ("figure.csv.versus_true", found.versus_true, [], False),
    ):
        if values is not None:
            part.record(what := f"{name}: {t(key)}", np.atleast_2d(values.T), rows, seeds)
            if averaged and len(seeds) > 1:
                part.record(what, values.mean(axis=0), rows, [t("figure.csv.mean")])
    counts = {"seeds": len(seeds), "dead_total": found.dead.sum(), "all_gates": found.dead.size}
    for key, count in counts.items():
        part.record(f"{name}: {t(f'figure.csv.{key}')}", count)


def _range(t: Text, correlations: np.ndarray) -> str:
    """Over the seeds that have one."""
    known = correlations[~np.isnan(correlations)]
    if not len(known):
        return t("probe.gates.flat")
    low, high = number(known.min()), number(known.max())
    return low if low == high else t("probe.gates.range", low=low, high=high)
