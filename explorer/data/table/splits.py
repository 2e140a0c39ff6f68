"""Train, validation and test parts: at random, by time, by group, or as a column says."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.data.dataset import SplitRows, split_in_order
from explorer.data.table.choices import Choices, Question, quoted
from explorer.data.table.column import Cells
from explorer.data.table.kinds import ColumnReading, read_column, words
from explorer.data.table.label import YES, is_flag
from explorer.data.table.report import Note
from explorer.data.table.spelling import FEW_TEXTS, MOSTLY, Speller, sample_texts, stated
from explorer.data.table.store import Table
from explorer.settings.table_ranges import SPLITS
from explorer.text import UserError

# A date of the user or the ad, and not of the row
OTHER_DATE = re.compile(
    r"birth|regist|expir|geburt|nacim|naiss|出生|生日|注册|上架|发布|到期|^(?:starts|ends)$"
    r"|\b(?:born|dob|sign(?:ed)? ?up|join|since|releas|publish|launch|install|due|last|first)"
    r"|\b(?:start|end) date|\b(?:account|user|ad|item|campaign) creat"
)
PART_NAMES = ("train(?:ing)?|训练集?", "val(?:id|idation)?|dev|验证集?", "test(?:ing)?|测试集?")


class Parts(NamedTuple):
    split: SplitRows
    how: str  # one of SPLITS
    by: tuple[str, ...] = ()  # the columns of the time, the group or the part
    groups: np.ndarray | None = None  # [row] rows of one group lie in one part


def split_table(
    table: Table,
    readings: dict[str, ColumnReading],
    clicks: np.ndarray,
    choices: Choices,
    speller: Speller,
    notes: list[Note],
) -> Parts:
    random = np.random.default_rng(choices.split_seed)
    if choices.split is None and choices.split_by:
        raise Question("table.ask.split", "split", SPLITS[1:])
    if choices.split is None:
        stating = [table.column(name, "split_by") for name in _stating(table)]
        if len(stating) == 1 and not is_flag(*stating):  # is_test could be an A/B test's
            return _as_stated(table, stating, clicks, random)
    if choices.split is None and (dated := _by_its_dates(table, readings, clicks, notes)):
        return dated
    if choices.split in (None, "random"):
        order = _stratified(clicks, random)
        return Parts(SplitRows(*map(random.permutation, split_in_order(order))), "random")
    columns = [table.column(name, "split_by") for name in choices.split_by]
    names = tuple(column.name for column in columns)
    if choices.split == "column":
        return _as_stated(table, columns, clicks, random)
    if choices.split == "time" and len(columns) != 1:
        raise Question("table.ask.split_time", "split_by", _timelike(table) or table.names)
    if not columns:
        raise Question("table.ask.split_group", "split_by", table.names)
    if choices.split == "group":
        groups = _owners(columns, notes)
        return Parts(_split_by_owner(groups, choices.split_seed), "group", names, groups)
    return _by_time(names[0], _times(columns[0], speller, dict(choices.kinds).get(names[0])), notes)


def _by_time(name: str, times: pd.Series, notes: list[Note]) -> Parts:
    if missing := int(times.isna().sum()):
        notes.append(Note("table.note.no_time", rows=missing, column=quoted(name)))
    order = times.sort_values(kind="stable", na_position="first").index.values
    return Parts(split_in_order(order), "time", (name,))


def _by_its_dates(
    table: Table, readings: dict[str, ColumnReading], clicks: np.ndarray, notes: list[Note]
) -> Parts | None:
    """Of the dates that nearly every row has, the row's own is the one that varies most."""
    dates = {
        name: pd.Series(np.asarray(one.parsed)[codes])
        for name, _, codes in table.columns
        if (one := readings.get(name)) and one.spec.get("format", "clock") != "clock"
        if not OTHER_DATE.search(words(name))
    }
    sizes = {name: t.nunique() for name, t in dates.items() if t.notna().mean() >= MOSTLY}
    if max(sizes.values(), default=0) < 2:
        return None
    name, said = max(sizes, key=sizes.__getitem__), list[Note]()
    parts = _by_time(name, dates[name], said)
    sound = sizes[name] > 2 and all(0 < clicks[rows].sum() < len(rows) for rows in parts.split)
    notes += said if sound else [Note("table.note.not_by_time", column=quoted(name))]
    return parts if sound else None


def _as_stated(
    table: Table, columns: list[Cells], clicks: np.ndarray, random: np.random.Generator
) -> Parts:
    """Without rows for validation, an eighth of those for training validate."""
    stating = _stating(table)
    names = tuple(column.name for column in columns) or tuple(stating)
    if len(names) != 1 or names[0] not in stating:
        raise Question("table.ask.split_column", "split_by", stating or table.names)
    train, valid, test = (np.flatnonzero(stating[names[0]] == k) for k in range(3))
    if not len(test):
        valid, test = test, valid
    if not len(valid):
        valid, train = np.split(train[_stratified(clicks[train], random)], [len(train) // 8])
    return Parts(SplitRows(*map(random.permutation, (train, valid, test))), "column", names)


def _stating(table: Table) -> dict[str, np.ndarray]:
    few = (column for column in table.columns if len(column.texts) <= FEW_TEXTS)
    return {c.name: parts for c in few if (parts := _stated_parts(c)) is not None}


def _stated_parts(column: Cells) -> np.ndarray | None:
    """[row] 0 to train, 1 to validate and 2 to test, from words or from a flag such as is_test."""
    texts, name = column.texts.str.lower(), words(column.name)
    if is_flag(column) and ("test" in name) != ("train" in name):
        says_yes = texts.str.removesuffix(".0").isin(YES)
        texts = says_yes.map({"test" in name: "test", "train" in name: "train"})
    parts = np.select([texts.str.fullmatch(word) for word in PART_NAMES], range(3), -1)
    return parts[column.codes] if parts.min() == 0 < parts.max() else None


def keep_together(parts: Parts, copies: np.ndarray, clicks: np.ndarray, seed: int) -> Parts:
    """A split at random or by time once more, with all copies of a row in one part."""
    if parts.by:
        order = pd.unique(copies[np.concatenate(parts.split)])
    else:
        order = _stratified(np.bincount(copies, clicks) > 0, np.random.default_rng(seed))
    return parts._replace(split=_cut_between(copies, np.argsort(order)), groups=copies)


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


def _split_by_owner(groups: np.ndarray, seed: int) -> SplitRows:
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


def split_by_group(groups: np.ndarray, seed: int) -> SplitRows:
    """Whole groups in a random order."""
    return _cut_between(groups, np.random.default_rng(seed).permutation(groups.max() + 1))


def _cut_between(groups: np.ndarray, places: np.ndarray) -> SplitRows:
    """Groups by their places, cut as near to the usual shares as leaves no part empty."""
    place = places[groups]
    ends = np.cumsum(np.bincount(place))
    train, valid, _ = map(len, split_in_order(groups))
    first = np.abs(ends[:-2] - train).argmin()
    second = first + 1 + np.abs(ends[first + 1 : -1] - train - valid).argmin()
    return SplitRows(*np.split(np.argsort(place, kind="stable"), ends[[first, second]]))
