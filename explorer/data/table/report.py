"""How a table was read, in a form that can be said in any language."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from explorer.data.date_parts import shown_name
from explorer.data.table.choices import listed
from explorer.text import Text

FIELD_NAMES = ("field", "partner")  # the placeholders that hold one


class Note:
    """A phrase of the catalogue, with the values for its placeholders."""

    def __init__(self, key: str, /, **values: object) -> None:
        self.key, self.values = key, values

    def say(self, t: Text) -> str:
        fields = {k: shown_name(t, str(v)) for k, v in self.values.items() if k in FIELD_NAMES}
        return t(self.key, **self.values | fields)

    def __repr__(self) -> str:
        return f"Note({self.key!r}, {self.values})"


class FieldReport(NamedTuple):
    name: str
    column: str
    kind: str  # "category", "number", "date" or "list"
    part: str | None  # of a date: "year", "month", "day", "weekday" (1 is Monday) or "hour"
    values: int  # how many have an id of their own
    examples: tuple[str, ...]  # every bin or date part, or the commonest categories; "" is missing
    edges: tuple[float, ...]  # a bin holds its lower edge and not its upper
    pooled: int  # how many rare values of the train part share one id
    auc: float  # of this field alone, on held-out halves of the train part


class Dropped(NamedTuple):
    name: str
    reason: Note


@dataclass(frozen=True)
class Report:
    rows: int  # that have a label
    label: str
    click: str  # as typed, "≥ 4" for a rating, or "" if the label counts clicks
    positives: int
    parts: tuple[int, ...]  # rows to train, validate and test on
    split: str  # one of SPLITS
    split_by: tuple[str, ...]
    fields: tuple[FieldReport, ...]
    dropped: tuple[Dropped, ...]
    notes: tuple[Note, ...]
    kinds: dict[str, str]  # of every column but the label
    available: tuple[str, ...]  # what `Choices.fields` may name
    obstacle: Note | None  # why the table cannot be trained on
    impressions: str | None = None  # the column that counts them, in a report

    def say_split(self, t: Text) -> str:
        return t(f"table.split.{self.split}", columns=listed(self.split_by))

    def as_json(self, t: Text) -> dict[str, Any]:
        return vars(self) | {
            "fields": [field._asdict() for field in self.fields],
            "dropped": [{"name": name, "reason": why.say(t)} for name, why in self.dropped],
            "notes": [note.say(t) for note in self.notes],
            "obstacle": self.obstacle.say(t) if self.obstacle else None,
        }
