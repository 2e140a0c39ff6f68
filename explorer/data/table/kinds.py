"""Whether a column holds categories, numbers, dates or lists. The label plays no part in this."""

import re
from typing import Any, NamedTuple

import numpy as np

from explorer.data.table.cells import FLAGS, parse_cells
from explorer.data.table.choices import quoted
from explorer.data.table.column import Cells
from explorer.data.table.spelling import (
    FEW_TEXTS,
    LIST_MARKS,
    Spec,
    Speller,
    date_numbers,
    list_mark,
    mostly_read,
    sample_texts,
    stated,
)
from explorer.text import UserError

# Searched for in a column's name, written as lower-case words
ID_NAME = re.compile(
    r"\b(?:id|[uptsc]id|(?:user|item|movie|ad|seg)id|code|zip|zipcode|postcode|sku|key|hash)\b"
    r"|\b(?:user|item|phone|version)$|^c \d+$|编号|代码|编码|邮编"
)
AMOUNT_NAME = re.compile(
    r"\b(?:count|cnt|num|total|price|cost|amount|age|income|salary|score|views|visits|duration"
    r"|balance|revenue|spent|days|seconds)\b(?!.*\b(?:id|code|level|group|type)$)"
    r"|^i \d+$|价|额|数|年龄"
)
DATE_NAME = re.compile(
    r"date|datum|time|\b(?:day|hour|when|ts|dt|ds|created|updated|at)\b|日期|时间"
)
INDEX_NAME = re.compile(r"#1|Unnamed: 0(?:\.\d+)?|__index_level_\d+__|index|level_0")  # pandas'
WHOLE = r"-?[0-9]+(?:[.,]00?)?"
ROWS_PER_VALUE = 20  # rows for each value
NAME_LETTERS = 200  # of a column's name, that are searched for hints


class ColumnReading(NamedTuple):
    spec: Spec
    parsed: Any  # for each of the column's texts
    rival: "ColumnReading | None" = None  # whole numbers are ids or amounts: the less likely one

    def of_kind(self, kind: str) -> "ColumnReading | None":
        return next((one for one in (self, self.rival) if one and one.spec["kind"] == kind), None)


def words(name: str) -> str:
    """The names userID, User_id and "user id" all give the same."""
    found = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\x00-\x7f]+", name[:NAME_LETTERS])
    return " ".join(found).lower()


def read_column(column: Cells, speller: Speller, kind: str | None = None) -> ColumnReading:
    """Read the column as the given kind, or as the kind that its cells and name suggest."""
    if kind:
        if reading := _as_kind(column, speller, kind):
            return reading
        example = quoted(next(iter(column.texts[stated(column.texts)]), ""))
        raise UserError(f"table.error.not_{kind}", column=quoted(column.name), value=example)
    if are_numbered_tags(column):
        return _read(column, {"kind": "list", "separator": ","})
    name = words(column.name)
    amount, dated = bool(AMOUNT_NAME.search(name)), bool(DATE_NAME.search(name))
    if amount or not ID_NAME.search(name):
        if (dated or not _are_versions(column)) and (date := _try(column, speller.date(column))):
            return date
        if number := _try(column, speller.number(column)):
            return _dates(column, speller, number, dated, amount) or _numbers(
                column, number, amount
            )
    mark = list_mark(column)
    return _read(column, {"kind": "list", "separator": mark}) if mark else categories(column)


def _as_kind(column: Cells, speller: Speller, kind: str) -> ColumnReading | None:
    if kind == "category":
        return categories(column)
    if kind == "list":
        held = [mark for mark in LIST_MARKS if column.texts.str.contains(mark, regex=False).any()]
        return _read(column, {"kind": kind, "separator": list_mark(column) or [*held, "|"][0]})
    spec = speller.date(column) if kind == "date" else speller.number(column)
    if not spec and kind == "date" and (number := speller.number(column)):
        decimal = number["decimal"]
        spec = speller.date_as_number(column, decimal, date_numbers(column, decimal))
    return _read(column, spec) if spec else None


def _read(column: Cells, spec: Spec) -> ColumnReading:
    return ColumnReading(spec, parse_cells(column.texts, spec))


def _try(column: Cells, spec: Spec | None) -> ColumnReading | None:
    reading = _read(column, spec) if spec else None
    return reading if reading and mostly_read(column, reading.parsed) else None


