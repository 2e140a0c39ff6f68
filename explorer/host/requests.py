"""Which limits a request gets. Listening on loopback proves nothing: a proxy may stand in front."""

import os
from collections.abc import AsyncGenerator, Mapping
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import FormData
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser
from streamlit import config

from explorer.host import arrivals, memory
from explorer.limits import LOCAL, MB, OWN, SHARED, VARIABLE, Limits

FORWARDING = ("forwarded", "via", "real-ip", "client-ip", "connecting-ip")  # in a header's name
ENVELOPE = 10_000  # bytes of a request around its file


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
    own = f"//{sent.get('host', '')}"
    hosts = config.get_option("server.address"), _hostname(own), _hostname(sent.get("origin", own))
    forwarded = any(word in name for name in sent for word in FORWARDING)
    direct = all(map(is_loopback, hosts)) and not forwarded
    return OWN if said == "own" or (said == LOCAL and direct) else SHARED


async def _at_most(most: int, chunks: AsyncGenerator[bytes, None]) -> AsyncGenerator[bytes, None]:
    async for chunk in chunks:
        if (most := most - len(chunk)) < 0:
            raise HTTPException(413, "File too large")
        yield chunk


_parse = MultiPartParser.parse


async def _parse_within_limits(parser: MultiPartParser) -> FormData:
    """An uploader's own limit binds only the browser, and Streamlit's is the same for everyone."""
    most = limits_for(parser.headers)
    parser.stream = _at_most(most.file_bytes // MB * 2**20 + ENVELOPE, parser.stream)
    return await arrivals.receive(parser, _parse, memory.budget(most))


MultiPartParser.parse = _parse_within_limits  # type: ignore[method-assign, assignment]
MultiPartParser.spool_max_size = 0  # else any upload over 1 MB is written to a temporary file
config.set_option("server.maxUploadSize", limits_for({"host": "localhost"}).file_bytes // MB)
