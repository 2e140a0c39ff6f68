"""The fields that one column gives, learned from the train part alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.dataset import Column, Field, Split, encode
from explorer.data.table.bins import learn_bins
from explorer.data.table.cells import field_values
from explorer.data.table.kinds import Reading
from explorer.data.table.report import FieldReport, Note
from explorer.data.table.spelling import Spec
from explorer.data.table.store import Cells
from explorer.data.table.usefulness import Judge

DATE_PARTS = ("hour", "weekday", "day", "month", "year")
EXAMPLES = 12


class Learned(NamedTuple):
    field: Field
    spec: Spec
    ids: tuple[np.ndarray, ...]  # for each part, [row]
    report: FieldReport
    fault: Note | None  # why it is left out unless the user picks it


@dataclass(frozen=True)
class Learner:
    clicks: np.ndarray
    split: Split
    judge: Judge
    bins: int
    least: int

    def fields(self, column: Cells, reading: Reading) -> Iterator[Learned]:
        """One field, or one for each part of a date."""
        spec = {"name": column.name, "column": column.name, **reading.spec}
        if spec["kind"] == "date":
            for part in DATE_PARTS:
                named = spec | {"name": f"{column.name}.{part}", "part": part}
                yield self._learn(column, reading, named)
        elif spec["kind"] == "number":
            numbers = reading.parsed[column.codes[self.split.train]]
            edges, labels = learn_bins(numbers, self.bins)
            binned = spec | {"edges": edges, "labels": labels}
            yield self._learn(column, reading, binned, self.judge.ordered_auc(numbers))
        else:
            yield self._learn(column, reading, spec)

    def _learn(self, column: Cells, reading: Reading, spec: Spec, raw_auc: float = 0) -> Learned:
        codes, values = _in_order(field_values(reading.parsed, spec), spec)
        categories = Column(spec["name"], values.array, codes[column.codes])
        least = self.least if spec["kind"] == "category" else 1
        alone = encode("", [categories], self.clicks, self.split, least=least)
        field, ids = alone.fields[0], tuple(part.x[0] for part in alone.parts)
        seen = np.count_nonzero(np.bincount(categories.codes[self.split.train]))
        examples = field.values
        if spec["kind"] == "category":
            counts = np.bincount(ids[0], minlength=field.size)[:-1]
            examples = tuple(examples[k] for k in np.argsort(-counts, kind="stable")[:EXAMPLES])
        report = FieldReport(
            name=field.name,
            column=column.name,
            kind=spec["kind"],
            part=spec.get("part"),
            values=len(field.values),
            examples=examples,
            edges=tuple(spec.get("edges", ())),
            pooled=int(seen) - len(field.values),
            auc=self.judge.held_out_auc(ids[0]),
        )
        fault = self._fault(report, max(report.auc, raw_auc))
        return Learned(field, spec | {"values": list(field.values)}, ids, report, fault)

    def _fault(self, report: FieldReport, auc: float) -> Note | None:
        if report.values == 0:
            return Note("table.dropped.all_rare", least=self.least)
        return Note("table.dropped.leak", auc=auc) if self.judge.leaks(auc) else None


def _in_order(values: pd.Series, spec: Spec) -> tuple[np.ndarray, pd.Index]:
    """Codes and distinct values: bins and whole numbers rising, text sorted, missing last."""
    codes, distinct = pd.factorize(values, sort=True)
    if spec["kind"] == "number":
        rank = pd.Index(spec["labels"]).get_indexer(distinct)
    elif spec["kind"] == "date" or spec["whole"]:
        rank = distinct.str.len().to_numpy()
    else:
        rank = np.zeros(len(distinct))
    order = np.lexsort((rank, distinct == ""))
    return np.argsort(order)[codes], distinct.take(order)
