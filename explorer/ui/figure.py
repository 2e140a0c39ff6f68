"""The one component: it shows a Figure, plays its replay, and passes clicks back."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from explorer.draw.canvas import Action, Figure
from explorer.export.sheets import to_csv
from explorer.ui import session
from explorer.ui.entry import web_file

_component = st.components.v2.component(
    "figure", css=web_file("figure.css"), js=web_file("figure.js")
)


class Saves(list[dict[str, Any]]):
    """The files that the visitor has asked for since the page was last drawn."""


def show(
    figure: Figure,
    key: str = "figure",
    tools: bool = True,  # the line under it: the replay, the summary and the downloads
    on_act: Callable[[Action], None] = session.act,
    keys: Mapping[str, Action] | None = None,  # what these keys do, anywhere on the page
    still: bool = False,  # it answers no click
) -> None:
    t, saves = session.text(), session.kept(Saves)

    def take(event: str, value: Any) -> None:
        (saves.append if event == "save" else on_act)(value)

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
        "files": [
            asked | {"content": _file(figure, asked["kind"], asked["frame"])}
            for asked in saves
            if asked["name"] == figure.name
        ],
    }
    # As one string, Streamlit does not search the data for tables, which would import pandas.
    _component(key=session.state().inbox.trigger(key, take), data=json.dumps(data))


def _file(figure: Figure, kind: str, frame: int) -> str:
    if kind != "csv":
        return figure.svg(frame)
    heading = [[figure.caveat]] if figure.caveat else []
    columns = session.text().items("figure.csv_columns")
    return to_csv([*heading, columns, *figure.numbers(frame)]).decode()
