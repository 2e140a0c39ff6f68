"""What the user might not expect of how a column was read."""

from collections.abc import Iterator

from explorer.data.table.cells import normal_form
from explorer.data.table.choices import listed, quoted
from explorer.data.table.column import Cells
from explorer.data.table.kinds import ColumnReading
from explorer.data.table.report import Note
from explorer.data.table.spelling import unread

PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")


def remarks(column: Cells, reading: ColumnReading) -> Iterator[Note]:
    spec, name = reading.spec, quoted(column.name)
    if spec["kind"] == "list":
        yield Note("table.note.list", column=name)
        return
    if spec["kind"] == "category":
        if len(column.texts) <= 1000:
            values = reading.parsed.drop_duplicates()
            keys = normal_form(values, "NFKC").str.lower().str.removesuffix(".")
            keys = keys.str.translate(PLAIN_MARKS)
            if len(alike := keys[keys.duplicated()]):
                texts = listed(values[keys == alike.iloc[0]])
                yield Note("table.note.alike", column=name, values=texts)
        return
    if (lost := unread(column, reading.parsed)).any():
        rows, texts = int(column.counts[lost].sum()), listed(column.texts[lost].head(3))
        yield Note(f"table.note.unread_{spec['kind']}", column=name, rows=rows, values=texts)
    if spec["kind"] == "date" and not column.texts.str.match(r"\d{4}-").any():
        first = reading.parsed.first_valid_index()
        if first is not None and spec["format"] != "clock":
            value, date = quoted(column.texts[first]), str(reading.parsed[first])
            yield Note("table.note.date", column=name, value=value, date=date)
