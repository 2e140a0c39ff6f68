"""The one component: it shows a Figure, plays its replay, and passes clicks back."""

import json
import secrets
from collections.abc import Callable, Mapping
from functools import cache

import streamlit as st

from explorer.export.sheets import to_csv
from explorer.figures.canvas import Action, Figure
from explorer.paths import ASSETS
from explorer.ui import session


@cache
def web_file(name: str) -> str:
    return (ASSETS / "web" / name).read_text(encoding="utf-8")


_component = st.components.v2.component(
    "figure", css=web_file("figure.css"), js=web_file("figure.js")
)


def show(
    figure: Figure,
    key: str = "figure",
    tools: bool = True,  # the line under it: the replay, the summary and the downloads
    on_act: Callable[[dict[str, str]], None] = session.act,
    keys: Mapping[str, Action] | None = None,  # what these keys do, anywhere on the page
    still: bool = False,  # it answers no click
) -> None:
    t = session.text()

    def act() -> None:
        on_act(st.session_state[key]["act"])

    def save() -> None:
        st.session_state[f"save-{key}"] = st.session_state[key]["save"]

    data = {
        "html": figure.html(controls=not still),
        "keys": keys or {},
        "still": still,
        "name": figure.name,
        "summary": figure.summary,
        "untrained": bool(figure.caveat),
        "frames": figure.frames,
        "tools": tools,
        "words": {word: t(f"figure.{word}") for word in ("play", "pause", "scrub", "save")},
        "lang": t.lang,
    }
    if kind := st.session_state.pop(f"save-{key}", None):
        heading = [[figure.caveat]] if figure.caveat else []
        rows = [*heading, t.items("figure.csv_columns"), *figure.numbers()]
        content = to_csv(rows).decode() if kind == "csv" else figure.svg()
        data["file"] = {"kind": kind, "content": content, "id": secrets.token_hex(4)}
    # As one string, Streamlit does not search the data for tables, which would import pandas.
    _component(key=key, data=json.dumps(data), on_act_change=act, on_save_change=save)
