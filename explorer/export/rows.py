"""The exported script's reading of a CSV, TSV or JSON Lines file. A failure is a ValueError."""

import csv
import gzip
import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import islice
from typing import Any

import pandas as pd

from explorer.data.table.cells import clean_cells
from explorer.data.table.charsets import detect_encoding
from explorer.data.table.formats import format_of
from explorer.data.table.json_lines import json_rows
from explorer.data.table.separators import cut_lines, sniff_separator
from explorer.data.table.spelling import Spec
from explorer.data.table.totals import TOTAL
from explorer.settings.table_ranges import SEPARATORS

TITLE_ROWS = 60  # the header is among so many
TOTAL_ROWS = 10  # at the end
HEAD_LETTERS = 1_000_000
ADVICE = {
    "zip": "Unpack it first.",
    "Excel": "Fill in any merged cells, and save the sheet as CSV.",
}


def read_rows(
    content: bytes, encoding: str | None, names: list[str] | None, fields: list[Spec]
) -> tuple[pd.DataFrame, str]:
    """Every cell as text, and the separator."""
    needed = {field["column"] for field in fields}
    if format_of(content) == "gzip":
        content = gzip.decompress(content)
    if (form := format_of(content)).startswith("JSON"):
        return _json_table(content, fields), ","
    if form != "text":
        raise ValueError(f"it is in the {form} format. {ADVICE.get(form, 'Save it as CSV.')}")
    if not (text := _decode(content, encoding, fields)).strip():
        raise ValueError("it is empty.")

    start, separator, named = _find_header(text, names, needed)
    # A row of data may seem to name a column, as any empty cell is called #1, #2 and so on.
    headed = named == len(needed) and any(name in text[:HEAD_LETTERS] for name in needed)
    if not names and not headed and (names := fields[0]["spelling"]["names"] or None):
        start, separator, _ = _find_header(text, names, needed)
        _require_trainings_layout(next(_rows(text, separator, strict=False), (1, []))[1], fields)
    try:
        rows = list(_rows(text, separator, strict=True))[start:]
    except ValueError:
        if separator != "\t":
            raise
        # Many programs write TSV without quoting, and then a quotation mark is only text.
        rows = list(_rows(text, separator, strict=True, quotechar=None))[start:]
    header = _header(rows[0][1], names, needed) if rows else []
    if lacking := [name for name in sorted(needed) if header.count(name) != 1]:
        raise ValueError(f"it needs exactly one column named each of {lacking}.")
    width = len(rows[0][1])
    filled = max((k for k, cell in enumerate(rows[0][1], 1) if cell), default=width)
    for line, row in rows:
        if len(row) < filled or any(row[width:]):
            raise ValueError(f"line {line} has {len(row)} cells, and the table {width} columns.")
    cells = [(row + [""] * width)[: len(header)] for _, row in rows[names is None :]]
    return pd.DataFrame(cells, columns=header, dtype=str), separator


