"""The exported script's reading of a CSV or TSV file. A failure is a ValueError."""

import csv
import gzip
import re
from collections.abc import Iterator
from io import StringIO
from itertools import islice

import pandas as pd

from explorer.data.table.cells import clean_cells
from explorer.data.table.charsets import detect_encoding
from explorer.data.table.formats import format_of
from explorer.data.table.separators import cut_lines, sniff_separator
from explorer.table_ranges import SEPARATORS

TITLE_ROWS = 20  # the header is among so many
HEAD_LETTERS = 1_000_000


def read_rows(
    content: bytes, encoding: str | None, names: list[str] | None, needed: set[str]
) -> tuple[pd.DataFrame, str]:
    """Every cell as text, and the separator."""
    if format_of(content) == "gzip":
        content = gzip.decompress(content)
    if (form := format_of(content)) != "text":
        raise ValueError(f"it is in the {form} format. Save the table as CSV.")
    try:
        text = content.decode(encoding or detect_encoding(content)).removeprefix("\ufeff")
    except UnicodeError as error:
        raise ValueError("its encoding is not clear. Give it with --encoding.") from error

    start, separator = _find_header(text, names, needed)
    rows = list(_rows(text, separator, strict=True))[start:]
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


def _find_header(text: str, names: list[str] | None, needed: set[str]) -> tuple[int, str]:
    """Which row first names most of the needed columns, and under which separator."""
    fits = {}  # (row, separator) -> (columns named, how early, whether each name has a cell)
    for mark in SEPARATORS:
        top = islice(_rows(text, mark, strict=False), 1 if names else TITLE_ROWS)
        for k, (_, row) in enumerate(top):
            if len(row) >= len(needed) or not k:
                named = needed & set(_header(row, names, needed))
                fits[k, mark] = len(named), -k, 1 < len(row) == len(names or row)
    if not fits:
        return 0, ","
    best = max(fits, key=fits.__getitem__)
    tied = [mark for (_, mark), fit in fits.items() if fit == fits[best]]
    sample = text[: csv.field_size_limit()].splitlines() if fits[best][2] else []
    return best[0], "," if "," in tied else sniff_separator(sample, tied)


def _rows(text: str, separator: str, strict: bool) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of its line. Only a strict reading complains."""
    lines = StringIO(text if strict else text[:HEAD_LETTERS], newline="")
    reader = cut_lines(lines, separator, strict=strict)
    try:
        yield from (
            (reader.line_num, row) for row in reader if len(row) > 1 or "".join(row).strip()
        )
    except csv.Error as error:
        if strict:
            raise ValueError(f"line {reader.line_num} has a misplaced quotation mark.") from error


def _header(row: list[str], names: list[str] | None, needed: set[str]) -> list[str]:
    """User ID stands for user_id, unless that is there too."""

    def letters(name: str) -> str:
        return re.sub(r"[\s_]", "", name.casefold())

    cells = pd.Series(row if names is None else names[: len(row)])
    header = [name or f"#{k}" for k, name in enumerate(clean_cells(cells), 1)]
    absent = {letters(name): name for name in needed - set(header)}
    return [name if name in needed else absent.get(letters(name), name) for name in header]
