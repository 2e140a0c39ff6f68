"""A table's Choices as command-line options, and back. Importing this loads no table reader."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from explorer.settings.kinds import Choice, Kind, Real, Switch, Whole
from explorer.settings.table_ranges import (
    DATE_ORDERS,
    DECIMAL_MARKS,
    SEPARATORS,
    SPLITS,
    WHOLE_RANGES,
)
from explorer.text import Text

if TYPE_CHECKING:
    from explorer.data.table import Choices


class AsTyped(Kind):
    def read(self, text: str) -> str:
        return text

    def describe(self, t: Text) -> str:
        return t("export.kind.text")


class ColumnKind(Kind):
    def read(self, text: str) -> tuple[str, str]:
        column, kind = text.rsplit("=", 1)
        return column, kind

    def write(self, value: tuple[str, str]) -> str:
        return "=".join(value)

    def describe(self, t: Text) -> str:
        return t("export.kind.column_kind")


class Separator(Choice):
    def __init__(self) -> None:
        super().__init__(*map(self.write, SEPARATORS))

    def read(self, text: str) -> str:
        return "\t" if text in ("\t", "\\t") else super().read(text).replace("tab", "\t")

    def write(self, value: str) -> str:
        return value.replace("\t", "tab")


# A field of Choices -> its option, and what one use of the option holds
TABLE_OPTIONS: dict[str, tuple[str, Kind]] = {
    "label": ("label", AsTyped()),
    "click": ("click", AsTyped()),
    "threshold": ("threshold", Real(-1e300, 1e300)),
    "kinds": ("kind", ColumnKind()),
    "fields": ("use", AsTyped()),
    "split": ("split", Choice(*SPLITS)),
    "split_by": ("split-by", AsTyped()),
    "split_seed": ("split-seed", Whole(*WHOLE_RANGES["split_seed"])),
    "date_order": ("date-order", Choice(*DATE_ORDERS)),
    "decimal": ("decimal", Choice(*DECIMAL_MARKS)),
    "bins": ("bins", Whole(*WHOLE_RANGES["bins"])),
    "least": ("least", Whole(*WHOLE_RANGES["least"])),
    "sheet": ("sheet", AsTyped()),
    "encoding": ("encoding", AsTyped()),
    "separator": ("separator", Separator()),
    "header": ("header", Switch()),
    "impressions": ("impressions", AsTyped()),
    "date_number": ("date-number", AsTyped()),
}
# A name may hold a comma, so each item is given apart.
REPEATED = ("click", "kinds", "fields", "split_by")


def write_choices(choices: "Choices") -> Iterator[tuple[str, str]]:
    """(option, text) for each choice that was made."""
    for name, value in choices.as_json().items():
        option, kind = TABLE_OPTIONS[name]
        for item in value if isinstance(value, tuple) else [value]:
            yield option, kind.write(item)


def read_choices(texts: Mapping[str, list[str]]) -> "Choices":
    """From each option's texts."""
    from explorer.data.table import Choices

    values: dict[str, Any] = {}
    for name, (option, kind) in TABLE_OPTIONS.items():
        for text in texts.get(option, []):
            try:
                item = kind.read(text)
            except ValueError:
                from explorer.training.options import (
                    BadValue,  # loads torch, which reading never needs
                )

                raise BadValue(option, text, kind) from None
            values[name] = (*values.get(name, ()), item) if name in REPEATED else item
    return Choices(**values)


def earlier_choices(choices: "Choices", encoding: Sequence[Mapping[str, Any]]) -> "Choices":
    """What a run of format 1 or 2 left to the reader, as that release's reader settled it.

    Its split was random. Its numbers, and its text that begins with a digit, keep their kind.
    """
    kinds = {
        field["column"]: field["kind"]
        for field in encoding
        if field["kind"] == "number"
        or (
            field["kind"] == "category"
            and "decimal" not in field
            and all(value[:1].isdigit() for value in field["values"] if value)
        )
    }
    lists = {field["column"] for field in encoding if field["kind"] == "list"}
    return replace(
        choices,
        split=choices.split or "random",
        fields=tuple(field["name"] for field in encoding),
        kinds=(*(one for one in kinds.items() if one[0] not in lists), *choices.kinds),
    )
