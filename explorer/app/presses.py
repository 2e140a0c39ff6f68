"""Buttons in our own HTML. Their labels may be users' text, which Streamlit's would format."""

import json
from collections.abc import Callable, Mapping

import streamlit as st

from explorer.app import session
from explorer.draw.lettering import plain
from explorer.draw.web import web_text

_component = st.components.v2.component("presses", js=web_text("presses.js"))


def button(markup: str, verb: str, *parts: object, **attributes: object) -> str:
    """`aria_label` gives aria-label, and `data_key` a key that presses it. False leaves one out."""
    press = " ".join(map(str, (verb, *parts)))
    more = "".join(
        f' {name.strip("_").replace("_", "-")}="{plain(value)}"'
        for name, value in attributes.items()
        if value is not False
    )
    return f'<button type="button" data-press="{plain(press)}"{more}>{markup}</button>'


def listen(verbs: Mapping[str, Callable[..., None]]) -> None:
    """Once on a page. A press calls its verb with its parts, as text."""

    def take(event: str, press: str) -> None:
        verb, *parts = press.split(" ")
        if verb in verbs:
            verbs[verb](*parts)

    with st.container(key="unseen-presses"):
        key = session.state().inbox.trigger(f"presses-{session.state().page}", take)
        _component(key=key, data=json.dumps(list(verbs)))
