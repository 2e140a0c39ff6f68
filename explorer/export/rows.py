"""The exported script's reading of a CSV or TSV file. A failure is a ValueError."""

import csv
import gzip
from io import StringIO
from itertools import islice

import pandas as pd

from explorer.data.table.cells import clean_cells
from explorer.data.table.charsets import detect_encoding
from explorer.data.table.formats import format_of


def read_rows(
    content: bytes, encoding: str | None, names: list[str] | None, needed: set[str]
) -> tuple[pd.DataFrame, str]:
    """Every cell as text, and the separator: the one that gives most of the needed columns."""
    if format_of(content) == "gzip":
        content = gzip.decompress(content)
    if (form := format_of(content)) != "text":
        raise ValueError(f"it is in the {form} format. Save the table as CSV.")
    try:
        text = content.decode(encoding or detect_encoding(content)).removeprefix("\ufeff")
    except UnicodeError as error:
        raise ValueError("its encoding is not clear. Give it with --encoding.") from error

    def named(row: list[str]) -> list[str]:
        header = clean_cells(pd.Series(row)).tolist() if names is None else names[: len(row)]
        return [name or f"#{k}" for k, name in enumerate(header, 1)]

    first = next(filter(str.strip, islice(StringIO(text, newline=""), 100)), "")
    heads = {m: next(csv.reader([first], delimiter=m, skipinitialspace=True)) for m in ",;\t|"}
    separator = max(heads, key=lambda mark: len(needed & set(named(heads[mark]))))
    lines = StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        rows = [(reader.line_num, row) for row in reader if len(row) > 1 or "".join(row).strip()]
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num} has a misplaced quotation mark.") from error
    header = named(rows[0][1]) if rows else []
    if lacking := [name for name in sorted(needed) if header.count(name) != 1]:
        raise ValueError(f"its first row needs exactly one column named each of {lacking}.")
    width = len(rows[0][1])
    filled = max((k for k, cell in enumerate(rows[0][1], 1) if cell), default=width)
    for line, row in rows:
        if len(row) < filled or any(row[width:]):
            raise ValueError(f"line {line} has {len(row)} cells, and the first has {width}.")
    cells = [(row + [""] * width)[: len(header)] for _, row in rows[names is None :]]
    return pd.DataFrame(cells, columns=header, dtype=str), separator
