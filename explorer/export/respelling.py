"""A model's fields, fitted to how a new file spells its cells, or the reason why they cannot be.

A spreadsheet saves 0.4 as 40% and 1 March as 3/1/2024, so the spelling in training settles little.
"""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.data.table.cells import (
    COUNT_FORMATS,
    DIGIT_FORMATS,
    FLAGS,
    clean_cells,
    has_percent,
    normal_form,
    parse_cells,
    parse_lists,
    parse_numbers,
)
from explorer.data.table.column import Cells
from explorer.data.table.spelling import (
    LIST_MARKS,
    MOSTLY,
    Ambiguous,
    Spec,
    Speller,
    date_habits,
    date_numbers,
    stated,
    unread,
)
from explorer.table_ranges import DECIMAL_MARKS

MANY_ROWS = 20
FEW_VALUES = 100


class UnreadableColumn(Exception):
    """The script cannot tell that it reads a column as the model learned it."""


def cells_of(name: str, cells: pd.Series) -> Cells:
    codes, texts = pd.factorize(clean_cells(cells))
    return Cells(name, pd.Series(texts), codes)


def respell(fields: list[Spec], speller: Speller, trusted: Collection[str]) -> list[Spec]:
    """`speller` holds the new file. A `trusted` column is read even if unlike training's."""
    columns, fitted = {column.name: column for column in speller.columns}, []
    for field in fields:
        column = columns[field["column"]]
        try:
            fitted.append(field | _spelling(column, field, fields, speller))
        except Ambiguous as doubt:
            option, answers = (
                doubt.choice.replace("_", "-"),
                " or ".join(map(repr, doubt.candidates)),
            )
            raise UnreadableColumn(
                f"In the column {column.name!r}, {doubt.value!r} can be read in more than one way. "
                f"Give --{option} {answers}."
            ) from None
        if column.name not in trusted and (reason := _unlike(column, field, fitted[-1])):
            raise UnreadableColumn(
                f"The column {column.name!r} {reason}. Write it as it was in training, "
                f"or give --trust {column.name!r} to score it as it stands."
            )
    return fitted


def _spelling(column: Cells, field: Spec, fields: list[Spec], speller: Speller) -> Spec:
    """Training settles a doubt only for a file that has the habits of training's."""
    habits = set(field.get("habits", ()))
    if field["kind"] == "list":
        tags = [other.get("tag") for other in fields if other["column"] == column.name]
        marks = dict.fromkeys([field["separator"], *LIST_MARKS])
        return {
            "separator": max(marks, key=lambda m: parse_lists(column.texts, m).isin(tags).sum())
        }
    if field["kind"] == "date":
        if not speller.date_order and habits >= set(date_habits(column)):
            speller = replace(speller, date_order=field["format"])
        if date := speller.date(column):
            return date
        decimal = speller.decimal_mark(column, "")
        speller = replace(speller, date_number=speller.date_number or field["format"])
        return speller.date_as_number(column, decimal, date_numbers(column, decimal)) or {}
    if "decimal" not in field:
        return {}
    try:
        return {"decimal": speller.decimal_mark(column, field["unit"])}
    except Ambiguous:
        if habits and habits >= set(speller.number_habits(column)):
            return {}
        raise


def _unlike(column: Cells, trained: Spec, fitted: Spec) -> str | None:
    if fitted["kind"] == "list" or not stated(column.texts).any():
        return None
    parsed = parse_cells(column.texts, fitted)
    if fitted["kind"] == "category":
        return _unlike_categories(column, parsed, trained["values"])
    lost = unread(column, parsed)
    if column.counts[lost].sum() > (1 - MOSTLY + 2 * trained.get("unread", 0)) * len(column.codes):
        return f"holds {column.texts[lost].iloc[0]!r}, which cannot be read as a {fitted['kind']}"
    if fitted["kind"] == "date":
        return _unlike_dates(column, parsed, trained, fitted)
    size, percent = np.nanmax(np.abs(parsed), initial=0), has_percent(column.texts).any()
    if "percent" not in trained:  # an older model: nothing says whether it learned 40 or 0.4
        top = max(trained["edges"], default=0)
        sure = top > 1 if percent else not (0 < size <= 1 < top <= 100 and (parsed % 1 > 0).any())
    elif percent == trained["percent"] or size == 0:
        sure = True
    else:  # as fractions the numbers must fit training's, and as per cent they must not
        room = 2 * trained["largest"]
        sure = size <= room and (100 * size > room or not percent)
    return None if sure else "may hold percentages on another scale than in training (40 or 0.4)"


def _unlike_dates(column: Cells, parsed: pd.Series, trained: Spec, fitted: Spec) -> str | None:
    form, part = fitted["format"], trained["part"]
    if form in COUNT_FORMATS and DIGIT_FORMATS.keys() & set(date_numbers(column, ".")):
        return "was learned as a count of time, but looks like the digits of a date"
    if form == "clock" and part != "hour":
        return "holds times without their dates"
    timed = "hh" in form or "unix" in form or column.texts.str.contains(":").any()
    if part == "hour" and not timed and not parsed.dt.hour.max() > 0:
        return "holds dates without their times, and the model uses the hour"
    return None


def _unlike_categories(column: Cells, parsed: pd.Series, values: list[str]) -> str | None:
    new = parsed[~parsed.isin(values) & (parsed != "")]
    if new.empty:
        return None
    absent = pd.Series(values, dtype=str)
    absent = absent[~absent.isin(parsed)]
    twins = dict(zip(_loose_keys(absent), absent, strict=True))
    for text, key in zip(new, _loose_keys(new), strict=True):
        if key and key in twins:
            return f"holds {text!r} where training had {twins[key]!r}"
    if (rounded := new[new.str.fullmatch(r"\d(?:[.,]\d+)?E\+\d\d")]).size:
        return f"holds {rounded.iloc[0]!r}, an id that a spreadsheet has rounded"
    known = parsed[parsed != ""].isin(values).any()
    if not known and len(column.codes) >= MANY_ROWS and len(values) <= FEW_VALUES:
        return f"holds {new.iloc[0]!r}, and none of the values that the model knows"
    return None


def _loose_keys(texts: pd.Series) -> list[str]:
    """What is left of a value after a spreadsheet or a wrong encoding has changed it."""
    lower = normal_form(texts, "NFKC").str.lower()
    lower = lower.map(FLAGS).map({"TRUE": "1", "FALSE": "0"}).fillna(lower).astype(str)
    point, comma = (parse_numbers(lower, mark) for mark in DECIMAL_MARKS)
    keys = []
    for text, number in zip(lower, np.where(np.isnan(point), comma, point), strict=True):
        letters = re.sub("[^a-z0-9]", "", text)
        keys.append(str(number) if abs(number) < 1e15 else letters if len(letters) > 2 else text)
    return keys
