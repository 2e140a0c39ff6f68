"""A user's own table: `read_table`, then `describe` or `prepare`. Importing this loads pandas."""

from explorer.data.table.charsets import ENCODINGS
from explorer.data.table.choices import (
    KINDS,
    NO_COUNTS,
    READING,
    SEPARATORS,
    SPLITS,
    Choices,
    Question,
)
from explorer.data.table.files import SUFFIXES, read_table
from explorer.data.table.picking import MOST_FIELDS
from explorer.data.table.pipeline import Prepared, build, describe, prepare
from explorer.data.table.report import Dropped, FieldReport, Note, Report
from explorer.data.table.spelling import DATE_NUMBERS, DATE_ORDERS
from explorer.data.table.store import Table

__all__ = [
    "DATE_NUMBERS",
    "DATE_ORDERS",
    "ENCODINGS",
    "KINDS",
    "MOST_FIELDS",
    "NO_COUNTS",
    "READING",
    "SEPARATORS",
    "SPLITS",
    "SUFFIXES",
    "Choices",
    "Dropped",
    "FieldReport",
    "Note",
    "Prepared",
    "Question",
    "Report",
    "Table",
    "build",
    "describe",
    "prepare",
    "read_table",
]
