"""What an older saved run does not state, with the values that it was trained with."""

from typing import Any

IMPLIED_BY_FORMAT_2 = {"checkpoint": "auc", "non-clicks": "1", "correct": "on"}
IMPLIED_BY_FORMAT_1 = IMPLIED_BY_FORMAT_2 | {"senet-start": "0", "l2": "0"}


def with_spelling(field: dict[str, Any]) -> dict[str, Any]:
    """Formats 1 and 2 hold little of a column's spelling, so their script stops more often."""
    separator, shapes = ",", []
    if field["kind"] == "date":
        if field["format"].startswith("yyyy"):
            shapes = [era.ljust(len(field["format"]), "9") for era in ("19", "20")]
    elif "decimal" in field:
        shapes = ["9%" if field.get("percent") else "9"]
        for habit in field.get("habits", ()):  # the file's separator, and a mark in the numbers
            separator = habit[:-1]
            shapes.append(f"9{habit[-1:]}999")
    file: dict[str, Any] = {"separator": separator, "charset": None, "names": []}
    column = {"shapes": shapes, "odd": [], "rare": 0, "blank": "" in field["values"]}
    return field | {"spelling": field.get("spelling", file | column)}
