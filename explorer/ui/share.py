"""A QR code that takes the room to the view on screen."""

import os
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from explorer.draw.lettering import plain
from explorer.host import requests
from explorer.ui import entry, session

VARIABLE = "CTR_EXPLORER_PUBLIC_URL"


def _only_here(name: str) -> bool:
    return (
        requests.is_loopback(name) or name in ("", "0.0.0.0", "::") or name.endswith(".localhost")
    )


def link(here: str, page: str, query: dict[str, str]) -> str | None:
    """None where the address would lead a phone to itself."""
    if public := os.environ.get(VARIABLE):
        here = f"{public.rstrip('/')}/{'' if page == entry.FRONT else page}"
    elif _only_here(urlsplit(here).hostname or ""):
        return None
    return f"{here}?{urlencode(query, safe=',')}" if query else here


def qr_button(query: dict[str, str]) -> None:
    address = link(st.context.url or "", session.state().page or "", query)
    if address is None:
        return
    t = session.text()
    menu = st.popover(t("app.qr"), key="qr", on_change="rerun")
    if menu.open:
        code = segno.make_qr(address).svg_data_uri(border=4, light="#fff")
        image = f'<img src="{plain(code)}" alt="{plain(t("app.qr"))}">'
        menu.html(f'<div class="qr">{image}<p>{plain(address)}</p></div>')
