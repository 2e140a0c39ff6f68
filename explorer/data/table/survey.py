"""What the exported script must know of the training file's spelling. shapes.py names its parts."""

import pandas as pd

from explorer.data.table.cells import parse_cells
from explorer.data.table.column import Cells
from explorer.data.table.shapes import (
    by_column,
    converted_shapes,
    date_shapes,
    digests,
    number_shapes,
    other_tag_marks,
    twins,
)
from explorer.data.table.spelling import Spec, unread
from explorer.data.table.store import Table


def with_spellings(fields: list[Spec], table: Table) -> list[Spec]:
    """`table` holds every row, labelled or not, so that the script stops at none of them."""
    file = {"separator": table.separator or ",", "charset": table.encoding, "names": _names(table)}
    columns = dict(zip(table.names, table.columns, strict=True))
    spellings: dict[str, Spec] = {}
    for group in by_column(fields):
        spelling = file | _survey(columns[group[0]["column"]], group)
        spellings |= {field["name"]: spelling for field in group}
    return [field | {"spelling": spellings[field["name"]]} for field in fields]


def _names(table: Table) -> list[str]:
    """The reader drops a column with neither a name nor a cell, and numbers the others."""
    names: list[str] = []
    for name in () if table.header else table.names:
        place = int(name[1:]) if name.startswith("#") else len(names) + 1
        names += [*(f"#{k}" for k in range(len(names) + 1, place)), name]
    return names


def _survey(column: Cells, fields: list[Spec]) -> Spec:
    field, texts = fields[0], column.texts
    parsed = parse_cells(texts, field)
    shapes, odd, rare = set(), [], 0
    if field["kind"] == "list":
        tags = [one["tag"] for one in fields]
        odd += [*twins(parsed, tags).index, *other_tag_marks(texts, field["separator"], tags).index]
    if field["kind"] == "category":
        odd += [*twins(parsed, field["values"]).index]
        rare = int(column.counts[~parsed.isin([*field["values"], ""])].sum())
    if field["kind"] == "date":
        shapes = set(date_shapes(texts[parsed.notna()], field["format"]).unique())
        odd += [*texts[unread(column, parsed)]]
    elif "decimal" in field:
        if field["kind"] == "category":
            parsed = parse_cells(texts, field | {"kind": "number"})
        held = number_shapes(texts[~pd.isna(parsed) & (parsed != 0)], field["unit"]).any()
        shapes = set(held.index[held])
        odd += [*texts[unread(column, parsed)]]
    elif field["kind"] == "category":
        shapes = set(converted_shapes(parsed).unique())
    known_odd = sorted(set(digests(pd.Series(odd, dtype=str)).tolist()))
    return {
        "shapes": sorted(shapes),
        "odd": known_odd,
        "rare": rare,
        "blank": bool((texts == "").any()),
    }
