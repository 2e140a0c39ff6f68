"""Streamlit's widgets, each showing a value and passing what its user changes to `store`.

A `store` runs before the page is drawn, perhaps several changes after the widget was. So it reads
the state as it is then, and may refuse with a UserError.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from explorer.app import session

T = TypeVar("T")
Store = Callable[[Any], None]


def _key(name: str, reported: Any, take: Store, shape: Any = None) -> str:
    return session.state().inbox.widget(name, reported, take, shape)


def button(name: str, label: str, do: Callable[[], None], **more: Any) -> None:
    st.button(label, key=session.state().inbox.trigger(name, do), **more)


def toggle(name: str, label: str, value: bool, store: Store, **more: Any) -> None:
    st.toggle(label, value, key=_key(name, value, store), **more)


def slider(
    name: str, label: str, value: float, store: Store, low: float, high: float, **more: Any
) -> None:
    number = type(low)
    key = _key(name, [round(value, 6)], lambda sent: store(number(sent[0])), (low, high))
    st.slider(label, low, high, number(value), key=key, **more)


def text(name: str, label: str, value: str, store: Store, **more: Any) -> None:
    st.text_input(label, value, key=_key(name, value, store), autocomplete="off", **more)


def _picked(options: Mapping[T, str], labels: Iterable[str]) -> list[T]:
    """A browser reports an option by its label."""
    known = {label: option for option, label in options.items()}
    return [known[label] for label in labels if label in known]


def _one(options: Mapping[T, str], store: Store) -> Callable[[Iterable[str]], None]:
    def take(labels: Iterable[str]) -> None:
        for option in _picked(options, labels):
            store(option)

    return take


def _listed(name: str, options: Mapping[T, str], value: T | None, store: Store) -> dict[str, Any]:
    take, chosen = _one(options, store), value in options
    return {
        "options": list(options),
        "index": list(options).index(value) if chosen else None,  # type: ignore[arg-type]
        "format_func": options.__getitem__,
        "key": _key(name, options.get(value), lambda sent: take([sent]), chosen),  # type: ignore[arg-type]
    }


def dropdown(
    name: str, label: str, value: T | None, store: Store, options: Mapping[T, str], **more: Any
) -> None:
    """`options` gives each one's words. A value that is not among them leaves it empty."""
    st.selectbox(label, **_listed(name, options, value, store), **more)


def radio(
    name: str, label: str, value: T | None, store: Store, options: Mapping[T, str], **more: Any
) -> None:
    st.radio(label, **_listed(name, options, value, store), **more)


def segments(
    name: str, label: str, value: T | None, store: Store, options: Mapping[T, str], **more: Any
) -> None:
    st.segmented_control(
        label,
        list(options),
        default=value,
        format_func=options.__getitem__,
        required=True,
        key=_key(name, [] if value is None else [options[value]], _one(options, store)),
        **more,
    )


def several(
    name: str, label: str, value: Iterable[T], store: Store, options: Mapping[T, str], **more: Any
) -> None:
    chosen = list(value)
    reported = [options[one] for one in chosen]
    st.multiselect(
        label,
        list(options),
        default=chosen,
        format_func=options.__getitem__,
        select_all=False,
        key=_key(name, reported, lambda sent: store(tuple(_picked(options, sent)))),
        **more,
    )


class _Picks(dict[str, str]):
    pass


def pick(name: str, label: str, options: list[str], **more: Any) -> str:
    """A drop-down that only says what to look at. Returns what it shows."""
    picks = session.kept(_Picks)
    now = picks[name] if picks.get(name) in options else options[0]
    store = partial(picks.__setitem__, name)
    dropdown(name, label, now, store, {option: option for option in options}, **more)
    return now
