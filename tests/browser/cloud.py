"""A proxy on loopback that shows the app as Community Cloud is reported to: see cloud.html."""

import shutil
import socket
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

INNER = "/~/+"
OUTER_PAGE = Path(__file__).with_name("cloud.html").read_bytes()


def _pipe(source, target):
    with suppress(OSError, ValueError):
        shutil.copyfileobj(source, target)


class _Proxy(BaseHTTPRequestHandler):
    rbufsize = 0  # so that what follows the headers is passed on as it comes

    def do_GET(self):
        if self.path.startswith(INNER):
            return self._forward()
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        return self.wfile.write(OUTER_PAGE)

    def _forward(self):
        headers = dict(self.headers) | {"X-Forwarded-For": "203.0.113.9"}
        headers |= {} if "Upgrade" in headers else {"Connection": "close"}
        lines = [f"GET {self.path.removeprefix(INNER)} HTTP/1.1", *map(": ".join, headers.items())]
        with socket.create_connection(self.server.app) as app:
            app.sendall("\r\n".join([*lines, "", ""]).encode())
            threading.Thread(target=self._pass_on, args=[app], daemon=True).start()
            _pipe(app.makefile("rb", 0), self.wfile)

    def _pass_on(self, app):
        with suppress(OSError):
            _pipe(self.rfile, app.makefile("wb", 0))
            app.shutdown(socket.SHUT_RDWR)

    def log_message(self, *_):
        pass


@contextmanager
def framing(url):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Proxy) as proxy:
        proxy.app = "127.0.0.1", urlsplit(url).port
        proxy.socket.listen(100)
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}"
        finally:
            proxy.shutdown()
