"""Train, validation and test parts: at random, by time, or by group."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.data.dataset import Split, split_in_order
from explorer.data.table.choices import Choices, Question, quoted
from explorer.data.table.kinds import read_column
from explorer.data.table.report import Note
from explorer.data.table.spelling import Speller
from explorer.data.table.store import Cells, Table
from explorer.text import UserError


def split_table(
    table: Table, choices: Choices, notes: list[Note]
) -> tuple[Split, np.ndarray | None]:
    """The split, and each row's group if it is by group."""
    if choices.split == "random":
        rows = np.random.default_rng(choices.split_seed).permutation(table.rows)
        return split_in_order(rows), None
    columns = [table.column(name, "split_by") for name in choices.split_by]
    if not columns or (choices.split == "time" and len(columns) > 1):
        raise Question(f"table.ask.split_{choices.split}", "split_by", table.names)
    if choices.split == "group":
        groups = group_rows(columns)
        if groups.max() < 2:
            raise UserError("table.error.few_groups", groups=int(groups.max()) + 1)
        return split_by_group(groups, choices.split_seed), groups
    times = _times(columns[0], Speller(table, choices))
    if missing := int(times.isna().sum()):
        notes.append(Note("table.note.no_time", rows=missing, column=quoted(columns[0].name)))
    return split_in_order(times.sort_values(kind="stable", na_position="first").index.values), None


def _times(column: Cells, speller: Speller) -> pd.Series:
    reading = read_column(column, speller)
    if reading.spec["kind"] == "category":
        try:
            reading = read_column(column, speller, "number")
        except UserError as error:
            raise UserError("table.error.not_time", column=quoted(column.name)) from error
    return pd.Series(np.asarray(reading.parsed)[column.codes])


def group_rows(columns: Sequence[Cells]) -> np.ndarray:
    """Rows that agree in all these columns get the same number, counted from 0."""
    groups = np.zeros(len(columns[0].codes), np.int64)
    for column in columns:
        groups, _ = pd.factorize(groups * len(column.texts) + column.codes)
    return groups.astype(np.int32)


def split_by_group(groups: np.ndarray, seed: int) -> Split:
    """Whole groups in a random order, cut as near to the usual shares as leaves no part empty."""
    place = np.random.default_rng(seed).permutation(groups.max() + 1)[groups]
    ends = np.cumsum(np.bincount(place))
    train, valid, _ = map(len, split_in_order(groups))
    first = np.abs(ends[:-2] - train).argmin()
    second = first + 1 + np.abs(ends[first + 1 : -1] - train - valid).argmin()
    return Split(*np.split(np.argsort(place, kind="stable"), ends[[first, second]]))
