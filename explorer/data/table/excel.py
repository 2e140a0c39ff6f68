"""Excel workbooks."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from explorer.data.table.choices import Choices, Question, quoted
from explorer.data.table.layout import HEAD_ROWS, read_grid
from explorer.data.table.report import Note
from explorer.data.table.store import Table, check_shape, check_unpacked
from explorer.text import UserError

# A tag is searched once, from its "<": a cell that is not empty, and one that holds a shared text
CELL = re.compile(rb"""<(?>[^<>]*?\sr=["']([A-Z]{1,3})(\d{1,9})["'])[^<>]*+(?<!/)>""")
SHARED_TEXT = re.compile(rb"""<(?>[^<>]*?\st=["']s["'])[^<>]*+>\s*<(?:\w+:)?v>(\d{1,9})""")
CELL_BYTES = 4  # what a cell counts for against the limit, even an empty one


def read_excel(content: bytes, choices: Choices) -> Table:
    if content.startswith(b"PK"):
        _check_size(zipfile.ZipFile(BytesIO(content)))
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    names = tuple(
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    )
    if not names:
        raise UserError("table.error.empty")
    if choices.sheet not in (None, *names):
        raise Question("table.ask.sheet", "sheet", names, sheet=quoted(choices.sheet))
    wanted = [choices.sheet] if choices.sheet else names
    sheets = (book.get_sheet_by_name(name, load_merged_cells=True) for name in wanted)
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if not sheet.height:
        raise UserError("table.error.empty")
    table = read_grid(enumerate(_rows(sheet), 1), choices.header)
    note = Note("table.note.sheet", sheet=quoted(sheet.name), sheets=len(names))
    notes = (note, *table.notes) if len(names) > 1 else table.notes
    return replace(table, notes=notes, sheets=names, sheet=sheet.name)


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    """A cell that is merged downwards is in each of its rows. A title merged across stays one."""
    first, size = (sheet.start or (0, 0))[1], 0
    bottoms = {(top, left - first): end[0] for (top, left), end in sheet.merged_cell_ranges or ()}
    merged: dict[int, tuple[int, str]] = {}  # column -> (the last row, the text)
    for number, cells in enumerate(sheet.iter_rows()):
        row = list(map(_text, cells))
        for k, text in enumerate(row if bottoms else ()):
            if (number, k) in bottoms:
                merged[k] = bottoms[number, k], text
            elif k in merged and number <= merged[k][0]:
                row[k] = merged[k][1]
                size += len(row[k])
        check_unpacked(size)
        yield row


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def _check_size(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, with a copy of a shared text for each use."""
    members = [member for member in archive.infolist() if member.filename.endswith(".xml")]
    check_unpacked(sum(member.file_size for member in members))
    if any(m.flag_bits & 1 or m.compress_type > zipfile.ZIP_DEFLATED for m in members):
        raise UserError("table.error.locked_zip")
    parts = {member.filename: archive.open(member).read(member.file_size) for member in members}
    shared = re.split(rb"</(?:\w+:)?si>", parts.pop("xl/sharedStrings.xml", b""))
    lengths = {k: len(text) - len("<si><t></t>") for k, text in enumerate(shared) if k}
    lengths[0] = len(shared[0].rpartition(b"si>")[2])
    for xml in parts.values():
        rows, letters = 0, set()
        for cell in CELL.finditer(xml):
            rows = max(rows, int(cell[2]))
            letters.add(cell[1])
        columns = max(map(_column_number, letters), default=0)
        check_shape(rows - HEAD_ROWS, columns)
        check_unpacked(rows * columns * CELL_BYTES)
        check_unpacked(sum(lengths.get(int(use[1]), 0) for use in SHARED_TEXT.finditer(xml)))


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**k for k, letter in enumerate(reversed(letters)))
