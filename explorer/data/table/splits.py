"""Train, validation and test parts: at random, by time, or by group."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.dataset import Split, split_in_order
from explorer.data.table.choices import Choices, Question, quoted
from explorer.data.table.column import Cells
from explorer.data.table.kinds import read_column
from explorer.data.table.report import Note
from explorer.data.table.spelling import Speller, sample_texts, stated
from explorer.data.table.store import Table
from explorer.text import UserError


class Parts(NamedTuple):
    split: Split
    groups: np.ndarray | None = None  # [row] rows of one group lie in one part
    by: tuple[str, ...] = ()  # the columns of the time or the group


def split_table(
    table: Table, clicks: np.ndarray, choices: Choices, speller: Speller, notes: list[Note]
) -> Parts:
    random = np.random.default_rng(choices.split_seed)
    if choices.split == "random":
        return Parts(Split(*map(random.permutation, split_in_order(_stratified(clicks, random)))))
    columns = [table.column(name, "split_by") for name in choices.split_by]
    names = tuple(column.name for column in columns)
    if choices.split == "time" and len(columns) != 1:
        raise Question("table.ask.split_time", "split_by", _timelike(table) or table.names)
    if not columns:
        raise Question("table.ask.split_group", "split_by", table.names)
    if choices.split == "group":
        groups = _owners(columns, notes)
        return Parts(_split_by_owner(groups, choices.split_seed), groups, names)
    times = _times(columns[0], speller, dict(choices.kinds).get(names[0]))
    if missing := int(times.isna().sum()):
        notes.append(Note("table.note.no_time", rows=missing, column=quoted(names[0])))
    order = times.sort_values(kind="stable", na_position="first").index.values
    return Parts(split_in_order(order), None, names)


def keep_together(parts: Parts, copies: np.ndarray, clicks: np.ndarray, seed: int) -> Parts:
    """A split at random or by time once more, with all copies of a row in one part."""
    if parts.by:
        order = pd.unique(copies[np.concatenate(parts.split)])
    else:
        order = _stratified(np.bincount(copies, clicks) > 0, np.random.default_rng(seed))
    return Parts(_cut_between(copies, np.argsort(order)), copies, parts.by)


def _stratified(clicks: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A random order in which every stretch holds its share of the clicks."""
    order, places = random.permutation(len(clicks)), np.empty(len(clicks))
    for side in (order[clicks[order]], order[~clicks[order]]):
        places[side] = (np.arange(len(side)) + 0.5) / max(len(side), 1)
    return np.argsort(places, kind="stable")


def _timelike(table: Table) -> list[str]:
    """A time of any spelling has digits in it, and is no short code such as s3."""
    varied = [column for column in table.columns if len(column.texts) > 2]
    return [c.name for c in varied if sample_texts(c).str.match(r"-?\d|.*\d\D+\d").mean() > 0.5]


def _times(column: Cells, speller: Speller, kind: str | None) -> pd.Series:
    reading = read_column(column, speller, kind if kind in ("date", "number") else None)
    if reading.spec["kind"] not in ("date", "number"):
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


def _owners(columns: Sequence[Cells], notes: list[Note]) -> np.ndarray:
    """Rows that name nobody are not one person's: each is a group of its own."""
    groups = group_rows(columns)
    named = np.any([stated(column.texts)[column.codes] for column in columns], axis=0)
    if (count := len(np.unique(groups[named]))) < 3:
        raise UserError("table.error.few_groups", groups=count)
    if not named.all():
        notes.append(Note("table.note.no_group", rows=int((~named).sum())))
    return pd.factorize(np.where(named, groups, -1 - np.arange(len(groups))))[0].astype(np.int32)


def _split_by_owner(groups: np.ndarray, seed: int) -> Split:
    """Where a large group leaves a part under half its share, the large groups go first."""
    wanted = [len(part) for part in split_in_order(groups)]
    sizes = np.bincount(groups)
    place = np.random.default_rng(seed).permutation(len(sizes))
    large_first = np.argsort(np.lexsort((place, -sizes * (sizes > wanted[1] / 2))))
    for split in (_cut_between(groups, order) for order in (place, large_first)):
        if all(2 * len(part) >= size for part, size in zip(split, wanted, strict=True)):
            return split
    train, valid, test = map(len, split)
    raise UserError("table.error.uneven_groups", train=train, valid=valid, test=test)


def split_by_group(groups: np.ndarray, seed: int) -> Split:
    """Whole groups in a random order."""
    return _cut_between(groups, np.random.default_rng(seed).permutation(groups.max() + 1))


def _cut_between(groups: np.ndarray, places: np.ndarray) -> Split:
    """Groups by their places, cut as near to the usual shares as leaves no part empty."""
    place = places[groups]
    ends = np.cumsum(np.bincount(place))
    train, valid, _ = map(len, split_in_order(groups))
    first = np.abs(ends[:-2] - train).argmin()
    second = first + 1 + np.abs(ends[first + 1 : -1] - train - valid).argmin()
    return Split(*np.split(np.argsort(place, kind="stable"), ends[[first, second]]))
