"""The fields that one column gives, learned from the train part alone."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.dataset import Column, Field, SplitRows, encode
from explorer.data.date_parts import DATE_PARTS
from explorer.data.table.bins import learn_bins
from explorer.data.table.cells import field_values
from explorer.data.table.column import Cells
from explorer.data.table.kinds import ROWS_PER_VALUE, ColumnReading, categories
from explorer.data.table.report import FieldReport, Note
from explorer.data.table.spelling import Spec, stated
from explorer.data.table.usefulness import FieldScorer, follows_click

EXAMPLES = 12
RANGES_GAIN = 0.005  # in AUC. Ranges lose what single values do in pairs, so a tie is not enough.
TRIED_TAGS = 100  # a list's commonest
KEPT_TAGS = 20  # the best of those


class LearnedField(NamedTuple):
    field: Field
    spec: Spec
    ids: tuple[np.ndarray, ...]  # for each part, [row]
    report: FieldReport
    fault: Note | None  # why it is left out unless the user picks it


@dataclass(frozen=True)
class FieldLearner:
    clicks: np.ndarray
    split: SplitRows
    scorer: FieldScorer
    bins: int
    least: int

    def fields(
        self, column: Cells, reading: ColumnReading
    ) -> tuple[ColumnReading, list[LearnedField]]:
        """The reading that the train part bears out, and its fields."""
        if reading.spec["kind"] == "date":
            fields = [self._learn(column, reading, f".{part}", part=part) for part in DATE_PARTS]
        elif reading.spec["kind"] == "list":
            fields = self._tags(column, reading)
        else:
            fields = [self._single(column, reading)]
            if reading.rival and (rival := self._winning_rival(column, reading.rival, fields[0])):
                reading, fields = reading.rival, [rival]
        if fault := self._one_sided(column, reading):
            fields = [one._replace(fault=one.fault or fault) for one in fields]
        return reading, fields

    def _single(self, column: Cells, reading: ColumnReading) -> LearnedField:
        if reading.spec["kind"] == "category":
            return self._learn(column, reading)
        codes = column.codes[self.split.train]
        numbers = reading.parsed[codes]
        edges, labels = learn_bins(numbers, self.bins)
        learned = self._learn(column, reading, edges=edges, labels=labels)
        return learned._replace(fault=learned.fault or self._leak(self.scorer.ordered_auc(numbers)))

    def _winning_rival(
        self, column: Cells, rival: ColumnReading, first: LearnedField
    ) -> LearnedField | None:
        """Ids win if values differ within their ranges, and ranges if they differ among themselves.

        Either must also predict held-out rows better.
        """
        if len(column.texts) <= self.bins:
            return None
        if rival.spec["kind"] == "category":
            if not self.scorer.rates_differ(column.codes[self.split.train], within=first.ids[0]):
                return None
            ids = self._single(column, rival)
            return ids if ids.report.auc > first.report.auc else None
        ranges = self._single(column, rival)
        gains = ranges.report.auc > first.report.auc + RANGES_GAIN
        return ranges if gains and self.scorer.rates_differ(ranges.ids[0]) else None

    def _tags(self, column: Cells, reading: ColumnReading) -> list[LearnedField]:
        """One field for each common tag, and one for the whole list if whole lists are common."""
        rows = np.bincount(column.codes[self.split.train], minlength=len(column.texts))
        tags = reading.parsed[reading.parsed != ""]
        counts = pd.Series(rows[tags.index]).groupby(tags.to_numpy()).sum()
        common = counts[counts >= self.least].nlargest(TRIED_TAGS).index
        best: list[LearnedField] = []
        for tag in common:
            best.append(self._learn(column, reading, f":{tag}", tag=tag))
            best = sorted(best, key=lambda one: -one.report.auc)[:KEPT_TAGS]
        whole = rows.sum() >= ROWS_PER_VALUE * np.count_nonzero(rows)
        return [*best, self._learn(column, categories(column))] if whole or not best else best

    def _learn(
        self, column: Cells, reading: ColumnReading, suffix: str = "", **more: object
    ) -> LearnedField:
        spec: Spec = {"name": column.name + suffix, "column": column.name, **reading.spec, **more}
        codes, values = _in_order(field_values(reading.parsed, spec), spec)
        valued = Column(spec["name"], values.array, codes[column.codes])
        least = self.least if spec["kind"] == "category" else 1
        alone = encode("", [valued], self.clicks, self.split, least=least)
        field, ids = alone.fields[0], tuple(part.x[0] for part in alone.parts)
        seen = np.count_nonzero(np.bincount(valued.codes[self.split.train]))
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
            auc=self.scorer.held_out_auc(ids[0]),
        )
        all_rare = Note("table.dropped.all_rare", least=self.least)
        fault = self._leak(report.auc) if field.values else all_rare
        return LearnedField(field, spec | {"values": list(field.values)}, ids, report, fault)

    def _leak(self, auc: float) -> Note | None:
        return Note("table.dropped.leak", auc=auc) if self.scorer.leaks(auc) else None

    def _one_sided(self, column: Cells, reading: ColumnReading) -> Note | None:
        """A column that varies only with a click, as a purchase does, or only without one."""
        codes, clicks = column.codes[self.split.train], self.clicks[self.split.train]
        empty = ~stated(column.texts)
        if number := reading.of_kind("number"):
            empty |= number.parsed == 0
        if follows_click(codes, empty, clicks):
            return Note("table.dropped.follows")
        named = not number and (~empty[codes[clicks]]).any()  # all clicks may be on one site
        unclicked = not named and follows_click(codes, empty, ~clicks)
        return Note("table.dropped.unclicked") if unclicked else None


def _in_order(values: pd.Series, spec: Spec) -> tuple[np.ndarray, pd.Index]:
    """Codes and distinct values: bins and whole numbers rising, text sorted, missing last."""
    codes, distinct = pd.factorize(values, sort=True)
    if spec["kind"] == "number":
        rank = pd.Index(spec["labels"]).get_indexer(distinct)
    elif spec["kind"] == "date" or spec.get("whole"):
        rank = distinct.str.len().to_numpy()
    else:
        rank = np.zeros(len(distinct))
    order = np.lexsort((rank, distinct == ""))
    return np.argsort(order)[codes], distinct.take(order)
