"""What is pressed or typed while the connection is down arrives later: see assets/web/outbox.js."""

import json

import streamlit as st

from explorer.app import session
from explorer.app.patches.inbox import OUTBOX
from explorer.draw.web import web_text

_component = st.components.v2.component(
    "outbox", css=web_text("outbox.css"), js=web_text("outbox.js"), isolate_styles=False
)


def mount(ready: bool) -> None:
    """A new session gets the copies only once it is `ready` to do them."""
    inbox = session.state().inbox
    data = {"visit": inbox.visit if ready else None, "heard": inbox.heard}
    _component(key=OUTBOX, data=json.dumps(data | {"offline": session.text()("outbox.offline")}))
