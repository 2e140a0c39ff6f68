"""A column of dates gives a field for each part, such as `time.hour`."""

from explorer.text import Text

DATE_PARTS = ("hour", "weekday", "day", "month", "year")


def shown_name(t: Text, field: str) -> str:
    """The name of a table's field, with a date's part in the reader's language."""
    column, _, part = field.rpartition(".")
    return f"{column}.{t(f'table.suffix.{part}')}" if column and part in DATE_PARTS else field
