"""From a file's bytes to a Table."""

import gzip
import zipfile
import zlib
from dataclasses import replace
from io import BytesIO
from pathlib import PurePosixPath

import pyarrow as pa
from python_calamine import CalamineError

from explorer.data.table.choices import Choices, listed
from explorer.data.table.delimited import read_delimited
from explorer.data.table.excel import read_excel
from explorer.data.table.formats import ARCHIVES, format_of
from explorer.data.table.json_lines import json_rows
from explorer.data.table.parquet import read_parquet
from explorer.data.table.report import Note
from explorer.data.table.sparse import read_sparse
from explorer.data.table.store import Table, check_shape, check_unpacked, pack_rows
from explorer.settings.limits import MB, limits
from explorer.text import UserError

SUFFIXES = (
    *("csv", "tsv", "txt", "dat", "jsonl", "ndjson", "json", "libfm", "ffm"),
    *("zip", "gz", "xlsx", "xlsm", "xls", "parquet"),
)
DAMAGE = (
    *(OSError, EOFError, ValueError, NotImplementedError),
    *(zlib.error, zipfile.BadZipFile, CalamineError, pa.ArrowException),
)


def read_table(content: bytes, name: str, choices: Choices | None = None) -> Table:
    """Of `choices`, only those named in FILE_CHOICES matter here."""
    if len(content) > limits().upload_bytes:
        raise UserError("table.error.too_large", most=limits().upload_bytes // MB)
    try:
        table = _read(_unpack(content), choices or Choices())
    except DAMAGE as error:
        raise UserError("table.error.damaged") from error
    finally:
        pa.default_memory_pool().release_unused()
    if len(table.columns) < 2:
        raise UserError("table.error.one_column")
    return replace(table, name=name)


def _read(content: bytes, choices: Choices) -> Table:
    if not content or content.isspace():
        raise UserError("table.error.empty")
    match format_of(content):
        case "text":
            return read_delimited(content, choices)
        case "Excel":
            return read_excel(content, choices)
        case "Parquet":
            return read_parquet(content)
        case "JSON Lines":
            return _read_json(content)
        case "libfm" | "libffm" as form:
            return read_sparse(content, form)
        case form:
            raise UserError(
                f"table.error.{'packed' if form in ARCHIVES else 'format'}", format=form
            )


def _read_json(content: bytes) -> Table:
    """A key that a line lacks is an empty cell."""
    nested: dict[str, bool] = {}
    try:
        for rows, row in enumerate(json_rows(content), 1):
            nested |= {name: nested.get(name) or cell is None for name, cell in row.items()}
            check_shape(rows, len(nested))
            check_unpacked(rows * len(nested))
    except ValueError as error:
        raise UserError(
            "table.error.sparse_line", format="JSON Lines", line=error.args[0]
        ) from None
    names, skipped = ([name for name in nested if nested[name] == is_] for is_ in (False, True))
    if len(names) < 2:
        raise UserError("table.error.format", format="JSON")
    columns = pack_rows(names, ([row.get(n) or "" for n in names] for row in json_rows(content)))
    notes = (Note("table.note.nested", names=listed(skipped)),) if skipped else ()
    return Table(tuple(columns), notes)


def _unpack(content: bytes) -> bytes:
    """Stops one byte past the limit, whatever size the archive claims."""
    form = format_of(content)
    if form == "gzip":
        content = gzip.GzipFile(fileobj=BytesIO(content)).read(limits().upload_bytes + 1)
    elif form == "zip":
        archive = zipfile.ZipFile(BytesIO(content))
        member = _only_table(archive)
        check_unpacked(member.file_size)
        if member.flag_bits & 1 or member.compress_type > zipfile.ZIP_DEFLATED:
            raise UserError("table.error.locked_zip")
        content = archive.open(member).read(limits().upload_bytes + 1)
    check_unpacked(len(content))
    return content


def _only_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    paths = {
        member: PurePosixPath(member.filename.lower())
        for member in archive.infolist()
        if not member.is_dir()
    }
    tables = [
        member
        for member, path in paths.items()
        if not path.name.startswith((".", "readme", "license"))  # macOS adds "._data.csv"
        and (path.suffix[1:] in SUFFIXES or len(paths) == 1)
    ]
    if not tables:
        raise UserError("table.error.not_a_table")
    if len(tables) > 1:
        raise UserError("table.error.many_files", names=listed(m.filename for m in tables))
    return tables[0]
