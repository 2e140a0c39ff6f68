"""The one component: it shows a Figure, plays its replay, and passes clicks back."""

import json
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from threading import Lock
from typing import Any

import streamlit as st
from cachetools import LRUCache

from explorer.app import session
from explorer.app.server import scripts
from explorer.draw.figure import NARROWEST, WIDTH, Figure
from explorer.draw.lettering import html_terms, plain
from explorer.draw.pen import Action
from explorer.draw.terms import Finder
from explorer.draw.web import web_text
from explorer.export.sheets import to_csv
from explorer.settings.limits import MB
from explorer.topics.view import View, Viewing
from explorer.training.store import storable

_component = st.components.v2.component(
    "figure",
    css=web_text("terms.css", "figure.css"),
    js=web_text("plots.js", "figure.js"),
)

_shared: LRUCache[Hashable, bytes] = LRUCache(6 * MB, getsizeof=len)
_lock = Lock()


class Saves(list[dict[str, Any]]):
    """The files that the visitor has asked for since the page was last drawn."""


def show(
    figure: Figure,
    key: str = "figure",
    tools: bool = True,  # the line under it: the replay, the summary and the downloads
    on_act: Callable[[Action], None] = session.act,
    keys: Mapping[str, Action] | None = None,  # what these keys do, anywhere on the page
    still: bool = False,  # it answers no click
    widest: int = WIDTH,  # more room than this enlarges it
    frame_ms: int = 350,  # how long a replay shows each frame
    player_first: bool = False,  # playing is the point, so its button stands above the picture
    wording: tuple[tuple[str, str], ...] = (),  # for a player whose frames are not of training
) -> bytes:
    """Returns what it sent."""
    t, saves, width = session.text(), session.kept(Saves), min(session.state().width, widest)
    sheet = figure.sheet(width, not still, Finder(t))
    words = ("play", "pause", "scrub", "save", "plot.zoom", "plot.pan", "plot.reset")
    data = sheet._asdict() | {
        "width": width,
        "widths": [NARROWEST, widest],
        "plotly": scripts.plotly_url() if sheet.plots else None,
        "keys": keys or {},
        "still": still,
        "name": figure.name,
        "summary": figure.summary,
        "explained": html_terms(figure.summary, Finder(t), plain),
        "untrained": bool(figure.caveat),
        "frames": [frame._asdict() for frame in figure.frames],
        "frame": figure.frame,
        "frameMs": frame_ms,
        "playerFirst": player_first,
        "tools": tools,
        "words": {word: t(f"figure.{word}") for word in words}
        | ({"play": t("figure.play_first")} if player_first else {})
        | dict(wording),
        "lang": t.lang,
        "files": [
            asked | {"content": _file(figure, asked["kind"])}
            for asked in saves
            if asked["name"] == figure.name
        ],
    }
    # Streamlit passes bytes on as they are. A dict it would search for tables, importing pandas.
    sent = json.dumps(data).encode()
    _mount(sent, key, on_act)
    return sent


def show_view(
    view: View,
    now: Viewing,
    on_act: Callable[[Action], None] = session.act,
    remark: str = "",  # follows the summary
    **look: Any,  # for `show`
) -> None:
    """A class opens the same views together, so each is drawn once for all who look at it.

    Only a finished picture of built-in data and models is shared, and never with a download in it.
    """
    public = not now.dataset.private and all(map(storable, now.requests))
    shares = public and all(now.runs) and not session.kept(Saves)
    same = view, now.t, now.settings, session.state().width, remark, *look.items()
    with _lock:
        sent = _shared.get(same) if shares else None
    if sent:
        _mount(sent, "figure", on_act)
        return
    figure = view.draw(now)
    figure = replace(figure, summary=f"{figure.summary} {remark}") if remark else figure
    sent = show(figure, on_act=on_act, **look)
    if shares and len(sent) < _shared.maxsize / 4:
        with _lock:
            _shared[same] = sent


def _mount(sent: bytes, key: str, on_act: Callable[[Action], None]) -> None:
    saves, state = session.kept(Saves), session.state()

    def take(event: str, value: Any) -> None:
        if event == "width":
            state.width = min(max(int(value), NARROWEST), WIDTH)
        else:
            (saves.append if event == "save" else on_act)(value)

    _component(key=state.inbox.trigger(key, take, automatic="width"), data=sent)


def _file(figure: Figure, kind: str) -> str:
    if kind != "csv":
        return figure.svg()
    heading = [[figure.caveat]] if figure.caveat else []
    columns = session.text().items("figure.csv_columns")
    return to_csv([*heading, columns, *figure.numbers()]).decode()
