"""Widgets for settings. Each takes its range from the settings' table, and its words from text."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from explorer.kinds import Whole
from explorer.options import BadValue
from explorer.settings import KIND
from explorer.ui import session


def bound(name: str, value: Any, store: Callable[[Any], None], place: str = "") -> dict[str, Any]:
    """A widget's arguments, which make it show `value` and pass each change to `store`."""
    key = f"{place}{name}-{session.text().lang}"  # a widget remembers its options by their labels
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: store(st.session_state[key])}


def _setting(name: str, place: str = "") -> dict[str, Any]:
    value = session.settings().get(name)
    arguments = bound(name, value, lambda new: session.change(**{name: new}), place)
    return {"label": session.text()(f"options.label.{name}"), **arguments}


def _words(name: str) -> Callable[[Any], str]:
    t = session.text()
    return lambda option: t(f"options.{name}.{option}")


def slider(name: str, high: int | None = None, place: str = "", **more: Any) -> None:
    low, high = KIND[name].low, high or KIND[name].high
    if low < high:
        st.slider(min_value=low, max_value=high, **_setting(name, place), **more)


def number(name: str, place: str = "", **more: Any) -> None:
    """For a setting that may be None, pass value=None."""
    kind = KIND[name]
    style: dict[str, Any] = {} if isinstance(kind, Whole) else {"format": "%g"}
    st.number_input(
        min_value=kind.low, max_value=kind.high, **_setting(name, place), **style, **more
    )


def toggle(name: str) -> None:
    st.toggle(**_setting(name))


def choice(name: str, options: Sequence[str] = (), place: str = "", **more: Any) -> None:
    arguments = {"format_func": _words(name), **_setting(name, place), **more}
    st.segmented_control(options=options or KIND[name].options, required=True, **arguments)


def dropdown(name: str, options: Sequence[str] = (), **more: Any) -> None:
    st.selectbox(
        options=options or KIND[name].options, format_func=_words(name), **_setting(name), **more
    )


def written(name: str) -> None:
    """A setting typed as the URL writes it."""
    value = KIND[name].write(session.settings().get(name))

    def store(text: str) -> None:
        try:
            session.change(**{name: KIND[name].read(text)})
        except ValueError:
            session.state().problems.append(BadValue(name, text, KIND[name]))

    st.text_input(
        session.text()(f"options.label.{name}"), max_chars=60, **bound(name, value, store)
    )
