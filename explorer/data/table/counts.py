"""A report, whose rows count impressions and clicks, as one row for each impression."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.table.cells import parse_numbers
from explorer.data.table.choices import NO_COUNTS, Choices, Question, quoted
from explorer.data.table.column import Cells
from explorer.data.table.kinds import ColumnReading, words
from explorer.data.table.label import Label, is_flag, is_outcome
from explorer.data.table.report import Note
from explorer.data.table.spelling import MOSTLY, Speller, stated
from explorer.data.table.store import Table
from explorer.data.table.totals import find_totals
from explorer.limits import limits
from explorer.table_ranges import DECIMAL_MARKS
from explorer.text import UserError

COUNT = r"(?:(?:total|num|n|link|ad) )?(?:{})(?: (?:count|cnt|all))?"
IMPRESSIONS_NAME = re.compile(
    COUNT.format("impressions?|impressionen|imprs?|imps?|shows?|views|pv")
    + "|(?:展示|展现|曝光)(?:量|数|次数)?"
)
CLICKS_NAME = re.compile(COUNT.format("[ck]licks?|clks?") + "|点击(?:量|数|次数)?")


class Counts(NamedTuple):
    """Of each row of the report that is used."""

    names: tuple[str, str]  # the columns of the impressions and of the clicks
    used: np.ndarray  # [row of the table]
    impressions: np.ndarray
    clicks: np.ndarray

    def label(self) -> Label:
        """For `rows`. A row's first impressions are its clicks."""
        place = (
            np.arange(self.impressions.sum())
            - (self.impressions.cumsum() - self.impressions)[self.rows]
        )
        return Label(self.names[1], "", self.used, place < self.clicks[self.rows])

    @property
    def rows(self) -> np.ndarray:
        """[impression] its row, among those that are used."""
        return np.repeat(np.arange(len(self.impressions)), self.impressions)

    def sums_up_row(self, column: Cells, reading: ColumnReading) -> bool:
        """Whether a column sums up its row, as cost, CTR and conversions do, and so its clicks."""
        if reading.spec["kind"] == "number":
            return True
        if not (number := reading.of_kind("number")) or len(column.texts) < 2:
            return False
        numbers = pd.Series(number.parsed[column.codes])
        if numbers.nunique() < 2 or np.ptp(self.clicks) == 0:
            return False
        rises = numbers.rank().corr(pd.Series(self.clicks).rank()) > 4 / len(numbers) ** 0.5
        return bool(rises and (len(column.texts) > 24 or (numbers <= self.clicks).mean() >= MOSTLY))


def read_counts(
    table: Table, choices: Choices, speller: Speller, notes: list[Note]
) -> Counts | None:
    """None for a table with one impression in each row."""
    if not (columns := _find(table, choices)):
        return None
    shown, clicked = (_numbers(column, speller) for column in columns)
    names, chosen = (columns[0].name, columns[1].name), choices.impressions is not None
    quotes = {"impressions": quoted(names[0]), "clicks": quoted(names[1])}
    known = ~np.isnan(shown + clicked)
    if not known.any() or (clicked <= shown)[known].mean() < MOSTLY:
        if chosen:
            raise UserError("table.error.not_counts", **quotes)
        return None
    if not chosen and (shown[known] <= 1).all():
        return None
    # Beside a column that could be the label, the counts may be a user's history.
    flags = [c for c in table.columns if is_flag(c) and stated(c.texts).sum() > 1]
    if not chosen and ((clicked[known] <= 1).all() or (flags and choices.label is None)):
        raise Question("table.ask.impressions", "impressions", (names[0], NO_COUNTS), **quotes)
    others = [column for column in table.columns if column.name not in names]
    if (totals := find_totals(others, shown, clicked)).any():
        notes.append(Note("table.note.totals", rows=int(totals.sum())))
    if unknown := int((~known & ~totals).sum()):
        notes.append(Note("table.note.no_label", rows=unknown))
    shown = np.fmax(shown, clicked)  # a platform may count two clicks on one impression
    used = known & ~totals & (shown > 0)
    if not 0 < (count := shown[used].sum()) <= limits().upload_rows:
        key = "too_many_impressions" if count else "not_counts"
        raise UserError(f"table.error.{key}", count=int(count), most=limits().upload_rows, **quotes)
    notes.append(Note("table.note.counts", rows=int(used.sum()), **quotes))
    return Counts(names, used, shown[used].astype(int), clicked[used].astype(int))


def _find(table: Table, choices: Choices) -> tuple[Cells, Cells] | None:
    def named(pattern: re.Pattern[str]) -> list[Cells]:
        return [column for column in table.columns if pattern.fullmatch(words(column.name))]

    if choices.impressions == NO_COUNTS:
        return None
    clicked = (
        named(CLICKS_NAME) if choices.label is None else [table.column(choices.label, "label")]
    )
    if choices.impressions is not None:
        if len(clicked) != 1:
            raise Question(
                "table.ask.clicks", "label", [c.name for c in (*clicked, *table.columns)]
            )
        return table.column(choices.impressions, "impressions"), clicked[0]
    shown = named(IMPRESSIONS_NAME)
    if not shown or len(clicked) != 1 or choices.clicks or choices.threshold is not None:
        return None
    name = words(clicked[0].name)
    if is_flag(clicked[0]) and not re.search("clicks|count|cnt|[量数]", name):
        return None  # it says whether, and not how many
    rivals = [c for c in table.columns if c is not clicked[0] and is_outcome(c)]
    if choices.label is None and rivals:
        return None
    return min(shown, key=lambda column: "impr" not in column.name.lower()), clicked[0]


def _numbers(column: Cells, speller: Speller) -> np.ndarray:
    """[row] All NaN unless the column holds counts. That 1,234 is whole settles its comma."""
    whole = {}
    for decimal in DECIMAL_MARKS:
        numbers = parse_numbers(column.texts, decimal)
        if ((numbers % 1 == 0) & (numbers >= 0))[stated(column.texts)].all():
            whole[decimal] = numbers
    if not whole:
        return np.full(len(column.codes), np.nan)
    decimal = speller.decimal_mark(column, "") if len(whole) > 1 else next(iter(whole))
    return whole[decimal][column.codes]
