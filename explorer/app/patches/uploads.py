"""Files on their way in. Each counts from its first byte, and one without room is never held."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from starlette.datastructures import FormData, Headers, UploadFile
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.runtime import Runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager

from explorer import heap
from explorer.app.patches import require, require_call, require_use
from explorer.app.server import memory
from explorer.app.server.memory import Budget
from explorer.app.server.requests import limits_for
from explorer.settings.limits import MB

ENVELOPE = 10_000  # bytes of a request around its file
GROWTH = 1.25  # a usual table in memory, over its file
SMALL = 1_100_000  # bytes. Such a file may be a deck, so its page decides whether it has room.
# The browser would show an HTTP error as a bare number. So the page gets an empty file of this
# type instead, and gives the reason.
REFUSED = "application/x-no-room"


def expected(file_bytes: int) -> int:
    return int(GROWTH * file_bytes)


def refusal(content_type: str) -> tuple[int, int] | None:
    """What a refused file needed, and what there was."""
    match content_type.split(";"):
        case [kind, needs, share] if kind == REFUSED and all(map(_is_size, (needs, share))):
            return int(needs), int(share)
    return None


def _is_size(text: str) -> bool:
    return text.isdecimal() and len(text) < 16


@dataclass(eq=False)
class _Arriving:
    nbytes: int = 0


class _Arrived:
    """Files that Streamlit holds until their page takes them."""

    @property
    def nbytes(self) -> int:
        files: Any = Runtime.instance().uploaded_file_mgr
        return expected(files._total_bytes)


class _NoRoom(Exception):
    pass


_arrived = _Arrived()


async def receive(
    parser: MultiPartParser, parse: Callable[[MultiPartParser], Awaitable[FormData]], budget: Budget
) -> FormData:
    chunks, arriving = parser.stream, _Arriving()
    declared, received, share = int(parser.headers.get("content-length", 0)), 0, 0
    budget.count_table(_arrived)
    budget.count_table(arriving)

    async def counted() -> AsyncGenerator[bytes, None]:
        nonlocal received, share
        async for chunk in chunks:
            size = max(declared, received := received + len(chunk))  # a proxy may declare none
            if expected(size) > arriving.nbytes:
                if size > SMALL and expected(size) > (share := budget.share(arriving)):
                    raise _NoRoom
                arriving.nbytes = expected(size)
            yield chunk

    parser.stream = counted()
    try:
        return await parse(parser)
    except _NoRoom:
        pass
    finally:
        arriving.nbytes = 0
        heap.return_free_memory()  # a buffer that grows leaves holes behind it
    async for chunk in chunks:  # a browser hears no answer until it has sent everything
        received += len(chunk)
    headers = Headers({"content-type": f"{REFUSED};{expected(received)};{share}"})
    return FormData([("file", UploadFile(BytesIO(), filename="refused", headers=headers))])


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
    return await receive(parser, _parse, memory.budget(most))


require_call(_parse, "self")
require_use(_parse, "stream", "headers")
require(hasattr(MultiPartParser, "spool_max_size"), "MultiPartParser.spool_max_size")
require_use(MemoryUploadedFileManager.add_file, "_total_bytes")
MultiPartParser.parse = _parse_within_limits  # type: ignore[method-assign, assignment]
MultiPartParser.spool_max_size = 0  # else any upload over 1 MB is written to a temporary file
config.set_option("server.maxUploadSize", limits_for({"host": "localhost"}).file_bytes // MB)
