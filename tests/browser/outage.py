"""A connection that a test can cut."""

from contextlib import contextmanager

from playwright.sync_api import expect

_SOCKET = """window.WebSocket = class extends WebSocket {
  constructor(...given) { super(...given); window.socket = this; }
  send(data) { if (!this.mute) super.send(data); }
  addEventListener(type, listener) {
    super.addEventListener(type, (event) => (this.deaf && type === "message") || listener(event));
  }
}"""


def cuttable(page):
    """From the next page that is loaded."""
    page.add_init_script(_SOCKET)


def unnoticed(page, way="mute"):
    """The line seems open, but what is sent (mute) or what is answered (deaf) never arrives."""
    page.evaluate(f"socket.{way} = true")


def connected(page, wanted=True):
    app = expect(page.get_by_test_id("stApp"))
    check = app.to_have_attribute if wanted else app.not_to_have_attribute
    check("data-test-connection-state", "CONNECTED")


@contextmanager
def cut(page):
    page.route("**/_stcore/**", lambda route: route.abort())  # offline, a busy socket cannot close
    page.evaluate("socket.close()")
    connected(page, False)
    yield
    page.unroute("**/_stcore/**")
    connected(page)
