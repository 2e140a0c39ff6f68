"""The moment at which the server listens. Until then, nobody knows which port it will find free."""

import os
from collections.abc import Callable

import streamlit as st
from streamlit.web import bootstrap
from streamlit.web.server import server_util

from explorer.app.patches import require_call, require_use

PUBLIC_URL = "CTR_EXPLORER_PUBLIC_URL"


def when_listening(tell: Callable[[str], None]) -> None:
    """`tell` gets the app's address, after Streamlit has printed its own."""
    print_url = bootstrap._print_url

    def print_both(is_running_hello: bool) -> None:
        print_url(is_running_hello)
        host = server_util.get_display_address(st.get_option("server.address"))
        address = server_util.get_url(f"[{host}]" if ":" in host else host)
        tell((os.environ.get(PUBLIC_URL) or address).rstrip("/"))

    bootstrap._print_url = print_both


require_call(bootstrap._print_url, "is_running_hello")
require_use(bootstrap._on_server_start, "_print_url")
require_call(server_util.get_display_address, "address")
require_call(server_util.get_url, "host_ip")
