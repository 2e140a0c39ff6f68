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
from explorer.draw.canvas import Figure, Panel
from explorer.draw.theme import INK, MUTED, number
from explorer.settings import KIND, Settings
from explorer.text import Text, UserError
from explorer.training.run import Run

TOP, FOOT = 62, 78  # above and below the rows
LEAST_PITCH, MOST_PITCH = 21, 46
LABELS = 84


@dataclass(frozen=True)
class _Rows:
    """The fields that are shown, the most important first."""

    names: Names
    fields: list[int]
    height: float

    @property
    def pitch(self) -> float:
        return min(MOST_PITCH, (self.height - TOP - FOOT) / len(self.fields))

    @property
    def foot(self) -> float:
        return self.height - FOOT + 18

    def y(self, n: int) -> float:
        return TOP + (n + 0.5) * self.pitch

    def panel(self, width: float, title: str, labelled: bool = True) -> Panel:
        panel = Panel(width, self.height)
        panel.card()
        panel.text(16, 21, title, 17, bold=True)
        for n, i in enumerate(self.fields if labelled else []):
            panel.text(LABELS - 6, self.y(n), self.names.field(i), anchor="end", room=LABELS - 16)
        return panel

    def bars(
        self,
        panel: Panel,
        x: float,
        width: float,
        title: str,
        values: np.ndarray | None,  # [seed, field]
        high: float,
        fill: str,
        digits: int = 2,
    ) -> None:
        """A bar and a number for the mean, and a dot for each seed."""
        panel.text(x, TOP - 12, title, fill=MUTED, room=width + 12)
        length, thick = width - 14 - 9 * digits - 8, min(22, self.pitch - 6)
        for n, i in enumerate(self.fields):
            y = self.y(n)
            panel.rect(x, y - thick / 2, length, thick, theme.TINT)
            if values is None:
                continue
            mean = float(values[:, i].mean())
            truth = {"stroke": INK, "stroke_dasharray": "4 2"} if fill == theme.FAINT else {}
            panel.rect(x, y - thick / 2, length * max(0, mean) / high, thick, fill, **truth)
            for value in values[:, i].tolist() if len(values) > 1 else []:
                panel.add("circle", cx=x + length * max(0, value) / high, cy=y, r=2.3, fill=INK)
            written = number(mean, digits).replace("0.", ".", abs(mean) < 1)
            panel.text(x + length + 7, y, written)


