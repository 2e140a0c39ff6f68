"""From a key press to the paint, in Chromium: controls, steps and a cold start.

    python -m benchmarks.paint [PAGE ...]

Each time is also given as a multiple of the same key press in a Streamlit app that only prints its
slider's value, measured in the same run.
"""

import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

from tests.browser.harness import chromium, free_port, serving, settle, tab
from tests.browser.test_lab import sign_in

BARE = """
import streamlit as st
st.html(f'<div class="lead picture">{st.slider("Fields F", 2, 40, 8)}</div>')
"""
DIAGRAMS = (
    *("", "embeddings", "senet", "bilinear", "bilinear?tab=why", "bilinear?tab=matrices"),
    *("tfnet", "tfnet?tab=values", "tfnet?tab=gates", "family?tab=morph", "parameters", "probe"),
)
CHARTS = ("parameters?tab=growth", "train?tab=curves", "train?tab=losses")
SIZES = {"defaults": "", "F=40, d=32": "fields=40&dim=32"}
BUTTONS = {  # views that F does not move, each with the action of the buttons that do
    "learning": "frame step",
    "family?tab=published": "published",
    "ranking": "visitor step",
    "ranking?tab=auc": "drawn step",
    "ranking?tab=calibration": "trained-on",
}
PRESSES = 10

# Resolves with the ms from the next key press to the frame after the picture and the sidebar's
# count have changed, and with whether any frame in between had no picture.
WATCH = """(counts) => {
  const figure = ":is(.st-key-figure, .st-key-slide) [data-testid^=stBidi]";
  const host = () => document.querySelector(figure);
  const picture = () => (host()?.shadowRoot ?? document).querySelector(".picture");
  // Two steps of the lecture share a picture, so there we watch the line that comes after it.
  const last = () => document.querySelector(".said")?.textContent ?? picture()?.textContent;
  const plots = () => picture()?.parentNode.querySelectorAll(".plot .main-svg").length;
  const plotted = plots();
  const count = () => document.querySelector("[data-testid=stSidebar] .count")?.textContent;
  const [before, counted] = [last(), count()];
  window.painted = new Promise((resolve, fail) => addEventListener("keydown", ({ timeStamp }) => {
    setTimeout(fail, 10000, "The picture did not change.");
    let blank = false;
    const look = () => {
      const now = last();
      blank ||= !picture()?.firstChild || plots() < plotted;
      const changed = now && now !== before && (!counts || !counted || count() !== counted);
      if (changed) setTimeout(() => resolve([performance.now() - timeStamp, blank]));
      else requestAnimationFrame(look);
    };
    look();
  }, { once: true, capture: true }));
}"""


def press(page, key, counts=False):
    page.evaluate(WATCH, counts)
    page.keyboard.press(key)
    return page.evaluate("painted")


def slider(page, address):
    """F goes down and up, so that both untrained and trained pictures are timed."""
    page.goto(address)
    page.locator(".picture").wait_for()
    settle(page)
    page.wait_for_timeout(1500)  # for Plotly to load
    page.get_by_role("slider", name="Fields F").focus()
    results = []
    for n in range(PRESSES + 2):
        results.append(press(page, "ArrowRight" if n % 2 else "ArrowLeft", counts=True))
        page.wait_for_timeout(300)
    return results[2:]


def in_turn(page, buttons):
    """The first two of these buttons, from the keyboard."""
    results = []
    for n in range(1, PRESSES + 1):
        settle(page)
        buttons.nth(n % min(2, buttons.count())).focus()
        results.append(press(page, "Enter"))
    return results


def button(page, address, action):
    page.goto(address)
    return in_turn(page, page.locator(f""".picture [role=button][data-set^='{{"{action}"']"""))


def lab(page, url):
    sign_in(page, url)
    return in_turn(page, page.locator('[class*="st-key-lab-tab"] button'))


def steps(page, address, count):
    page.goto(address)
    results = []
    for _ in range(count):
        settle(page)
        page.wait_for_timeout(300)
        results.append(press(page, "PageDown"))
    return results


def changes(page, url):
    """Each one's view, what else names it, and a call that times it."""
    for size, query in SIZES.items():
        for view in DIAGRAMS:
            address = f"{url}/{view}{'&' if '?' in view else '?'}{query}"
            yield view, f", {size}", partial(slider, page, address)
    for view in CHARTS:  # Plotly draws in the same task as the picture changes
        yield view, "", partial(slider, page, f"{url}/{view}")
    for view, action in BUTTONS.items():
        yield view, ", a button", partial(button, page, f"{url}/{view}", action)
    yield "start", ", a step", partial(steps, page, f"{url}/start", 9)
    yield "lecture", ", a step", partial(steps, page, f"{url}/lecture", 25)
    yield "lab", ", another task", partial(lab, page, url)


def cold_start(browser):
    """Seconds from launching the server, and from the first request, to words and to a picture."""
    with tab(browser) as page:
        launched = time.monotonic()
        with serving() as server:
            asked = time.monotonic()
            page.goto(server.url, wait_until="commit")
            page.locator("h1").first.wait_for()
            words = time.monotonic()
            page.locator('.figure[data-untrained="false"] svg').first.wait_for()
            return asked - launched, words - asked, time.monotonic() - asked


def main(pages):
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "bare.py").write_text(BARE)
        port = free_port()
        command = [sys.executable, "-m", "streamlit", "run", "bare.py", "--server.port", str(port)]
        command += ["--server.address", "127.0.0.1", "--server.headless", "true"]
        command += ["--browser.gatherUsageStats", "false"]
        with serving(command, port, folder) as bare, tab(browser) as page:
            floor = median(ms for ms, _ in slider(page, bare.url))

        def row(name, results):
            times, blanks = zip(*results, strict=True)
            cells = (
                f"{median(times):.0f} ms",
                f"{max(times):.0f} ms",
                f"{median(times) / floor:.1f}×",
            )
            print(f"| {name} | {' | '.join(cells)} | {sum(blanks)} |", flush=True)

        print(f"A bare Streamlit app: {floor:.0f} ms\n")
        print(
            "| Change | Median | Slowest | Of the bare app | Blank flashes |\n" + "| --- " * 5 + "|"
        )
        with serving(CTR_EXPLORER_HOST="own") as server, tab(browser) as page:
            for view, note, timed in changes(page, server.url):
                if not pages or view.partition("?")[0] in pages:
                    row(f"`/{view}`{note}", timed())
        if pages:
            return

        starts = [cold_start(browser) for _ in range(3)]
        listening, words, picture = (median(column) for column in zip(*starts, strict=True))
        print(f"\nCold: listens after {listening:.1f} s; then words {words:.1f} s and the trained")
        print(f"picture {picture:.1f} s after the first request.")


if __name__ == "__main__":
    main(sys.argv[1:])
