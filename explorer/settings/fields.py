"""Settings that name fields, and how they keep to the fields that the data has."""

from typing import Any

from explorer.settings.kinds import Record, Whole

MOST_FIELDS = 40
FIELD = Whole(0, MOST_FIELDS - 1)
PAIR = Record(FIELD, FIELD)


def is_pair(pair: tuple[int, ...], settings: Any) -> bool:
    return pair[0] < pair[1] < settings.data.fields


def if_present(i: int | None, settings: Any) -> int | None:
    return i if (i or 0) < settings.data.fields else None


def one_per_field(items: tuple[tuple[int, Any], ...], settings: Any) -> tuple[tuple[int, Any], ...]:
    """Of a list of (field, value), the last for each field."""
    return tuple({i: value for i, value in items if i < settings.data.fields}.items())
