"""Parquet."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from explorer.data.table.choices import listed
from explorer.data.table.report import Note
from explorer.data.table.store import Cells, Table, check_names, check_shape, check_unpacked, pack
from explorer.text import UserError


def read_parquet(content: bytes) -> Table:
    file = pq.ParquetFile(pa.BufferReader(content))
    about, schema = file.metadata, file.schema_arrow
    check_shape(about.num_rows, len(schema))
    check_unpacked(about.num_rows * len(schema))
    check_unpacked(sum(about.row_group(k).total_byte_size for k in range(about.num_row_groups)))
    check_names([name.strip() for name in schema.names])
    if not about.num_rows:
        raise UserError("table.error.header_only")
    nested = [field.name for field in schema if not _is_plain(field.type)]
    plain = [name for name in schema.names if name not in nested]
    # Read as a dictionary, a long text that many rows repeat is unpacked once.
    file = pq.ParquetFile(pa.BufferReader(content), read_dictionary=plain)
    columns = tuple(_column(name, file.read([name], use_threads=False)[name]) for name in plain)
    return Table(columns, (Note("table.note.nested", names=listed(nested)),) if nested else ())


def _is_plain(kind: pa.DataType) -> bool:
    opaque = isinstance(kind, pa.BaseExtensionType | pa.FixedSizeBinaryType)
    return pa.types.is_decimal(kind) or not (opaque or pa.types.is_nested(kind))


def _column(name: str, cells: pa.ChunkedArray) -> Cells:
    if pa.types.is_boolean(cells.type):
        cells = pc.if_else(cells, "True", "False")  # as pandas writes them to CSV
    if not pa.types.is_dictionary(cells.type):
        cells = cells.cast(pa.string()).dictionary_encode()
    return pack(name.strip(), cells)
