"""Whether a column holds categories, numbers or dates. The label plays no part in this."""

import re
from typing import Any, NamedTuple

import numpy as np

from explorer.data.table.cells import parse_cells
from explorer.data.table.choices import quoted
from explorer.data.table.spelling import Spec, Speller, mostly_read, numeric_date, stated
from explorer.data.table.store import Cells
from explorer.text import UserError

# Searched for in a column's name, written as lower-case words
ID_NAME = re.compile(
    r"\b(?:id|[uptsc]id|(?:user|item|movie|ad|seg)id|code|zip|zipcode|postcode|sku|key|hash)\b"
    r"|\b(?:user|item|customer|brand|category|type|group|phone|version)$"
    r"|^c \d+$|编号|代码|编码|邮编"
)
AMOUNT_NAME = re.compile(
    r"\b(?:count|cnt|num|total|price|cost|amount|age|income|salary|score|views|visits|duration"
    r"|balance|revenue|spent|days|seconds|ms)\b(?!.*\b(?:id|code|level|group|type)$)"
    r"|^i \d+$|价|额|数|年龄"
)
DATE_NAME = re.compile(r"date|time|\b(?:day|hour|when|ts|dt|ds|created|updated|at)\b|日期|时间")
WHOLE = r"-?[0-9]+(?:[.,]00?)?"


class Reading(NamedTuple):
    spec: Spec
    parsed: Any  # one for each of the column's texts


def words(name: str) -> str:
    """The names userID, User_id and "user id" all give the same."""
    return " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\x00-\x7f]+", name)).lower()


def read_column(column: Cells, speller: Speller, kind: str | None = None) -> Reading:
    """Read the column as the given kind, or as the kind that its name and cells suggest."""
    name = words(column.name)
    amount, dated = bool(AMOUNT_NAME.search(name)), bool(DATE_NAME.search(name))
    if kind == "category" or (not kind and ID_NAME.search(name) and not amount):
        return _categories(column)
    if kind != "number" and (date := _try(column, speller.date(column), kind == "date")):
        return date
    if number := _try(column, speller.number(column), kind == "number"):
        if kind == "date" or (not kind and dated and not amount):
            date = _try(column, numeric_date(column, *number))
            if date:
                return date
        if kind == "number" or (not kind and (amount or not _are_codes(column, number.parsed))):
            return number
    if kind:
        example = quoted(next(iter(column.texts[stated(column.texts)]), ""))
        raise UserError(f"table.error.not_{kind}", column=quoted(column.name), value=example)
    return _categories(column)


def _try(column: Cells, spec: Spec | None, insist: bool = False) -> Reading | None:
    if spec is None:
        return None
    parsed = parse_cells(column.texts, spec)
    return Reading(spec, parsed) if insist or mostly_read(column, parsed) else None


def _categories(column: Cells) -> Reading:
    whole = column.texts[column.texts != ""].str.fullmatch(WHOLE).all()
    spec = {"kind": "category", "whole": bool(whole)}
    return Reading(spec, parse_cells(column.texts, spec))


def _are_codes(column: Cells, numbers: np.ndarray) -> bool:
    """Flags, the codes 1 to n, and ids: with leading zeros, or long and all of one length."""
    texts = column.texts[~np.isnan(numbers)]
    found = np.unique(numbers[~np.isnan(numbers)])
    if len(found) <= 2:
        return True
    if not texts.str.fullmatch(WHOLE).all():
        return False
    lowest, highest = found[0], found[-1]
    return bool(
        (lowest == 1 and highest == len(found))
        or texts.str.match("0[0-9]").any()
        or highest > 1e15
        or (lowest >= 100_000 and len(str(int(lowest))) == len(str(int(highest))))
    )


def is_row_id(column: Cells, reading: Reading) -> bool:
    """Different in every row, and either no amount or one that only counts the rows."""
    if len(column.texts) < len(column.codes) or reading.spec["kind"] == "date":
        return False
    if reading.spec["kind"] == "category":
        return True
    numbers = reading.parsed[column.codes]
    rising = (np.diff(numbers) > 0).all() and (numbers % 1 == 0).all()
    counted = (np.diff(np.sort(numbers)) == 1).all()
    return bool(counted or (rising and not AMOUNT_NAME.search(words(column.name))))
