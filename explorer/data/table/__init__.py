"""A user's own table: `read_table`, then `describe` or `prepare`. Importing this loads pandas."""

from explorer.data.table.charsets import ENCODINGS
from explorer.data.table.choices import KINDS, READING, SEPARATORS, SPLITS, Choices, Question
from explorer.data.table.files import SUFFIXES, read_table
from explorer.data.table.pipeline import MOST_FIELDS, Prepared, build, describe, prepare
from explorer.data.table.report import Dropped, FieldReport, Note, Report
from explorer.data.table.store import Table

__all__ = [
    "ENCODINGS",
    "KINDS",
    "MOST_FIELDS",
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
