"""Scripts, style sheets and fonts, compressed once and then sent from memory.

Left to itself, Streamlit sends its own uncompressed, and compresses Plotly again for each visitor.
"""

import asyncio
import gzip
import re
from typing import NamedTuple

from cachetools import LRUCache
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.web.server.starlette.starlette_gzip_middleware import SelectiveGZipMiddleware

from explorer.app.patches import require_call, require_use
from explorer.settings.limits import MB

_FILE = re.compile(r"/(static|component)/[^/]+/[^/]+\.(js|css|woff2)$")
_SPECIAL = ("range", "if-none-match", "if-modified-since")  # these ask for less than the file
FOR_GOOD = "public, immutable, max-age=31536000"  # each of their paths names a version
ENTRY = 2_000  # bytes for a file's headers and the objects around it


class _Answer(NamedTuple):
    status: int
    headers: Headers
    body: bytes

    @property
    def lasts(self) -> bool:
        """A file that is missing is answered with the app's page, which is not to be kept."""
        return self.status == 200 and self.headers.get("cache-control", "").startswith("public")

    def compressed(self) -> "_Answer":
        body, headers = gzip.compress(self.body, 6, mtime=0), self.headers.mutablecopy()
        headers.update({"content-encoding": "gzip", "content-length": str(len(body))})
        headers["cache-control"] = FOR_GOOD
        headers.add_vary_header("Accept-Encoding")
        del headers["accept-ranges"]
        if tag := headers.get("etag"):
            headers["etag"] = f"W/{tag}"
        return _Answer(self.status, headers, body)


_Key = tuple[str, str | None]  # the path, and the origin, on which the headers may depend
_kept: LRUCache[_Key, _Answer] = LRUCache(6 * MB, getsizeof=lambda one: ENTRY + len(one.body))
_coming: dict[_Key, asyncio.Task[_Answer]] = {}  # so that a class that comes at once waits for one


async def _fetch(app: ASGIApp, scope: Scope, key: _Key) -> _Answer:
    messages: list[Message] = []

    async def take(message: Message) -> None:
        messages.append(message)

    try:
        # Others may be waiting for it, so it never hears that this visitor has left.
        await app({**scope, "extensions": {}}, asyncio.Future, take)
        start, *parts = messages
        body = b"".join(part.get("body", b"") for part in parts)
        answer = _Answer(start["status"], MutableHeaders(raw=[*start["headers"]]), body)
        if answer.lasts:
            answer = await asyncio.to_thread(answer.compressed)
            if _kept.getsizeof(answer) <= _kept.maxsize:
                _kept[key] = answer
        return answer
    finally:
        del _coming[key]


_call = SelectiveGZipMiddleware.__call__


def _wants_whole_file(scope: Scope) -> bool:
    if scope.get("method") != "GET" or not _FILE.search(scope["path"]):
        return False
    asked = Headers(scope=scope)
    return "gzip" in asked.get("accept-encoding", "") and not any(one in asked for one in _SPECIAL)


async def _serve(self: SelectiveGZipMiddleware, scope: Scope, receive: Receive, send: Send) -> None:
    if not _wants_whole_file(scope):
        await _call(self, scope, receive, send)
        return
    key = scope["path"], Headers(scope=scope).get("origin")
    if (answer := _kept.get(key)) is None:
        if key not in _coming:
            _coming[key] = asyncio.create_task(_fetch(self.app, scope, key))
        answer = await asyncio.shield(_coming[key])
    headers = [*answer.headers.raw]  # other middleware may add this visitor's cookie
    await send({"type": "http.response.start", "status": answer.status, "headers": headers})
    await send({"type": "http.response.body", "body": answer.body})


require_call(_call, "self", "scope", "receive", "send")
require_use(SelectiveGZipMiddleware.__init__, "app")
SelectiveGZipMiddleware.__call__ = _serve  # type: ignore[method-assign]
