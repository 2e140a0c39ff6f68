"""JSON Lines: one object on each line. Needs only the standard library."""

import json
from collections.abc import Iterator
from io import BytesIO


def json_rows(content: bytes) -> Iterator[dict[str, str | None]]:
    """Each row's cells as text, or None for a record. A ValueError holds a bad line's number."""
    for number, line in enumerate(BytesIO(content), 1):
        if line.strip():
            try:
                row = json.loads(line, parse_int=str, parse_float=str, parse_constant=str)
                json.dumps(row, ensure_ascii=False).encode()  # half a surrogate pair is no text
                cells = {name.strip(): _text(cell) for name, cell in row.items()}
            except (ValueError, AttributeError, RecursionError) as error:
                raise ValueError(number) from error
            yield cells


def _text(cell: object) -> str | None:
    if isinstance(cell, list):  # of tags or ids: fractions make a vector
        plain = all(isinstance(x, str) and not x.lstrip("-").startswith("0.") for x in cell)
        return "|".join(cell) if plain else None
    return None if isinstance(cell, dict) else "" if cell is None else str(cell)
