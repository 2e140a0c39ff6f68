"""The moment at which the server listens. Until then, nobody knows which port it will find free."""

import os
from collections.abc import Callable

from streamlit import config
from streamlit.web import bootstrap
from streamlit.web.server import server_util

PUBLIC_URL = "CTR_EXPLORER_PUBLIC_URL"


def when_listening(tell: Callable[[str], None]) -> None:
    """`tell` gets the app's address, after Streamlit has printed its own."""
    print_url = bootstrap._print_url

    def print_both(is_running_hello: bool) -> None:
        print_url(is_running_hello)
        host = server_util.get_display_address(config.get_option("server.address"))
        own = server_util.get_url(f"[{host}]" if ":" in host else host)
        tell((os.environ.get(PUBLIC_URL) or own).rstrip("/"))

    bootstrap._print_url = print_both
