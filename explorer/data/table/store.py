"""A table in memory: each column holds its distinct texts once, and a small code for each row."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa

from explorer.data.table.cells import clean_cells
from explorer.data.table.choices import Question, listed, quoted
from explorer.data.table.column import Cells
from explorer.data.table.report import Note
from explorer.settings.limits import MB, limits
from explorer.text import UserError

CELLS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Cells, ...]
    notes: tuple[Note, ...] = ()
    name: str = ""
    sheets: tuple[str, ...] = ()  # a workbook's, for the user to choose from
    sheet: str | None = None
    encoding: str | None = None  # this and the separator are None unless the file is text
    separator: str | None = None
    header: bool = True

    @property
    def rows(self) -> int:
        return len(self.columns[0].codes)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @cached_property
    def nbytes(self) -> int:
        return sum(column.texts.nbytes + column.codes.nbytes for column in self.columns)

    def head(self, rows: int = 10) -> dict[str, list[str]]:
        return {name: texts.take(codes[:rows]).tolist() for name, texts, codes in self.columns}

    def column(self, name: str, choice: str) -> Cells:
        """The column that the user named, in any letter case, in that field of `Choices`."""
        found = [column for column in self.columns if column.name == name] or [
            column for column in self.columns if column.name.casefold() == name.strip().casefold()
        ]
        if len(found) != 1:
            raise Question("table.ask.no_column", choice, self.names, column=quoted(name))
        return found[0]


def pack(name: str, cells: pa.ChunkedArray) -> Cells:
    """`cells` holds dictionary-encoded text."""
    joined = cells.unify_dictionaries().combine_chunks()
    texts = pa.concat_arrays([joined.dictionary.cast(pa.string()), pa.array([""])])
    merged, distinct = pd.factorize(clean_cells(texts.to_pandas()))
    codes = merged[joined.indices.cast(pa.int32()).fill_null(len(texts) - 1).to_numpy()]
    return Cells(name, pd.Series(distinct), codes).take(slice(None))


def pack_rows(names: Sequence[str], rows: Iterable[list[str]]) -> list[Cells]:
    chunks: list[list[pa.Array]] = [[] for _ in names]
    rows, count = iter(rows), 0
    while batch := list(islice(rows, CELLS_AT_ONCE // len(names) + 1)):
        count += len(batch)
        check_shape(count, len(names))
        flat = pa.array(batch, pa.list_(pa.string())).values
        for k, column in enumerate(chunks):
            column.append(flat.take(np.arange(k, len(flat), len(names))).dictionary_encode())
    if not count:
        raise UserError("table.error.header_only")
    return [pack(name, pa.chunked_array(chunks.pop(0))) for name in names]


def check_shape(rows: int, columns: int) -> None:
    if rows > limits().upload_rows:
        raise UserError("table.error.too_many_rows", most=limits().upload_rows)
    if columns > limits().upload_columns:
        raise UserError("table.error.too_many_columns", most=limits().upload_columns)


def check_unpacked(size: int) -> None:
    if size > limits().upload_bytes:
        raise UserError("table.error.unpacks_too_large", most=limits().upload_bytes // MB)


def check_names(names: Sequence[str]) -> None:
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise UserError("table.error.duplicate_names", names=listed(twice))