def gates(
    t: Text,
    settings: Settings,
    dataset: Dataset,
    runs: Sequence[Run],
    report: Report = quiet,
    height: float = 396,
    awaited: Sequence[str] = KIND["gate"].options,
) -> Figure:
    """One panel for each FiBiNet run. With no run, an empty one for each awaited kind of gate."""
    names, count = Names(dataset, t), len(dataset.fields)
    if not all(run.key.model.senet for run in runs):
        raise UserError("probe.gates.no_senet")
    results = [
        analysed(field_importance, run, dataset, report=share(report, n, len(runs)))
        for n, run in enumerate(runs)
    ]
    true = None if dataset.truth is None else true_importance(dataset.truth, count)
    worth = true if true is not None else results[0].lost.mean(axis=0) if runs else np.zeros(count)
    order, most = (
        np.argsort(-worth, kind="stable").tolist(),
        int(height - TOP - FOOT) // LEAST_PITCH,
    )
    rows = _Rows(names, order if count <= most else order[: most - 4] + order[-4:], height)

    first = rows.panel(220, t("probe.truth"), labelled=true is not None)
    if true is None:
        first.paragraph(16, TOP, 190, t("probe.gates.real"), 15)
    else:
        rows.bars(
            first, LABELS, 122, t("probe.gates.true"), true[None], true.max() or 1, theme.FAINT
        )
        first.record(t("probe.gates.true"), true, names.fields)
    note = t("probe.gates.some", top=most - 4, count=count) if count > most else ""
    if not note and runs and len(runs[0].best) > 1:
        note = t("probe.gates.seeds", seeds=len(runs[0].best))
    first.paragraph(16, rows.foot, 194, note)
    first.record(t("figure.csv.sizes"), count, ["F"])

    kinds = [run.key.model.gate for run in runs] or awaited
    full = 1.0 if "sigmoid" in kinds else 0.05  # ReLU gates have no top, and are often tiny
    top_gate = max([full, *(r.gates.mean.max() for r in results if r.gates)])
    top_lost = max([0.01, *(r.lost.max() for r in results)])
    panels, said = [first], []
    for n, kind in enumerate(kinds):
        name, result = t(f"probe.gates.{kind}"), results[n] if runs else None
        panel = rows.panel(width := 760 / len(kinds), name)
        column = (width - LABELS - 36) / 2
        mean, lost = (result.gates.mean, result.lost) if result and result.gates else (None, None)
        digits = 2 if top_gate >= 0.3 else 3
        rows.bars(panel, LABELS, column, t("probe.gates.mean"), mean, top_gate, "#B39DDB", digits)
        x = LABELS + column + 22
        rows.bars(panel, x, column, t("probe.gates.lost"), lost, top_lost, "#EFAE7C", 3)
        if result is None:
            panel.text(16, rows.foot, t("probe.untrained"), 15, theme.ORANGE, bold=True)
        else:
            auc = t("probe.pairs.auc", auc=runs[n].test_auc.mean())
            panel.text(width - 14, 21, auc, fill=MUTED, anchor="end")
            said.append(_findings(panel, rows, name, result))
            _record(panel, names, name, runs[n], result)
        panels.append(panel)
    caveat = "" if runs else t("probe.untrained")
    return Figure("gates", " ".join(said) or caveat, [panels], caveat=caveat)


def _findings(panel: Panel, rows: _Rows, name: str, result: Importance) -> str:
    t, found, room = rows.names.t, result.gates, panel.width - 30
    assert found is not None
    counts = {"dead": int(found.dead.sum()), "gates": found.dead.size}
    panel.text(16, rows.foot, t("probe.gates.dead", **counts), 15, bold=True, name="dead")
    for n, (key, values) in enumerate([("lost", found.versus_lost), ("true", found.versus_true)]):
        if values is not None:
            line = t(f"probe.gates.versus_{key}", correlation=_range(t, values))
            panel.text(16, rows.foot + 21 + 19 * n, line, room=room)
    return t("probe.gates.summary", name=name, **counts)


def _record(panel: Panel, names: Names, name: str, run: Run, result: Importance) -> None:
    """A column for each seed, and one for their mean where the figure gives that."""
    t, found = names.t, result.gates
    assert found is not None
    seeds = [t("train.seed", seed=seed) for seed in run.key.seeds]
    for key, table, rows, averaged in (
        ("probe.gates.mean", found.mean, names.fields, True),
        ("figure.csv.lost", result.lost, names.fields, True),
        ("train.test_auc", run.test_auc, [], True),
        ("figure.csv.dead", found.dead * 1, names.fields, False),
        ("figure.csv.versus_lost", found.versus_lost, [], False),
        ("figure.csv.versus_true", found.versus_true, [], False),
    ):
        if table is not None:
            panel.record(what := f"{name}: {t(key)}", np.atleast_2d(table.T), rows, seeds)
            if averaged and len(seeds) > 1:
                panel.record(what, table.mean(axis=0), rows, [t("figure.csv.mean")])
    counts = {"seeds": len(seeds), "dead_total": found.dead.sum(), "all_gates": found.dead.size}
    for key, count in counts.items():
        panel.record(f"{name}: {t(f'figure.csv.{key}')}", count)


def _range(t: Text, correlations: np.ndarray) -> str:
    """Over the seeds that have one."""
    known = correlations[~np.isnan(correlations)]
    if not len(known):
        return t("probe.gates.flat")
    low, high = number(known.min()), number(known.max())
    return low if low == high else t("probe.gates.range", low=low, high=high)
