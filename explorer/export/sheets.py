"""CSV for spreadsheets."""

import csv
import io
from collections.abc import Iterable


def to_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows of text and numbers. None and NaN leave a cell empty."""
    out = io.StringIO()
    csv.writer(out).writerows(map(_cell, row) for row in rows)
    # Without the byte-order mark, Excel reads the file in the system's code page, such as GBK.
    return out.getvalue().encode("utf-8-sig")


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would take these for a formula. An apostrophe keeps them as text.
        return f"'{value}" if value.lstrip().startswith(tuple("=+-@＝＋－＠")) else value
    return value if value == value else None
