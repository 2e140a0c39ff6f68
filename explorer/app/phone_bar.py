"""On a phone, the sidebar's main settings and its count stay at the foot of the screen.

The browser draws them: see assets/web/phone_bar.js.
"""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import streamlit as st

from explorer.app import session, widgets
from explorer.draw.web import web_text
from explorer.models import MODELS
from explorer.models.counts import total
from explorer.text import UserError

_component = st.components.v2.component(
    "phone_bar", css=web_text("phone_bar.css"), js=web_text("phone_bar.js"), isolate_styles=False
)


class _Taps:
    heard = 0  # the number of the last one


def mount(names: Sequence[str]) -> None:
    """On every page. With no names there is no bar."""
    t, taps = session.text(), session.kept(_Taps)

    def take(event: str, tap: dict[str, Any]) -> None:
        taps.heard = tap["number"]
        session.act(tap["action"])

    described = map(widgets.described, names)
    settable = [one for one in described if "options" in one or one["low"] < one["high"]]
    data = {"settings": settable, "heard": taps.heard, "count": ["", ""]}
    if shown := session.state().shown:
        words = t("app.parameters", model=MODELS[shown[-1].model].title)
        with suppress(UserError):  # the page has said why one's own model cannot be counted
            data["count"] = [f"{total(*shown):,}", words]
    _component(key=session.state().inbox.trigger("phone-bar", take), data=json.dumps(data))
