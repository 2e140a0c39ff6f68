"""What a click in a figure asks for.

An action maps a setting's key to its text, as in a link: {"pair": "0_3"}. A figure may be out of
date when it is clicked, so one that alters part of a setting sends only that edit, with a verb:
{"close toggle": "0_3"}.
"""

from typing import Any

from explorer.draw.pen import Action
from explorer.settings import KIND
from explorer.settings.declaring import key_of


def action(**values: Any) -> dict[str, str]:
    return {key_of(name): KIND[name].write(value) for name, value in values.items()}


def edit(name: str, verb: str, *parts: Any) -> Action:
    return {f"{key_of(name)} {verb}": "_".join(map(str, parts))}


NEXT_ROW = edit("row", "step", 1)
