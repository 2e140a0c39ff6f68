"""What a click in a figure asks for, and the settings that it gives.

An action maps a setting's key to its text, as in a link: {"pair": "0_3"}. A figure may be out of
date when it is clicked, so one that alters part of a setting sends only that edit, with a verb:
{"close toggle": "0_3"}.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from explorer.chosen import Refused, require
from explorer.draw.canvas import Action
from explorer.models.fibinet.by_hand import Sum
from explorer.options import key_of, kind_of
from explorer.settings import GROUP, KIND, Settings

MATRICES: dict[str, Callable[[int], np.ndarray]] = {
    "identity": np.eye,
    "swap": lambda d: np.eye(d)[::-1],
}


def action(**values: Any) -> Action:
    return {key_of(name): KIND[name].write(value) for name, value in values.items()}


def edit(name: str, verb: str, *parts: Any) -> Action:
    return {f"{key_of(name)} {verb}": "_".join(map(str, parts))}


NEXT_ROW = edit("row", "step", 1)


def _toggle(kind: Any, items: tuple, text: str) -> tuple:
    item = kind.item.read(text)
    return tuple(one for one in items if one != item) if item in items else (*items, item)


def _put(kind: Any, items: tuple, text: str) -> tuple:
    """In a list of (field, value)."""
    return tuple(dict([*items, kind.item.read(text)]).items())


def _drop(kind: Any, items: tuple, text: str) -> tuple:
    return tuple(one for one in items if one[0] != int(text))


def _step(kind: Any, now: int, text: str) -> int:
    return (now + int(text)) % (kind.high + 1)


def _exchange(kind: Any, pair: tuple[int, int], text: str) -> tuple[int, ...]:
    """One field of the pair for another. The third number is the field that stood beside it."""
    old, new, beside = map(int, text.split("_"))
    kept = sum(pair) - old if old in pair else beside
    return pair if kept == new else tuple(sorted((kept, new)))


def _cell(kind: Any, numbers: tuple[float, ...], text: str) -> tuple[float, ...]:
    place, typed = text.split("_")
    return tuple(kind.item.read(typed) if n == int(place) else x for n, x in enumerate(numbers))


def _matrix(kind: Any, numbers: tuple[float, ...], text: str) -> tuple[float, ...]:
    now = Sum.of(numbers)
    return now._replace(matrix=MATRICES[text](len(now.left))).numbers


_VERBS: dict[str, Callable[[Any, Any, str], Any]] = {
    "": lambda kind, _, text: kind.read(text),
    "toggle": _toggle,
    "put": _put,
    "drop": _drop,
    "step": _step,
    "exchange": _exchange,
    "cell": _cell,
    "matrix": _matrix,
}


def values_of(action: Action, settings: Settings) -> dict[str, Any]:
    """The settings that the action gives, or a refusal."""
    values = {}
    for key, text in action.items():
        name, _, verb = key.replace("-", "_").partition(" ")
        if name in GROUP:
            kind = kind_of(name, settings.data.data)
            try:
                values[name] = _VERBS[verb](kind, settings.get(name), text)
            except ValueError:
                raise Refused(name, kind) from None
            require(name, values[name], settings.data.data)
    return values
