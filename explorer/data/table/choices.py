"""What the user may decide about a table, and the error that asks for a decision."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields, replace
from typing import Any

from explorer.data.table.spelling import DATE_NUMBERS
from explorer.settings.table_ranges import (
    DATE_ORDERS,
    DECIMAL_MARKS,
    KINDS,
    SEPARATORS,
    SPLITS,
    WHOLE_RANGES,
)
from explorer.text import UserError

NO_COUNTS = "-"  # for `impressions`: each row is one
FILE_CHOICES = ("sheet", "encoding", "separator", "header")  # those that `read_table` uses


@dataclass(frozen=True)
class Choices:
    """None, or nothing, leaves a choice to the reader. `Choices(**choices.as_json())` is equal."""

    label: str | None = None  # a column
    click: str | tuple[str, ...] | None = None  # the label's value, or values, for a click
    threshold: float | None = None  # a rating of at least this counts as a click
    kinds: tuple[tuple[str, str], ...] = ()  # (column, one of KINDS); a dict is taken too
    fields: tuple[str, ...] = ()  # names from `Report.available`, in the order to use them
    split: str | None = None  # by time if a column dates the rows, and otherwise at random
    split_by: tuple[str, ...] = ()  # the column of times or of parts, or those of a group
    split_seed: int = 0
    date_order: str | None = None  # one of DATE_ORDERS, for 01/02/24
    decimal: str | None = None  # "." or ",", for 1.234
    bins: int = 10  # at most, for each column of numbers
    least: int | None = None  # a value with fewer training rows is pooled
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: bool | None = None  # whether the table has a row of column names
    impressions: str | None = None  # the column that counts them, if the label counts clicks
    date_number: str | None = None  # one of DATE_NUMBERS, for 2024030100

    def __post_init__(self) -> None:
        object.__setattr__(self, "kinds", tuple(sorted(dict(self.kinds).items())))
        object.__setattr__(self, "fields", tuple(dict.fromkeys(self.fields)))
        object.__setattr__(self, "split_by", tuple(self.split_by))
        clicks = self.clicks
        object.__setattr__(self, "click", clicks[0] if len(clicks) == 1 else clicks or None)
        for name, value, allowed in [
            *(("kinds", kind, KINDS) for _, kind in self.kinds),
            ("split", self.split, SPLITS),
            ("date_order", self.date_order, DATE_ORDERS),
            ("date_number", self.date_number, DATE_NUMBERS),
            ("decimal", self.decimal, DECIMAL_MARKS),
            ("separator", self.separator, SEPARATORS),
        ]:
            if value is not None and value not in allowed:
                raise Question("table.ask.one_of", name, allowed, name=name, value=value)
        for name, (low, high) in WHOLE_RANGES.items():
            number = getattr(self, name)
            if number is not None and not low <= number <= high:
                raise UserError("table.error.range", name=name, value=number, low=low, high=high)

    @property
    def clicks(self) -> tuple[str, ...]:
        return (self.click,) if isinstance(self.click, str) else tuple(self.click or ())

    def among(self, columns: Collection[str]) -> "Choices":
        """Without the choices that name another column. A split then asks for its column again."""
        no_label: dict[str, Any] = {"label": None, "click": None, "threshold": None}
        return replace(
            self,
            kinds=tuple((name, kind) for name, kind in self.kinds if name in columns),
            split_by=self.split_by if set(self.split_by) <= set(columns) else (),
            impressions=self.impressions if self.impressions in (NO_COUNTS, *columns) else None,
            **{} if self.label in (None, *columns) else no_label,
        )

    def as_json(self) -> dict[str, Any]:
        """Only the choices that differ from the defaults."""
        return {
            field.name: getattr(self, field.name)
            for field in fields(self)
            if getattr(self, field.name) != field.default
        }


class Question(UserError):
    """Answered by setting the field of `Choices` named `choice` to one of `candidates`."""

    def __init__(
        self, key: str, choice: str, candidates: Iterable[Any], /, **values: object
    ) -> None:
        self.choice, self.candidates = choice, tuple(candidates)
        super().__init__(key, candidates=listed(self.candidates), **values)


def listed(values: Iterable[object], most: int = 12) -> str:
    """Values for a one-line message."""
    texts = [quoted(value) for value in values]
    return ", ".join(texts[:most] + ["…"] * (len(texts) > most))


def quoted(value: object) -> str:
    if not isinstance(value, str):
        return f"{value:g}" if isinstance(value, float) else str(value)
    text = value.replace("\t", "\\t").replace("\n", " ").replace("\r", " ")
    return f"“{text[:60]}{'…' * (len(text) > 60)}”"