def categories(column: Cells) -> ColumnReading:
    texts = column.texts[column.texts != ""]
    spec = {"kind": "category", "whole": bool(texts.str.fullmatch(WHOLE).all())}
    flag = 0 < len(texts) <= FEW_TEXTS and texts.str.lower().isin(FLAGS).all()
    return _read(column, spec | {"flag": True} if flag else spec)


def are_numbered_tags(column: Cells) -> bool:
    """Unlike decimals, the tags in "12,35" occur on both sides, never twice and never as "05"."""
    texts = column.texts.head(3_000)
    texts = texts[stated(texts)]
    if not texts.str.fullmatch(r"(?:0|[1-9]\d*)(?:,(?:0|[1-9]\d*))*").all():
        return False
    cells = [text.split(",") for text in texts]
    lists = [tags for tags in cells if len(tags) > 1]
    if len(lists) < 20 or any(len(set(tags)) < len(tags) for tags in lists):
        return False
    firsts, lasts = {tags[0] for tags in cells}, {tags[-1] for tags in lists}
    shares = np.mean([(tags[-1] in firsts, tags[0] in lasts) for tags in lists], axis=0)
    return bool((shares >= (0.9, 0.5)).all()) and not AMOUNT_NAME.search(words(column.name))


def _are_versions(column: Cells) -> bool:
    """14.2.15 is a date only beside a time or a leading zero, or among many days of few years."""
    sample = sample_texts(column)
    if sample.empty or not sample.str.fullmatch(r"[1-9]\d?\.(?:0|[1-9]\d?)\.\d\d?").all():
        return False
    parts = sample.str.split(".", expand=True)
    return bool(parts[0].nunique() < max(7, 3 * parts[2].nunique()))


def _dates(
    column: Cells, speller: Speller, number: ColumnReading, dated: bool, amount: bool
) -> ColumnReading | None:
    """Under a name that suggests no date, only long numbers that are unlikely to fit by chance."""
    if not dated and np.nanmax(number.parsed) < 1e7:
        return None
    decimal = number.spec["decimal"]
    forms = date_numbers(column, decimal)
    if amount:  # as in time_spent
        forms = [form for form in forms if dated and form not in ("serial", "yymmdd")]
    elif not dated:
        many = len(column.texts) >= 5
        moments = len(column.texts) > len(column.codes) / 2 and not is_row_id(column, number)
        forms = [f for f in forms if (many and "yyyy" in f) or (moments and "unix" in f)]
    return _try(column, speller.date_as_number(column, decimal, forms))


def _numbers(column: Cells, number: ColumnReading, amount: bool) -> ColumnReading:
    read = ~np.isnan(number.parsed)
    found, texts = np.unique(number.parsed[read]), column.texts[read]
    if (found % 1).any():
        return number
    coded = texts.str.match(r"0[0-9eE]|[0-9]{2,}[eE][0-9]").any()  # no number is 007 or 12e1
    if texts.str.fullmatch(rf"{WHOLE}|[0-9]+[eE][0-9]+").all() and (coded or found[-1] > 1e15):
        return categories(column)
    spelling = {key: number.spec[key] for key in ("decimal", "unit")}
    ids = _read(column, {"kind": "category", "whole": True, **spelling})
    gapless = found[-1] - found[0] < 1.1 * len(found)
    common = (
        column.counts[read].sum() >= ROWS_PER_VALUE * len(found)
        and np.median(column.counts[read]) >= 5
    )
    long = found[0] >= 100_000 and len(str(int(found[0]))) == len(str(int(found[-1])))
    if len(found) <= 2 or (not amount and (gapless or common or long)):
        return ids._replace(rival=number)
    return number._replace(rival=ids)


def is_row_id(column: Cells, reading: ColumnReading) -> bool:
    """pandas' index, or a column that differs in every row and is no amount."""
    number = reading.of_kind("number")
    numbers = number.parsed[column.codes] if number else np.array([np.nan])
    whole = bool((numbers % 1 == 0).all())
    if (
        whole
        and INDEX_NAME.fullmatch(column.name)
        and len(column.texts) * ROWS_PER_VALUE > len(numbers)
    ):
        return True
    if len(column.texts) < len(column.codes):
        return False
    if not whole or reading.spec["kind"] == "category":
        return reading.spec["kind"] == "category"
    # Amounts that lie this close together would have met by chance about seven times.
    crowded = len(numbers) ** 2 > 14 * np.ptp(numbers)
    rising = (np.diff(numbers) > 0).all() and not AMOUNT_NAME.search(words(column.name))
    return bool(crowded or rising)