def data_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Without what training skips, and so never learned the spelling of: headers and totals."""
    rows = rows[~rows.eq(rows.columns.tolist()).all(axis=1)]
    for _ in range(min(len(rows) - 1, TOTAL_ROWS)):
        k, first = next(((k, c) for k, c in enumerate(rows.iloc[-1]) if c.strip()), (0, ""))
        if not re.fullmatch(TOTAL, first.strip()) or (rows.iloc[:, k] == first).sum() > 1:
            break
        rows = rows[:-1]
    return rows


def _json_table(content: bytes, fields: list[Spec]) -> pd.DataFrame:
    """Every row may lack a key only if some rows did in training."""
    needed = {field["column"] for field in fields}
    try:
        rows = pd.DataFrame(list(json_rows(content)), dtype=str)
    except ValueError as error:
        raise ValueError(f"line {error} is no JSON object. Write one row on each line.") from error
    rows.columns = pd.Index(_header(list(rows), None, needed))
    if lacking := {f["column"] for f in fields if not f["spelling"]["blank"]} - set(rows):
        raise ValueError(f"it needs the keys {sorted(lacking)}.")
    return rows.reindex(columns=sorted(needed)).fillna("").astype(str)


def _decode(content: bytes, encoding: str | None, fields: list[Spec]) -> str:
    """A few rows may not show their encoding. Then training's, and its letters, tell it."""
    charsets = [encoding or detect_encoding(content)]
    trained = fields[0]["spelling"]["charset"]
    if trained and not trained.startswith("utf") and not encoding:
        charsets.insert(1 if charsets[0].startswith("utf") else 0, trained)
    known = set("".join(text for f in fields for text in [f["name"], *f["values"]]))
    texts = {}  # text -> the share of its foreign letters that the model knows
    for charset in charsets:
        with suppress(UnicodeError):
            text = content.decode(charset).removeprefix("\ufeff")
            foreign = {letter for letter in set(text) if not letter.isascii()}
            texts[text] = len(foreign & known) / len(foreign) if foreign else 1
    if not texts:
        raise ValueError("its encoding is not clear. Give it with --encoding.")
    return max(texts, key=texts.__getitem__)


def _require_trainings_layout(first: list[str], fields: list[Spec]) -> None:
    """Training's file had no header. This one must have its columns, and data in its first row."""
    names = fields[0]["spelling"]["names"]
    cells = dict(zip(names, clean_cells(pd.Series(first)), strict=False))
    if len(cells) < len(names) or any(first[len(names) :]):
        raise ValueError(f"it has no header, nor training's {len(names)} columns. Give --names.")
    known = any(cells[field["column"]] in field["values"] for field in fields)
    if not known and not any(cell[:1].isdigit() for cell in first):
        raise ValueError("training had no header. Remove this one, or give --names if it is data.")


def _find_header(text: str, names: list[str] | None, needed: set[str]) -> tuple[int, str, int]:
    """Which row first names most of the needed columns, under which separator, and how many."""
    fits = {}  # (row, separator) -> (columns named, how early, whether each name has a cell)
    for mark in SEPARATORS:
        top = islice(_rows(text, mark, strict=False), 1 if names else TITLE_ROWS)
        for k, (_, row) in enumerate(top):
            if len(row) >= len(needed) or not k:
                named = needed & set(_header(row, names, needed))
                fits[k, mark] = len(named), -k, 1 < len(row) == len(names or row)
                if named == needed:
                    break
    if not fits:
        return 0, ",", 0
    best = max(fits, key=fits.__getitem__)
    tied = [mark for (_, mark), fit in fits.items() if fit == fits[best]]
    sample = text[: csv.field_size_limit()].splitlines() if fits[best][2] else []
    return best[0], "," if "," in tied else sniff_separator(sample, tied), fits[best][0]


def _rows(
    text: str, separator: str, strict: bool, **dialect: Any
) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of its line. Only a strict reading complains."""
    lines = StringIO(text if strict else text[:HEAD_LETTERS], newline="")
    reader = cut_lines(lines, separator, strict=strict, **dialect)
    try:
        for row in reader:
            lone = "".join(row).strip()
            if len(row) > 1 or (lone and not lone.startswith(("```", "\x1a"))):
                yield reader.line_num, row
    except csv.Error as error:
        if strict:
            raise ValueError(f"line {reader.line_num} has a misplaced quotation mark.") from error


def _header(row: list[str], names: list[str] | None, needed: set[str]) -> list[str]:
    """User ID stands for user_id, unless that is there too."""

    def letters(name: str) -> str:
        return re.sub(r"[\s_]", "", name.casefold())

    cells = row if names is None else names[: len(row)]
    header = [name or f"#{k}" for k, name in enumerate(clean_cells(pd.Series(cells)), 1)]
    absent = {letters(name): name for name in needed - set(header)}
    return [name if name in needed else absent.get(letters(name), name) for name in header]
