"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO, TextIOWrapper
from itertools import islice

from explorer.data.table.charsets import ENCODINGS, detect_encoding
from explorer.data.table.choices import Choices, Question, quoted
from explorer.data.table.layout import HEAD_ROWS, Line, read_grid
from explorer.data.table.report import Note
from explorer.data.table.separators import cut_lines, sniff_separator
from explorer.data.table.store import Table, check_shape
from explorer.settings.limits import limits
from explorer.settings.table_ranges import SEPARATORS
from explorer.text import UserError

MOVIELENS = ("user_id", "item_id", "rating", "timestamp")
CONTROL = re.compile("[\x01-\x08]")


def read_delimited(content: bytes, choices: Choices) -> Table:
    _check_length(content)
    encoding = choices.encoding or detect_encoding(content)
    try:
        lines = islice(filter(str.strip, _text(content, encoding)), 4 * HEAD_ROWS)
        sample = [line[: csv.field_size_limit()] for line in lines]
    except (LookupError, UnicodeError) as error:
        raise Question("table.ask.encoding", "encoding", ENCODINGS) from error
    if sample and all("\x01" in line and "\0" not in line for line in sample):
        raise UserError("table.error.hive")
    if sum(len(CONTROL.findall(line)) for line in sample) > sum(map(len, sample)) / 100:
        raise UserError("table.error.not_a_table")
    separator = choices.separator or sniff_separator(sample, (*SEPARATORS, " "))
    if separator == " ":
        raise UserError("table.error.spaces")
    try:
        table = read_grid(_lines(content, encoding, separator, '"'), choices.header)
    except UserError as error:
        if (separator, error.key) != ("\t", "table.error.quote"):
            raise
        # Many programs write TSV without quoting, and then a quotation mark is only text.
        table = read_grid(_lines(content, encoding, separator, None), choices.header)
    if separator == "::" and table.names == ("#1", "#2", "#3", "#4"):
        named = zip(table.columns, MOVIELENS, strict=True)
        columns = tuple(column._replace(name=name) for column, name in named)
        table = replace(table, columns=columns, notes=(Note("table.note.movielens"),))
    notes = [] if encoding.startswith("utf") else [Note("table.note.encoding", encoding=encoding)]
    return replace(table, notes=(*notes, *table.notes), encoding=encoding, separator=separator)


def _check_length(content: bytes) -> None:
    """Where no quote can hide a line break, too many rows show without parsing them."""
    if content.count(b"\n") > limits().upload_rows and b'"' not in content:
        check_shape(
            sum(1 for line in BytesIO(content) if line.strip(b",;|\t \r\n\0")) - HEAD_ROWS, 0
        )


def _text(content: bytes, encoding: str) -> Iterator[str]:
    lines = TextIOWrapper(BytesIO(content), encoding, newline="")
    yield lines.readline().removeprefix("\ufeff")
    yield from lines


def _lines(content: bytes, encoding: str, separator: str, quote: str | None) -> Iterator[Line]:
    reader = cut_lines(_text(content, encoding), separator, quotechar=quote, strict=True)
    line = 1
    try:
        for row in reader:
            if row:
                yield line, row
            line = reader.line_num + 1
    except UnicodeError as error:
        raise Question("table.ask.encoding", "encoding", ENCODINGS) from error
    except csv.Error as error:
        raise UserError("table.error.quote", line=line, separator=quoted(separator)) from error
