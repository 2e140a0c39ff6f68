"""How a column spells its numbers or dates. Where the file does not settle it, the user does."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from explorer.data.table.cells import bare_numbers, parse_cells, parse_dates, parse_numbers
from explorer.data.table.choices import Choices, Question, quoted
from explorer.data.table.store import Cells, Table

Spec = dict[str, Any]  # a field, as cells.py describes it
# What stands for a missing number, date or label, in lower case
PLACEHOLDER = (
    r"(?:|-+|[—–?./]|na|n/a|n\.a\.|nan|nat|null|none|\\n|[+-]?inf(?:inity)?|#[a-z/0]+[!?]?)"
)
UNIT = re.compile(r"[+-]?[0-9][0-9., ]*?\s*((?:°|[^\W\d_])[^\s\d]{0,7})")
DIGIT = re.compile(r"\d")
DATE_SHAPE = r"\d\D+\d+\D+\d|\d:\d|[a-zA-Z]{3}.*\d"  # three numbers, a time, or a month's name
MOSTLY = 0.95
FEW = 12  # distinct texts
GLANCE = 300  # distinct texts that show a column not to hold numbers or dates
# Dates written as one number: (format, above, below)
DATE_RANGES = [
    ("yyyymmdd", 19_000_000, 21_000_000),
    ("yymmddhh", 10_000_000, 40_000_000),
    ("yyyymmddhhmmss", 1.9e13, 2.1e13),
    ("unix", 3e8, 4e9),
    ("unix_ms", 3e11, 4e12),
    ("serial", 20_000, 60_000),
]


def stated(texts: pd.Series) -> np.ndarray:
    """Which texts are more than a placeholder."""
    return ~texts.str.lower().str.fullmatch(PLACEHOLDER).to_numpy(dtype=bool)


def unread(column: Cells, parsed: Any) -> np.ndarray:
    """Which texts state something that was not understood."""
    return np.asarray(pd.isna(parsed)) & stated(column.texts)


def mostly_read(column: Cells, parsed: Any) -> bool:
    """Among a few texts, one such as "50plus" is a value like the others and no slip."""
    counts, share = column.counts, MOSTLY if len(column.texts) > FEW else 1
    read = counts[~np.asarray(pd.isna(parsed))].sum()
    return bool(read and read >= share * (read + counts[unread(column, parsed)].sum()))


def _glance(column: Cells) -> pd.Series:
    texts = column.texts[:: len(column.texts) // GLANCE + 1]
    return texts[stated(texts)]


def _decimal_marks(texts: pd.Series) -> dict[str, int]:
    """For each mark, how many texts are numbers with it and with the other are not."""
    point, comma = (~np.isnan(parse_numbers(texts, mark)) for mark in ".,")
    return {".": int((point & ~comma).sum()), ",": int((comma & ~point).sum())}


class Speller:
    def __init__(self, table: Table, choices: Choices) -> None:
        self.table, self.choices = table, choices

    def number(self, column: Cells) -> Spec | None:
        """None where the column plainly holds no numbers."""
        glance = _glance(column)
        if sum(DIGIT.search(text) is not None for text in glance) <= len(glance) / 3:
            return None
        measured = glance if len(glance) > FEW else []  # 3G, 4G and 5G are names
        units = [match[1] for text in measured if (match := UNIT.fullmatch(text))]
        common = max(set(units), key=units.count, default="")
        unit = common if units.count(common) > max(MOSTLY * len(units), len(glance) / 2) else ""
        read = (np.isfinite(parse_numbers(glance, mark, unit)).mean() for mark in ".,")
        if not any(share > 1 / 3 for share in read):
            return None
        return {"kind": "number", "decimal": self._decimal(column, unit), "unit": unit}

    def _decimal(self, column: Cells, unit: str) -> str:
        texts = bare_numbers(column.texts[column.texts.str.contains("[.,]")], unit)
        if texts.empty:
            return "."
        votes = _decimal_marks(texts[:: len(texts) // (100 * GLANCE) + 1])
        if any(votes.values()):
            return max(votes, key=votes.__getitem__)
        unclear = texts[~np.isnan(parse_numbers(texts))]  # such as 1.234 or 1,234
        if unclear.empty:
            return "."
        if self.choices.decimal:
            return self.choices.decimal
        if len(self._marks) == 1:
            return self._marks[0]
        if self.table.separator in (None, ",") and "." in unclear.iloc[0]:
            return "."
        names = {"column": quoted(column.name), "value": quoted(unclear.iloc[0])}
        raise Question("table.ask.decimal", "decimal", ".,", **names)

    @cached_property
    def _marks(self) -> list[str]:
        """The decimal marks of the columns that leave no doubt."""
        glances = [_glance(column) for column in self.table.columns]
        votes = [(_decimal_marks(glance), len(glance)) for glance in glances]
        return [mark for mark in ".," if any(vote[mark] > size / 2 for vote, size in votes)]

    def date(self, column: Cells) -> Spec | None:
        """None where the column plainly holds no written dates or times of day."""
        glance = _glance(column)
        if glance.str.contains(DATE_SHAPE).sum() <= len(glance) / 3:
            return None
        for form in ("dmy", "mdy", "clock"):
            if parse_dates(glance, form).count() > len(glance) / 3:
                form = form if form == "clock" else self._date_order(column)
                return {"kind": "date", "format": form, "decimal": "."}
        return None

    def _date_order(self, column: Cells) -> str:
        unclear = column.texts[column.texts.str.contains(r"^\D*\d\d?[ ./-]+\d\d?[ ./-]+\d\d")]
        days = unclear.str.replace(r"[ T]+\d+:.*", "", regex=True).drop_duplicates()
        if days.empty:
            return "dmy"
        day_first, month_first = parse_dates(days, "dmy"), parse_dates(days, "mdy")
        differ = days[day_first.notna() & month_first.notna() & (day_first != month_first)]
        proven = [
            order
            for order, one, other in [
                ("dmy", day_first, month_first),
                ("mdy", month_first, day_first),
            ]
            if (one.notna() & other.isna()).any()
        ]
        if len(proven) == 1:
            return proven[0]
        if self.choices.date_order or not (proven or len(differ)):
            return self.choices.date_order or "dmy"
        value = quoted((differ if len(differ) else days).iloc[0])
        orders = ("dmy", "mdy")
        raise Question(
            "table.ask.date_order", "date_order", orders, column=quoted(column.name), value=value
        )


def numeric_date(column: Cells, number: Spec, numbers: np.ndarray) -> Spec | None:
    """Numbers that could be dates, such as 20240131, Unix times and a spreadsheet's serials."""
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    for form, above, below in DATE_RANGES:
        spec = {"kind": "date", "format": form, "decimal": number["decimal"]}
        if above < low <= high < below and mostly_read(column, parse_cells(column.texts, spec)):
            return spec
    return None
