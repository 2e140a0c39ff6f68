"""Excel workbooks."""

import re
import zipfile
from dataclasses import replace
from io import BytesIO

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from explorer.data.table.choices import Choices, Question, quoted
from explorer.data.table.layout import HEAD_ROWS, read_grid
from explorer.data.table.report import Note
from explorer.data.table.store import Table, check_shape, check_unpacked
from explorer.text import UserError

CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>""")  # one that is not empty
SHARED_TEXT = re.compile(rb"""\st=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})""")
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
    sheets = map(book.get_sheet_by_name, [choices.sheet] if choices.sheet else names)
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    if not sheet.height:
        raise UserError("table.error.empty")
    rows = ([_text(cell) for cell in row] for row in sheet.iter_rows())
    table = read_grid(enumerate(rows, 1), choices.header)
    note = Note("table.note.sheet", sheet=quoted(sheet.name), sheets=len(names))
    notes = (note, *table.notes) if len(names) > 1 else table.notes
    return replace(table, notes=notes, sheets=names, sheet=sheet.name)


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
