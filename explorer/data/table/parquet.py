"""Parquet."""

from contextlib import suppress

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from explorer.data.table.choices import listed
from explorer.data.table.column import Cells
from explorer.data.table.report import Note
from explorer.data.table.store import Table, check_names, check_shape, check_unpacked, pack
from explorer.text import UserError


def read_parquet(content: bytes) -> Table:
    file = pq.ParquetFile(pa.BufferReader(content))
    about, schema = file.metadata, file.schema_arrow
    check_shape(about.num_rows, len(schema))
    check_unpacked(about.num_rows * len(schema))
    groups = [about.row_group(k) for k in range(about.num_row_groups)]
    check_unpacked(sum(group.total_byte_size for group in groups))
    check_unpacked(sum(g.column(k).num_values for g in groups for k in range(g.num_columns)))
    check_names([name.strip() for name in schema.names])
    if not about.num_rows:
        raise UserError("table.error.header_only")
    # Read as a dictionary, a long text that many rows repeat is unpacked once.
    leaves = [about.schema.column(k).path for k in range(about.num_columns)]
    file = pq.ParquetFile(pa.BufferReader(content), read_dictionary=leaves)
    columns = {}
    for name in (f.name for f in schema if _is_plain(f.type) or _is_list(f.type)):
        cells = file.read([name], use_threads=False)[name]
        with suppress(pa.ArrowInvalid):  # bytes that are no text
            columns[name] = _column(name, cells)
    skipped = [name for name in schema.names if name not in columns]
    notes = (Note("table.note.nested", names=listed(skipped)),) if skipped else ()
    return Table(tuple(columns.values()), notes)


def _is_plain(kind: pa.DataType) -> bool:
    opaque = isinstance(kind, pa.BaseExtensionType | pa.FixedSizeBinaryType)
    return pa.types.is_decimal(kind) or not (opaque or pa.types.is_nested(kind))


def _is_list(kind: pa.DataType) -> bool:
    """Of tags or ids. A list of fractions is a vector."""
    if not (pa.types.is_list(kind) or pa.types.is_large_list(kind)):
        return False
    return kind.value_type in (pa.string(), pa.large_string()) or pa.types.is_integer(
        kind.value_type
    )


def _joined(lists: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(lists.type.value_type):
        items = pc.list_flatten(lists).chunks
        sizes = (pc.sum(pc.binary_length(some.dictionary).take(some.indices)) for some in items)
        check_unpacked(sum(size.as_py() or 0 for size in sizes))
    return pc.binary_join(lists.cast(pa.list_(pa.string())), "|")


def _column(name: str, cells: pa.ChunkedArray) -> Cells:
    if pa.types.is_nested(cells.type):
        cells = _joined(cells)
    if pa.types.is_boolean(cells.type):
        cells = pc.if_else(cells, "True", "False")  # as pandas writes them to CSV
    if not pa.types.is_dictionary(cells.type):
        cells = cells.cast(pa.string()).dictionary_encode()
    return pack(name.strip(), cells)
