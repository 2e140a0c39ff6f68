"""How a column spells its numbers, dates or lists. Needs only numpy and pandas."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer.data.table.cells import (
    CLOCK,
    DIGIT_FORMATS,
    MONTH_NAMES,
    bare_numbers,
    has_percent,
    parse_cells,
    parse_dates,
    parse_lists,
    parse_numbers,
)
from explorer.data.table.column import Cells
from explorer.settings.table_ranges import DATE_ORDERS, DECIMAL_MARKS

Spec = dict[str, Any]  # a field, as cells.py describes it
# What stands for a missing number, date or label, in lower case
PLACEHOLDER = (
    r"(?:|-+|[—–?./]|na|n/a|n\.a\.|nan|nat|null|none|\\n|[+-]?inf(?:inity)?|#[a-z/0]+[!?]?)"
)
UNIT = re.compile(r"[+-]?[0-9][0-9.,\s]*((?:°|[^\W\d_])[^\s\d]{0,7})")
DIGIT = re.compile(r"\d")
# Three numbers, a time, a month's name, or a year and more
DATE_SHAPE = r"\d\D+\d+\D+\d|\d:\d|[a-zA-Z]{3}[^a-zA-Z\d]*\d|^\d{4}(?:[-/年]|\d{4}[ T])\d"
DATE_WORDS = (
    *" ".join(MONTH_NAMES).split(),
    *("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"),
)
# Dates written as one number: format -> (above, below)
DATE_NUMBERS = {
    "yymmdd": (100_000, 400_000),
    "yymmddhh": (10_000_000, 40_000_000),
    "yyyymmdd": (19_000_000, 21_000_000),
    "yyyymmddhh": (1.9e9, 2.1e9),
    "yyyymmddhhmm": (1.9e11, 2.1e11),
    "yyyymmddhhmmss": (1.9e13, 2.1e13),
    "yyyymmddhhmmssfff": (1.9e16, 2.1e16),
    "unix": (3e8, 4e9),
    "unix_ms": (3e11, 4e12),
    "unix_us": (3e14, 4e15),
    "unix_ns": (3e17, 4e18),
    "serial": (20_000, 60_000),
}
LIST_MARKS = ("|", ";", ",", "，", "、", "^", " ")
MOSTLY = 0.95
FEW_TEXTS = 12  # distinct texts
SAMPLE_TEXTS = 300  # distinct texts that show a column not to hold numbers or dates


class Ambiguous(Exception):
    """The file does not settle `choice`: `value`, in `column`, fits each of `candidates`."""

    def __init__(self, choice: str, candidates: Sequence[str], column: str, value: str) -> None:
        self.choice, self.candidates, self.column, self.value = choice, candidates, column, value


def stated(texts: pd.Series) -> np.ndarray:
    """Which texts are more than a placeholder."""
    return ~texts.str.lower().str.fullmatch(PLACEHOLDER).to_numpy(dtype=bool)


def unread(column: Cells, parsed: Any) -> np.ndarray:
    """Which texts state something that was not understood."""
    return np.asarray(pd.isna(parsed)) & stated(column.texts)


def mostly_read(column: Cells, parsed: Any) -> bool:
    """Among a few texts, one such as "50plus" is a value like the others and no slip."""
    counts, share = column.counts, MOSTLY if len(column.texts) > FEW_TEXTS else 1
    read = counts[~np.asarray(pd.isna(parsed))].sum()
    return bool(read and read >= share * (read + counts[unread(column, parsed)].sum()))


def sample_texts(column: Cells) -> pd.Series:
    texts = column.texts[:: len(column.texts) // SAMPLE_TEXTS + 1]
    return texts[stated(texts)]


def _decimal_marks(texts: pd.Series) -> dict[str, int]:
    """For each mark, how many texts are numbers with it and with the other are not."""
    point, comma = (~np.isnan(parse_numbers(texts, mark)) for mark in DECIMAL_MARKS)
    return {".": int((point & ~comma).sum()), ",": int((comma & ~point).sum())}


@dataclass(frozen=True, eq=False)
class Speller:
    """A file's columns, its separator if it is text, and the user's answers."""

    columns: Sequence[Cells]
    separator: str | None
    decimal: str | None = None
    date_order: str | None = None
    date_number: str | None = None

    def number(self, column: Cells) -> Spec | None:
        """None where the column plainly holds no numbers."""
        sample = sample_texts(column)
        if sum(DIGIT.search(text) is not None for text in sample) <= len(sample) / 3:
            return None
        measured = sample if len(sample) > FEW_TEXTS else []  # 3G, 4G and 5G are names
        units = [match[1] for text in measured if (match := UNIT.fullmatch(text))]
        common = max(set(units), key=units.count, default="")
        unit = common if units.count(common) > max(MOSTLY * len(units), len(sample) / 2) else ""
        read = (np.isfinite(parse_numbers(sample, mark, unit)).mean() for mark in DECIMAL_MARKS)
        if not any(share > 1 / 3 for share in read):
            return None
        return {
            "kind": "number",
            "decimal": self.decimal_mark(column, unit),
            "unit": unit,
            "percent": bool(has_percent(column.texts).any()),
        }

    def decimal_mark(self, column: Cells, unit: str) -> str:
        texts = bare_numbers(column.texts[column.texts.str.contains("[.,]")], unit)
        if texts.empty:
            return "."
        votes = _decimal_marks(texts[:: len(texts) // (100 * SAMPLE_TEXTS) + 1])
        if any(votes.values()):
            return max(votes, key=votes.__getitem__)
        unclear = texts[~np.isnan(parse_numbers(texts))]  # such as 1.234 or 1,234
        if unclear.empty:
            return "."
        if self.decimal:
            return self.decimal
        if len(self._marks) == 1:
            return self._marks[0]
        if self.separator in (None, ",") and "." in unclear.iloc[0]:
            return "."
        raise Ambiguous("decimal", DECIMAL_MARKS, column.name, unclear.iloc[0])

    @cached_property
    def _marks(self) -> list[str]:
        """The decimal marks of the columns that leave no doubt."""
        votes = [
            (_decimal_marks(sample), len(sample)) for sample in map(sample_texts, self.columns)
        ]
        return [
            mark for mark in DECIMAL_MARKS if any(vote[mark] > size / 2 for vote, size in votes)
        ]

    def date(self, column: Cells) -> Spec | None:
        """None where the column plainly holds no written dates or times of day."""
        sample = sample_texts(column)
        shaped = sample[sample.str.contains(DATE_SHAPE)]
        if sum(map(_has_only_date_words, shaped)) <= len(sample) / 3:
            return None
        for form in (*DATE_ORDERS, "clock", "month"):
            if parse_dates(sample, form).count() > len(sample) / 3:
                form = self._order(column) if form in DATE_ORDERS else form
                return {"kind": "date", "format": form, "decimal": "."}
        return None

    def _order(self, column: Cells) -> str:
        days = _unclear_days(column)
        if days.str.contains("年").any():
            return "ymd"
        dates = {order: parse_dates(days, order) for order in DATE_ORDERS}
        read = {order: set(found.dropna().index) for order, found in dates.items()}
        fitting = [one for one in DATE_ORDERS if not any(read[one] < read[o] for o in DATE_ORDERS)]
        if self.date_order in fitting:
            return self.date_order
        # Nearly any 15/03/24 is also a day in 2015, but then a month's log would span decades.
        span = {order: dates[order].max() - dates[order].min() for order in fitting}
        if "ymd" in span and any(span[order] < span["ymd"] for order in fitting):
            fitting.remove("ymd")
        if differing := [one for one in fitting if not dates[one].equals(dates[fitting[0]])]:
            value = days[dates[differing[0]] != dates[fitting[0]]].iloc[0]
            raise Ambiguous("date_order", [fitting[0], *differing], column.name, value)
        return fitting[0]

    def date_as_number(self, column: Cells, decimal: str, forms: Sequence[str]) -> Spec | None:
        """Any ten digits are a Unix time, but few are a date and an hour: those come first."""
        if self.date_number and self.date_number in forms:
            forms = [self.date_number]
        if not forms:
            return None
        if len(digits := [form for form in forms if form in DIGIT_FORMATS]) > 1:
            raise Ambiguous("date_number", digits, column.name, sample_texts(column).iloc[0])
        return {"kind": "date", "format": forms[0], "decimal": decimal}


def date_numbers(column: Cells, decimal: str) -> list[str]:
    """The formats in which a column of numbers could hold dates."""
    numbers = parse_numbers(column.texts, decimal)
    numbers = numbers[numbers > 0]  # 0 and −1 stand for no time
    return [
        form
        for form, (above, below) in DATE_NUMBERS.items()
        if len(numbers) and above < numbers.min() <= numbers.max() < below
        if mostly_read(
            column, parse_cells(column.texts, {"kind": "date", "format": form, "decimal": decimal})
        )
    ]


def _unclear_days(column: Cells) -> pd.Series:
    """The distinct dates that begin with a short number, without their times."""
    short = column.texts.str.contains(r"^\D*\d\d?[ ./年-]+(?:\d\d?[ ./月-]|[a-zA-Z]{3}[/-])\s*\d")
    return column.texts[short].str.replace(r"[ T]\d+:.*", "", regex=True).drop_duplicates()


def _has_only_date_words(text: str) -> bool:
    """Nov and November are a month, and Novelty is none."""
    words = re.findall("[a-zä]{3,}", CLOCK.sub("", " ".join(text.lower().split())))
    return all(any(name.startswith(word) for name in DATE_WORDS) for word in words)


def list_mark(column: Cells) -> str | None:
    """The mark between tags. A tag is in many lists, and unlike a name's parts has no set place."""
    texts = column.texts[:: len(column.texts) // (10 * SAMPLE_TEXTS) + 1]
    for mark in LIST_MARKS:
        if texts.str.contains(mark, regex=False).mean() >= 0.2:
            tags = parse_lists(texts, mark)
            tags = tags[tags != ""]
            later = tags.index.duplicated()
            recur = tags.map(tags.value_counts()).median() >= 3
            if recur and tags[~later].isin(tags[later]).mean() >= 0.25:
                return mark
    return None
