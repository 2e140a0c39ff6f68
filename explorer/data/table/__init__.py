"""A user's own table: `read_table`, then `describe` or `prepare`. Importing this loads pandas."""

from explorer.data.table.charsets import ENCODINGS
from explorer.data.table.choices import FILE_CHOICES, NO_COUNTS, Choices, Question
from explorer.data.table.files import SUFFIXES, read_table
from explorer.data.table.pipeline import Prepared, build, describe, prepare
from explorer.data.table.report import Dropped, FieldReport, Note, Report
from explorer.data.table.spelling import DATE_NUMBERS
from explorer.data.table.store import Table

__all__ = [
    "DATE_NUMBERS",
    "ENCODINGS",
    "FILE_CHOICES",
    "NO_COUNTS",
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
