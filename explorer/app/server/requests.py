"""Which limits a request gets. Listening on loopback proves nothing: a proxy may stand in front."""

import os
from collections.abc import Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit

import streamlit as st

from explorer.settings.limits import DEDICATED_LIMITS, LOCAL, SHARED_LIMITS, VARIABLE, Limits

FORWARDING = ("forwarded", "via", "real-ip", "client-ip", "connecting-ip")  # in a header's name


def is_loopback(host: str | None) -> bool:
    try:
        return ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def _hostname(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def limits_for(headers: Mapping[str, str]) -> Limits:
    """A shared host's, unless the owner said otherwise or the request is from this machine."""
    said, sent = os.environ.get(VARIABLE), {name.lower(): v for name, v in headers.items()}
    here = f"//{sent.get('host', '')}"
    hosts = (
        st.get_option("server.address"),
        _hostname(here),
        _hostname(sent.get("origin", here)),
    )
    forwarded = any(word in name for name in sent for word in FORWARDING)
    direct = all(map(is_loopback, hosts)) and not forwarded
    return DEDICATED_LIMITS if said == "own" or (said == LOCAL and direct) else SHARED_LIMITS
