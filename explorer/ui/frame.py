"""What every page needs of the browser: see assets/web/frame.js."""

import json

import streamlit as st

from explorer.text import Text, catalogue
from explorer.ui import session
from explorer.ui.entry import web_file

_component = st.components.v2.component("frame", js=web_file("frame.js"))


def mount() -> None:
    t, state = session.text(), session.state()
    keys = [key for key in catalogue(t.lang) if key.startswith("streamlit.")]
    hints = [(Text()(key, n="{n}"), t(key, n="{n}")) for key in keys]
    data = {"lang": t.lang, "token": state.token, "hints": hints}
    key = state.inbox.trigger("frame", lambda _, token: session.resume(token), automatic="resume")
    _component(key=key, data=json.dumps(data))
