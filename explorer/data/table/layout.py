"""Find the table in a grid of text: below any title, above any totals, with or without names."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import pandas as pd

from explorer.data.table.cells import clean_cells
from explorer.data.table.column import Cells
from explorer.data.table.report import Note
from explorer.data.table.spelling import PLACEHOLDER
from explorer.data.table.store import Table, check_names, check_shape, pack_rows
from explorer.data.table.totals import TOTAL
from explorer.text import UserError

Line = tuple[int, list[str]]  # its number in the file, and its cells
HEAD_ROWS = 60  # rows that decide the layout
MOST_TOTALS = 10  # rows
CRITEO = ["label", *(f"I{k}" for k in range(1, 14)), *(f"C{k}" for k in range(1, 27))]
NUMERIC = re.compile(r"[+-]?\d[\d.,:/ -]*(?:[eE][+-]?\d+)?")


def read_grid(lines: Iterable[Line], header: bool | None) -> Table:
    lines = (line for line in lines if _has_content(line[1]))
    head = list(islice(lines, HEAD_ROWS))
    if not head:
        raise UserError("table.error.empty")
    check_shape(0, max(_trimmed_length(row) for _, row in head))
    rows = [[cell.strip() for cell in row] for _, row in head]
    start = _first_row(rows)
    first, body = rows[start], rows[start + 1 :]
    notes = [Note("table.note.title", rows=start)] if start else []
    if header is None:
        header = not _is_data(first, body)
    if not header:
        names = CRITEO if _is_criteo(first) else []
        notes.append(Note("table.note.criteo" if names else "table.note.no_header"))
        names = names + [""] * (len(first) - len(names))
    else:
        names = clean_cells(pd.Series(first)).tolist()
        if body and _is_units(body[0], body[1:]):
            start += 1
            notes.append(Note("table.note.units", line=head[start][0]))
    check_names([name for name in names if name])
    if len(names) == 1 and body:
        raise UserError("table.error.one_column")
    data = chain(head[start + header :], lines)
    columns = pack_rows(names, _at_header_width(data, first if header else names))
    columns = [
        column._replace(name=column.name or f"#{k}")
        for k, column in enumerate(columns, 1)
        if column.name or (column.texts != "").any()
    ]
    check_names([column.name for column in columns])
    if totals := _rows_of_totals(columns):
        columns = [column.take(slice(-totals)) for column in columns]
        notes.append(Note("table.note.totals", rows=totals))
    return Table(tuple(columns), tuple(notes), header=header)


def _has_content(row: list[str]) -> bool:
    """A code fence, or the mark that DOS ends a file with, is none."""
    return any(map(str.strip, row)) and not (len(row) == 1 and row[0].startswith(("```", "\x1a")))


def _trimmed_length(row: list[str]) -> int:
    """The row's length without the empty cells at its end."""
    return next((k for k in range(len(row), 0, -1) if row[k - 1].strip()), 0)


def _filled(row: list[str]) -> set[int]:
    return {k for k, cell in enumerate(row) if cell}


def _numeric(row: list[str]) -> set[int]:
    return {k for k, cell in enumerate(row) if NUMERIC.fullmatch(cell)}


def _numeric_columns(rows: list[list[str]]) -> set[int]:
    numeric = set().union(*map(_numeric, rows))
    return numeric.difference(*(_filled(row) - _numeric(row) for row in rows[len(rows) // 2 :]))


def _first_row(rows: list[list[str]]) -> int:
    """A title is narrower than the table. A row of group names has fewer names than the next."""
    widths = sorted(len(_filled(row)) for row in rows[len(rows) // 2 :])
    usual = widths[len(widths) // 2]
    start = next(k for k, row in enumerate(rows) if len(_filled(row)) > usual / 2)
    if not _numeric_columns(rows[start + 1 :]):  # nothing tells names from data but their number
        return next(k for k in range(start, len(rows)) if len(_filled(rows[k])) >= min(usual, 3))
    for k in range(start + 1, len(rows) - 1):
        names, best = set(rows[k]) - {""}, set(rows[start]) - {""}
        if _numeric(rows[k]) and len(names) >= min(usual, len(best) + 1):
            break  # the data has begun
        if len(names) > len(best) and not names & set(chain(*rows[k + 1 :])):
            start = k
    return start


def _is_data(first: list[str], body: list[list[str]]) -> bool:
    """Whether the first row is like the others: numbers above numbers, or values that recur."""
    numbers = [first[k] for k in sorted(_numeric(first))]
    if len(numbers) >= min(len(first), 5) and any(
        numbers == [str(start + k) for k in range(len(numbers))] for start in (0, 1)
    ):
        return False  # columns named by number, as pandas names them
    stated = {k for k in _filled(first) if not re.fullmatch(PLACEHOLDER, first[k].lower())}
    if numeric := _numeric_columns(body) & stated:
        return numeric <= _numeric(first)
    others = [row for row in body if row != first]
    columns = {k: [row[k] for row in others if k < len(row)] for k in stated}
    recur = [
        first[k] in cells and not first[k].lower().startswith("click")  # a name and a value too
        for k, cells in columns.items()
        if cells and len(set(cells)) <= len(cells) / 2
    ]
    return sum(recur) > len(recur) / 2


def _is_units(row: list[str], body: list[list[str]]) -> bool:
    """Words above numbers, and nothing that the data holds too."""
    words = [row[k] for k in _numeric_columns(body) & _filled(row)]
    return (
        any(not re.fullmatch(PLACEHOLDER, word.lower()) for word in words)
        and not _numeric(row)
        and not (set(row) - {""}) & set(chain(*body))
    )


def _is_criteo(row: list[str]) -> bool:
    hashes = sum(bool(re.fullmatch("[0-9a-f]{8}", cell)) for cell in row[14:])
    return _trimmed_length(row) <= len(CRITEO) <= len(row) and hashes >= 13


def _at_header_width(lines: Iterable[Line], names: list[str]) -> Iterator[list[str]]:
    """Rows as wide as the header. A header that comes again, as in joined files, is skipped."""
    width, needed = len(names), _trimmed_length(names) or len(names)
    for line, row in lines:
        if len(row) != width:
            if len(row) < needed or _trimmed_length(row) > width:
                raise UserError("table.error.ragged", line=line, cells=len(row), columns=needed)
            row = (row + [""] * width)[:width]
        if row != names:
            yield row


def _rows_of_totals(columns: list[Cells]) -> int:
    most = min(len(columns[0].codes) - 1, MOST_TOTALS)
    return next((k for k in range(most) if not _is_total(columns, -1 - k)), most)


def _is_total(columns: list[Cells], row: int) -> bool:
    """The row begins with a word for "total" that its column holds nowhere else."""
    for column in columns:
        code = column.codes[row]
        if text := column.texts[code]:
            return bool(re.fullmatch(TOTAL, text)) and column.counts[code] == 1
    return False
