"""The sparse forms of libfm (`label index:value …`) and libffm (`label field:index:value …`)."""

import re
from collections.abc import Iterator
from io import BytesIO, TextIOWrapper

import numpy as np
import pandas as pd

from explorer.data.table.column import Cells
from explorer.data.table.report import Note
from explorer.data.table.store import Table, check_shape, check_unpacked, pack_rows
from explorer.text import UserError

ENTRY = r"\d+:[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?"  # index:value
LINES = {
    "libfm": re.compile(rf"\S+(?:\s+{ENTRY})+"),
    "libffm": re.compile(rf"\S+(?:\s+\d{{1,9}}:{ENTRY})+"),
}


def read_sparse(content: bytes, form: str) -> Table:
    """A field of libfm's is a place in the line. Each row may hold one entry for each field."""
    fields: set[int] = set()
    for rows, (_, entries) in enumerate(_lines(content, form), 1):
        fields |= entries.keys()
        check_shape(rows, len(fields))
        check_unpacked(rows * len(fields))
    order = sorted(fields)

    def cells() -> Iterator[list[str]]:
        for label, entries in _lines(content, form):
            if form == "libfm" and len(entries) < len(order):
                raise UserError("table.error.sparse", format=form)
            yield [label, *(entries.get(field, "") for field in order)]

    label, *columns = pack_rows(["label", *(str(field + 1) for field in order)], cells())
    pairs = [column.texts.str.partition(":") for column in columns]
    if (
        form == "libfm"
        and pd.concat([pair[0].drop_duplicates() for pair in pairs]).duplicated().any()
    ):
        raise UserError("table.error.sparse", format=form)  # an index belongs to one field
    read = [
        _field(column, pair[0], pair[2], form) for column, pair in zip(columns, pairs, strict=True)
    ]
    return Table((label, *read), (Note("table.note.sparse", format=form),), header=False)


def _lines(content: bytes, form: str) -> Iterator[tuple[str, dict[int, str]]]:
    for number, line in enumerate(TextIOWrapper(BytesIO(content), "utf_8_sig", "replace"), 1):
        if not (line := line.partition("#")[0].strip()):
            continue
        if not LINES[form].fullmatch(line):
            raise UserError("table.error.sparse_line", format=form, line=number)
        label, *words = line.split()
        if form == "libfm":
            entries = dict(enumerate(words))
        else:
            entries = {int(field): rest for field, _, rest in (w.partition(":") for w in words)}
        if len(entries) < len(words):
            raise UserError("table.error.sparse", format=form)
        yield label, entries


def _field(column: Cells, indexes: pd.Series, values: pd.Series, form: str) -> Cells:
    """Either the index varies, and is a category, or the value does, and is a number."""
    held = column.texts != ""
    if len(np.unique(values[held].astype(float))) == 1:
        name, texts = f"C{column.name}", indexes
    elif indexes[held].nunique() == 1:
        name, texts = f"I{column.name}", values
    else:
        raise UserError("table.error.sparse", format=form)
    codes, distinct = pd.factorize(texts)
    return Cells(name, pd.Series(distinct), codes[column.codes]).take(slice(None))
