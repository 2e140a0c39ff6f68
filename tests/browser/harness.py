"""A real server on loopback, and Chromium. The benchmarks use these too."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Error, expect, sync_playwright

from explorer.app.entry import MENU
from explorer.text import Text
from tests.cache import own_cache

ROOT = Path(__file__).parents[2]
PATIENCE = int(os.environ.get("TEST_PATIENCE", 60_000))  # ms
expect.set_options(timeout=PATIENCE)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def streamlit_command(port, *options):
    return [
        *(sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless", "true"),
        *("--server.address", "127.0.0.1", "--server.port", str(port), *options),
    ]


@contextmanager
def serving(command=None, port=None, cwd=ROOT, **environment):
    """Yields the server's process, with its `url`. Nothing has been asked of it yet.

    Unless the environment says otherwise, its store is empty, it trains nothing ahead, and it
    starts no worker.
    """
    port = port or free_port()
    command = command or streamlit_command(port)
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("CTR_EXPLORER_")}
    with own_cache() as cache:
        usual = {"CTR_EXPLORER_CACHE": cache, "CTR_EXPLORER_AHEAD": "0", "CTR_EXPLORER_CORES": "1"}
        process = subprocess.Popen(
            command, cwd=cwd, env=inherited | usual | environment, stdout=subprocess.DEVNULL
        )
        process.url = f"http://127.0.0.1:{port}"
        try:
            for _ in range(1200):
                assert process.poll() is None, "The server stopped."
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield process
        finally:
            process.kill()
            process.wait()


def tampered(code, *options, **environment):
    """A shared host that runs `code` before it starts."""
    port, start = free_port(), "import runpy; runpy.run_module('streamlit', run_name='__main__')"
    command = [sys.executable, "-c", f"{code}\n{start}", "run", "app.py", "--server.headless=true"]
    return serving(
        [*command, "--server.address=127.0.0.1", f"--server.port={port}", *options],
        port,
        **environment,
    )


@contextmanager
def chromium():
    """The headless shell opens a new visitor's tab in well under the full browser's time."""
    path = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell")
    assert path, "Install Debian's chromium-headless-shell, or set CHROMIUM to any Chromium's path."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )
        yield browser
        browser.close()


@contextmanager
def tab(browser, width=1280, height=720, **options):
    """A new visitor. It fails on a script error, a traceback, or a request to another machine."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    context.set_default_timeout(PATIENCE)
    context.add_init_script(_NOTE_QUESTIONS)
    page, faults = context.new_page(), []
    local = ("http://127.0.0.1:", "data:", "blob:")
    page.on("request", lambda r: r.url.startswith(local) or faults.append(r.url))
    page.on("pageerror", lambda error: faults.append(str(error)))
    try:
        yield page
        assert page.get_by_test_id("stException").count() == 0
        assert not faults
    finally:
        with suppress(Error):
            _stop_training(page)
        context.close()


def _stop_training(page):
    """Runs outlast their tab, and would slow the tests that share its server."""
    stops = page.locator('[class*="st-key-stop-"] button:enabled')
    if stops.evaluate_all("(all) => all.map((stop) => stop.click()).length"):
        stops.first.wait_for(state="detached", timeout=5000)


def slow_line(page, latency=300):
    """Milliseconds there and back, from the next page that is loaded."""
    script = Path(__file__).with_name("line.js").read_text(encoding="utf-8")
    page.add_init_script(f"{script}\nline.latency = {latency};")


def settle(page):
    """Wait until the script has run and something is drawn."""
    page.locator(".picture svg, .message, .lead").first.wait_for()
    page.locator(".picture:empty").wait_for(state="detached")  # it is asking for its width
    page.wait_for_timeout(150)
    page.wait_for_function(_IDLE)
    page.wait_for_timeout(150)


def show(page, address):
    """Open a link as Back does, which takes a fifth of the time of loading the app again."""
    if page.url.split("/")[:3] != address.split("/")[:3]:
        page.goto(address)
    else:
        page.evaluate(_AS_BACK, address)
        page.wait_for_function(_IDLE)
    settle(page)


def trained(page):
    page.locator(".badge.trained").wait_for()
    page.locator('.figure[data-untrained="false"] svg').first.wait_for()
    settle(page)


def choose(page, box, option):
    """Open a drop-down and pick. It closes if the page scrolls, as the click itself may make it."""
    wanted = page.get_by_role("option", name=option, exact=True)
    for _ in range(5):
        if not wanted.is_visible():
            box.click()
            page.wait_for_timeout(500)
    wanted.click()


def go(page, name):
    """To a page, through the menu at the top."""
    t = Text(page.evaluate("document.documentElement.lang"))
    if group := next(group for group, names in MENU.items() if name in names):
        page.get_by_test_id("stTopNavSection").filter(has_text=t(f"app.menu.{group}")).first.click()
    page.get_by_role(
        "menuitem" if group else "link", name=t(f"app.page.{name}"), exact=True
    ).click()


def slide(page, label, key):
    page.get_by_role("slider", name=label).press(key)


def drawn(page, name):
    """The texts of the figure's elements with this name."""
    return page.locator(f'text[data-name="{name}"], g[data-name="{name}"] text').all_text_contents()


def layout_faults(page, least=14):
    """Text in figures that is too small, lies outside its picture, or overlaps other text."""
    return page.locator(".picture").evaluate_all(LAYOUT, least)


_NOTE_QUESTIONS = """{
  const send = WebSocket.prototype.send;
  const answered = () => setTimeout(() => (window.askedAt = -Infinity), 30);
  WebSocket.prototype.send = function (data) {
    window.askedAt = performance.now();
    EventTarget.prototype.addEventListener.call(this, "message", answered);
    send.call(this, data);
  };
}"""
# A poll from a page that has been left is never answered.
_IDLE = """() => !(performance.now() < window.askedAt + 5000)
  && document.querySelector('[data-testid=stApp][data-test-script-state="notRunning"]')"""
_AS_BACK = """(address) => {
  history.replaceState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}"""
LAYOUT = """(pictures, least, slack = 0) => pictures.flatMap((picture) => {
  const faults = [], boxes = [];
  for (const text of picture.querySelectorAll("text")) {
    const said = text.firstChild?.textContent.trim(), m = text.getScreenCTM();
    if (!said) continue;
    const box = text.getBoundingClientRect(), frame = text.closest("svg").getBoundingClientRect();
    const size = parseFloat(getComputedStyle(text).fontSize) * Math.hypot(m.a, m.b);
    if (size < least - 0.05) faults.push(`small: ${said} (${size.toFixed(1)} px)`);
    const spill = Math.max(frame.left - box.left, box.right - frame.right,
                           frame.top - box.top, box.bottom - frame.bottom);
    if (spill > 3 + slack * box.width) faults.push(`cut off: ${said}`);
    if (m.b === 0) boxes.push([said, box, (box.height - size * 0.8) / 2]);
  }
  boxes.forEach(([a, p, slackP], n) => boxes.slice(n + 1).forEach(([b, q, slackQ]) => {
    const across = Math.min(p.right, q.right) - Math.max(p.left, q.left);
    const down = Math.min(p.bottom - slackP, q.bottom - slackQ)
               - Math.max(p.top + slackP, q.top + slackQ);
    if (across > 1 && down > 1) faults.push(`overlap: ${a} / ${b}`);
  }));
  return faults;
})"""
