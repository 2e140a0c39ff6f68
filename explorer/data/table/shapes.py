"""How a cell is spelled, apart from what it says. Training records this, and the script checks it.

A field's `spelling` holds, for its column in the whole training file:

    shapes   those of the cells that were read, as the functions here give them
    odd      the `digests` of the cells that the script would stop at in any other file
    rare     how many rows hold a category that the model does not know
    blank    whether a cell was empty
    and the file's `separator`, its `charset`, and its column `names` if it had no header
"""

import zlib
from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.data.table.cells import (
    FLAGS,
    MONTHS,
    bare_numbers,
    has_percent,
    normal_form,
    parse_lists,
    parse_numbers,
)
from explorer.data.table.spelling import DATE_NUMBERS, LIST_MARKS, Spec

TAG_MARKS = (*LIST_MARKS, ".")  # a spreadsheet may take 12,35 for a number
MONTH = f"(?i:{'|'.join(MONTHS)})"
# What a spreadsheet makes of text that it takes for a number or a date
CONVERTED = (
    r"-?\d+(?:[.,]\d+)?E[+-]\d+|-?\d+(?:[.,]\d{3})*[.,]\d+%?"
    r"|(?:\d\d?/\d\d?/\d\d|\d\d?\.\d\d?\.\d{4}|\d{4}-\d\d-\d\d).*"
    rf"|\d\d?[-. ]+{MONTH}|{MONTH}[- ]\d\d"
)


def by_column(fields: list[Spec]) -> list[list[Spec]]:
    """The fields that read the same column in the same way, such as a date's parts."""
    groups: dict[tuple[str, str], list[Spec]] = {}
    for field in fields:
        groups.setdefault((field["column"], field["kind"]), []).append(field)
    return list(groups.values())


def digests(texts: pd.Series) -> np.ndarray:
    """They tell a cell again, and keep the table's rare words out of an export."""
    return np.array([zlib.crc32(text.encode()) for text in texts.tolist()], np.int64)


def number_shapes(texts: pd.Series, unit: str) -> pd.DataFrame:
    """[text, shape] Whether it has a per cent sign, and which mark stands before three digits."""
    bare, percent = bare_numbers(texts, unit), has_percent(texts)
    marks = {f"9{mark}999": bare.str.contains(rf"[{mark}]\d{{3}}") for mark in ".,"}
    return pd.DataFrame(marks | {"9%": percent, "9": ~percent})


def date_shapes(texts: pd.Series, form: str) -> pd.Series:
    """01/3/2024 10:05 is 09/9/9999 99:mm. One long number keeps two digits, which tell its era."""
    if form in DATE_NUMBERS:
        rest = texts.str[2:].str.replace(r"([.,])\d+", r"\1", regex=True)
        return texts.str[:2] + rest.str.replace(r"\d", "9", regex=True)
    for pattern, shape in [
        ("[A-Za-zä]{2,}", "a"),
        (r":\d\d(?:[.,]\d+)?", ":mm"),
        (r"(^|\D)0(\d)", r"\1_\2"),
        (r"\d", "9"),
        ("_9", "09"),
    ]:
        texts = texts.str.replace(pattern, shape, regex=True)
    return texts


def converted_shapes(values: pd.Series) -> pd.Series:
    """Of the categories that look like a spreadsheet's work, such as 1.2E+17 and 2-Jan."""
    found = values[values.str.fullmatch(CONVERTED)]
    return found.str.replace("[A-Za-zä]+", "a", regex=True).str.replace(r"\d+", "9", regex=True)


def twins(values: pd.Series, known: Sequence[str]) -> pd.Series:
    """For each unknown value that is a known one respelled, such as 7 for 007, the known one."""
    new = values[~values.isin(known) & (values != "")].drop_duplicates()
    if new.empty:
        return pd.Series([], pd.Index([], dtype=str), dtype=str)
    originals = dict(zip(loose_keys(pd.Series(known, dtype=str)), known, strict=True))
    return pd.Series(loose_keys(new).map(originals).array, new.array).dropna()


def loose_keys(texts: pd.Series) -> pd.Series:
    """What is left of a value after a spreadsheet or a wrong encoding has changed it."""
    lower = normal_form(texts, "NFKC").str.lower()
    lower = lower.replace({word: "1" if flag == "TRUE" else "0" for word, flag in FLAGS.items()})
    letters = lower.str.replace("[^a-z0-9]", "", regex=True)
    keys = letters.where(letters.str.len() > 2, lower).astype(object)
    plain = lower[~lower.str.contains("[a-z]")]  # 0e77 and 0e41 are no twins
    point, comma = (parse_numbers(plain, mark) for mark in ".,")
    numbers = pd.Series(np.where(np.isnan(point), comma, point), plain.index)
    keys.update(numbers[numbers.abs() < 1e15])
    return keys


def other_tag_marks(texts: pd.Series, separator: str, tags: Sequence[str]) -> pd.Series:
    """For each cell that shows one of the tags only if it is cut at another mark, that mark."""
    whole = texts[~texts.str.contains(separator, regex=False)]
    found: dict[str, str] = {}
    for mark in reversed(TAG_MARKS):
        cells = whole[whole.str.contains(mark, regex=False)]
        if len(cells):
            pieces = parse_lists(cells, mark)
            found |= dict.fromkeys(cells.iloc[pieces.index[pieces.isin(tags)]], mark)
    return pd.Series(found, dtype=str)
