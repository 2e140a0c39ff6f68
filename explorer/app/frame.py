"""What every page needs of the browser: see assets/web/frame.js."""

import json
from functools import cache

import streamlit as st

from explorer.app import session
from explorer.draw.lettering import html_meaning
from explorer.draw.terms import meanings
from explorer.draw.web import web_text
from explorer.text import Text, catalogue

_component = st.components.v2.component("frame", js=web_text("terms.js", "frame.js"))


@cache
def _words(t: Text) -> str:
    """As JSON."""
    keys = [key for key in catalogue(t.lang) if key.startswith("streamlit.")]
    hints = [(Text()(key, n="{n}"), t(key, n="{n}")) for key in keys]
    cards = {term: html_meaning(*said) for term, said in meanings(t).items()}
    labels = {name: t(f"app.{name}") for name in ("drawer", "bare_drawer")}
    return json.dumps({"lang": t.lang, "hints": hints, "meanings": cards, **labels})


def mount() -> None:
    t, state = session.text(), session.state()
    view = session.settings().view
    tab = state.page in ("lab", "lecture") and view.tab
    place = f"{state.page} {view.beat} {view.reveal} {view.step} {tab}"
    data = f"[{_words(t)}, {json.dumps({'token': state.token, 'place': place})}]"
    key = state.inbox.trigger("frame", lambda _, token: session.resume(token), automatic="resume")
    _component(key=key, data=data.encode())  # text would be encoded again, twice
