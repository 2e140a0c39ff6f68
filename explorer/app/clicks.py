"""The settings that a click in a figure gives: see draw/scene/actions.py."""

from collections.abc import Callable
from typing import Any

from explorer.app.visitor_settings import Refused, require
from explorer.draw.pen import Action
from explorer.settings import GROUP, Settings
from explorer.settings.kinds import Whole
from explorer.topics.bilinear.by_hand import READY_MADE, Operands
from explorer.topics.bilinear.settings import MOST_TYPED
from explorer.training.options import kind_of


def _toggle(kind: Any, items: tuple, text: str) -> tuple:
    item = kind.item.read(text)
    return tuple(one for one in items if one != item) if item in items else (*items, item)


def _put(kind: Any, items: tuple, text: str) -> tuple:
    """In a list of (field, value)."""
    return tuple(dict([*items, kind.item.read(text)]).items())


def _drop(kind: Any, items: tuple, text: str) -> tuple:
    return tuple(one for one in items if one[0] != int(text))


def _step(kind: Any, now: int | None, text: str) -> int:
    return ((now or 0) + int(text)) % (kind.high + 1)


def _exchange(kind: Any, pair: tuple[int, int], text: str) -> tuple[int, ...]:
    """One field of the pair for another. The third number is the field that stood beside it."""
    old, new, beside = map(int, text.split("_"))
    kept = sum(pair) - old if old in pair else beside
    return pair if kept == new else tuple(sorted((kept, new)))


def _cell(kind: Any, numbers: tuple[float, ...], text: str) -> tuple[float, ...]:
    place, typed = text.split("_")
    return tuple(kind.item.read(typed) if n == int(place) else x for n, x in enumerate(numbers))


def _matrix(kind: Any, numbers: tuple[float, ...], text: str) -> tuple[float, ...]:
    now = Operands.of(numbers)
    return now._replace(matrix=READY_MADE[text](len(now.left))).numbers


_VERBS: dict[str, Callable[[Any, Any, str], Any]] = {
    "": lambda kind, _, text: kind.read(text),
    "toggle": _toggle,
    "put": _put,
    "drop": _drop,
    "step": _step,
    "exchange": _exchange,
    "cell": _cell,
    "matrix": _matrix,
    "size": lambda kind, numbers, text: (
        Operands.of(numbers).resized(Whole(1, MOST_TYPED).read(text)).numbers
    ),
    "clear": lambda kind, now, text: None,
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
