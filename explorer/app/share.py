"""A QR code that takes the room to the view on screen."""

import os
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from explorer.app import entry, session
from explorer.app.patches import startup
from explorer.app.server import requests
from explorer.draw.lettering import plain

VARIABLE = startup.PUBLIC_URL


def _only_here(name: str) -> bool:
    return (
        requests.is_loopback(name) or name in ("", "0.0.0.0", "::") or name.endswith(".localhost")
    )


def _address(root: str, page: str, query: dict[str, str]) -> str:
    path = f"{root.rstrip('/')}/{'' if page == entry.FRONT else page}"
    return f"{path}?{urlencode(query, safe=',')}" if query else path


def _root() -> str:
    """The app's address, as this browser has it."""
    return (st.context.url or "").rstrip("/").removesuffix(f"/{session.state().page}")


def here(page: str, query: dict[str, str] | None = None) -> str:
    return _address(_root(), page, query or {})


def link(page: str, query: dict[str, str], root: str | None = None) -> str | None:
    """For other devices. None where the address would lead a phone to itself."""
    if public := os.environ.get(VARIABLE):
        return _address(public, page, query)
    root = root or _root()
    return None if _only_here(urlsplit(root).hostname or "") else _address(root, page, query)


def qr_image(address: str) -> str:
    code = segno.make_qr(address).svg_data_uri(border=4, light="#fff")
    return f'<img src="{plain(code)}" alt="{plain(session.text()("app.qr"))}">'


def qr_button(query: dict[str, str]) -> None:
    address = link(session.state().page or "", query)
    if address is None:
        return
    menu = st.popover(session.text()("app.qr"), key="qr", on_change="rerun")
    if menu.open:
        menu.html(f'<div class="qr">{qr_image(address)}<p>{plain(address)}</p></div>')
