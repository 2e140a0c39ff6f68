"""Scripts are compressed once, and all else is answered as before."""

import asyncio
import gzip

import pytest
from starlette.datastructures import Headers
from starlette.responses import Response
from streamlit.web.server.starlette.starlette_gzip_middleware import SelectiveGZipMiddleware

from explorer.app.patches import static_files

SCRIPT = b"let x = 1;\n" * 500


class Server:
    def __init__(self):
        self.reads = 0
        self.app = SelectiveGZipMiddleware(self.read)

    async def read(self, scope, receive, send):
        self.reads += 1
        await asyncio.sleep(0)
        lasting = "no-cache" if "missing" in scope["path"] else "public"
        await Response(SCRIPT, headers={"cache-control": lasting})(scope, receive, send)

    async def get(self, path, asked):
        sent = []

        async def send(message):
            sent.append(message)

        scope = {"type": "http", "method": "GET", "path": path, "headers": Headers(asked).raw}
        await self.app(scope, None, send)
        return Headers(raw=sent[0]["headers"]), sent[1]["body"]

    def visit(self, path, asked, visitors=1):
        async def together():
            return await asyncio.gather(*(self.get(path, asked) for _ in range(visitors)))

        return asyncio.run(together())


@pytest.fixture
def server():
    static_files._kept.clear()
    return Server()


@pytest.mark.parametrize("path", ["/app/static/js/index.abc.js", "/component/a/plotly.min.js"])
def test_a_class_shares_one_compressed_copy(server, path):
    asked = {"accept-encoding": "gzip, br"}
    for headers, body in server.visit(path, asked, 3) + server.visit(path, asked):
        assert gzip.decompress(body) == SCRIPT
        assert (headers["content-encoding"], headers["content-length"]) == ("gzip", str(len(body)))
        assert headers["vary"] == "Accept-Encoding" and "max-age" in headers["cache-control"]
    assert server.reads == 1


@pytest.mark.parametrize(
    ("path", "asked"),
    [
        ("/static/js/index.abc.js", {}),
        ("/static/js/index.abc.js", {"accept-encoding": "gzip", "range": "bytes=0-9"}),
        ("/static/js/missing.js", {"accept-encoding": "gzip"}),
    ],
)
def test_any_other_answer_is_neither_compressed_nor_kept(server, path, asked):
    for _ in range(2):
        [(headers, body)] = server.visit(path, asked)
        assert body == SCRIPT and "content-encoding" not in headers
    assert server.reads == 2
