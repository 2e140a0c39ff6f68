"""Widgets for settings. Each takes its range from the settings' table, and its words from text."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st

from explorer.analysis.sweep import LETTERS
from explorer.app import controls, lessons, session
from explorer.app.visitor_settings import Refused
from explorer.data import UPLOAD
from explorer.settings import KIND, PRESETS, SETTINGS, Settings
from explorer.settings.declaring import key_of
from explorer.settings.kinds import Choice, Real, Switch, Whole
from explorer.topics import tab_of
from explorer.topics.parameters.settings import CRITEO
from explorer.topics.train import examples
from explorer.training.options import kind_of


def _meaning(name: str) -> str | None:
    t, key = session.text(), f"terms.{SETTINGS[name].term or name}.means"
    return t(key).replace("_", "\\_") if key in t else None  # a tooltip is Markdown


@contextmanager
def _asking(name: str) -> Iterator[None]:
    """Beside the widget's label, a ? that leads to what the setting buys, if it has an example."""
    if (example := examples.example_for(name)) is None:
        yield
        return
    t = session.text()
    with st.container(key=f"asks-{name}"):
        yield
        said = t("sweep.ask", name=LETTERS.get(name) or t(f"options.label.{name}"))
        controls.button(f"lesson-{example}", said, partial(lessons.begin, example))


def _is_swept(name: str) -> bool:
    settings = session.settings()
    on_chart = session.state().page == "train" and tab_of("train", settings) == examples.TAB
    return on_chart and name == settings.view.sweep and settings.data.data != UPLOAD


def _setting(name: str) -> dict[str, Any]:
    """While Parameters counts at Criteo's size, those sizes show in place of the visitor's own."""
    settings = session.settings()
    fixed = settings.view.criteo and session.state().page == "parameters" and name in CRITEO
    return {
        "name": name,
        "label": session.text()(f"options.label.{name}"),
        "value": CRITEO[name] if fixed else settings.get(name),
        "store": lambda new: session.change(**{name: new}),
        "disabled": fixed or _is_swept(name),
        "help": None if examples.example_for(name) else _meaning(name),
    }


def _words(name: str, options: Iterable[str] = ()) -> dict[str, str]:
    t = session.text()
    return {
        option: LETTERS[option] if option in LETTERS else t(f"options.{name}.{option}")
        for option in options or KIND[name].options
    }


def _range(name: str, disabled: bool) -> tuple[Any, Any]:
    high = session.most_fields() if name == "fields" and not disabled else KIND[name].high
    return kind_of(name, session.settings().data.data).low, high


def described(name: str) -> dict[str, Any]:
    """All that the widget of a whole number or a choice shows, for a browser to draw."""
    setting = _setting(name)
    shown = {"key": key_of(name)} | {one: setting[one] for one in ("label", "value", "disabled")}
    if isinstance(KIND[name], Choice):
        return shown | {"options": _words(name)}
    low, high = _range(name, setting["disabled"])
    return shown | {"symbol": LETTERS[name], "low": low, "high": high}


def slider(name: str, **more: Any) -> None:
    setting = _setting(name)
    low, high = _range(name, setting["disabled"])
    if low < high:
        with _asking(name):
            controls.slider(low=low, high=high, **setting, **more)
    else:
        st.caption(session.text()("options.fixed", label=setting["label"], value=setting["value"]))


def by_kind(name: str) -> None:
    """The widget that suits a setting's kind."""
    match KIND[name]:
        case Switch(between=()):
            toggle(name)
        case Choice():
            choice(name, width="stretch")
        case Whole():
            slider(name)
        case Real(step=float(step)):
            slider(name, step=step)
        case _:
            written(name)


def toggle(name: str) -> None:
    controls.toggle(**_setting(name))


def choice(name: str, **more: Any) -> None:
    setting, kind = _setting(name), KIND[name]
    setting.update(
        value=kind.write(setting["value"]),
        store=lambda word: session.change(**{name: kind.read(word)}),
    )
    with _asking(name):
        controls.segments(options=_words(name), **setting, **more)


def preset(**more: Any) -> None:
    """One is selected only while all its switches stand as it sets them."""
    settings = session.settings()
    held = (
        name
        for name, values in PRESETS.items()
        if all(settings.get(switch) == value for switch, value in values.items())
    )
    setting = _setting("preset")
    setting["value"] = next(held, None)
    setting["help"] = session.text()("app.preset")
    controls.segments(options=_words("preset"), **setting, **more)


def dropdown(name: str, options: Iterable[str]) -> None:
    controls.dropdown(options=_words(name, options), **_setting(name))


def several(name: str, options: Mapping[Any, str]) -> None:
    controls.several(
        options=options, max_selections=KIND[name].most, placeholder="", **_setting(name)
    )


def written(name: str, **more: Any) -> None:
    """A setting that is typed. If its default is None, so is an empty box.

    Streamlit's number box would turn 0.5 into 0 without a word.
    """
    setting, kind = _setting(name), KIND[name]

    def store(text: str) -> None:
        session.withdraw_refusal(name)
        try:
            empty = not text.strip() and Settings().get(name) is None
            session.change(**{name: None if empty else kind.read(text)})
        except ValueError:
            raise Refused(name, kind) from None

    setting.update(
        value="" if setting["value"] is None else kind.write(setting["value"]), store=store
    )
    with _asking(name):
        controls.text(**setting, max_chars=60, **more)
