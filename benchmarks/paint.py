"""From a key press to the paint, in Chromium: controls, lecture steps and a cold start.

    python -m benchmarks.paint

Each time is also given as a multiple of the same key press in a Streamlit app that only prints its
slider's value, measured in the same run.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.browser.harness import chromium, free_port, serving, settle, tab

BARE = """
import streamlit as st
st.html(f'<div class="lead picture">{st.slider("Fields F", 2, 40, 8)}</div>')
"""
PAGES = ("", "bilinear", "senet", "tfnet", "parameters", "probe")
CHARTS = ("parameters?tab=growth", "train?tab=curves", "train?tab=losses")
SIZES = {"defaults": "", "F=40, d=32": "fields=40&dim=32"}
PRESSES = 10

# Resolves with the ms from the next key press to the frame after the picture and the sidebar's
# count have changed, and with whether any frame in between had no picture.
WATCH = """() => {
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
      const changed = now && now !== before && (!counted || count() !== counted);
      if (changed) setTimeout(() => resolve([performance.now() - timeStamp, blank]));
      else requestAnimationFrame(look);
    };
    look();
  }, { once: true, capture: true }));
}"""


def press(page, key):
    page.evaluate(WATCH)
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
        results.append(press(page, "ArrowRight" if n % 2 else "ArrowLeft"))
        page.wait_for_timeout(300)
    return results[2:]


def lecture(page, url):
    page.goto(f"{url}/lecture")
    results = []
    for _ in range(25):
        settle(page)
        page.wait_for_timeout(300)
        results.append(press(page, "PageDown"))
    return results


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


def main():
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
            for size, query in SIZES.items():
                for path in PAGES:
                    row(f"`/{path}`, {size}", slider(page, f"{server.url}/{path}?{query}"))
            for view in CHARTS:  # Plotly draws in the same task as the picture changes
                row(f"`/{view}`", slider(page, f"{server.url}/{view}"))
            row("A lecture step", lecture(page, server.url))

        starts = [cold_start(browser) for _ in range(3)]
        listening, words, picture = (median(column) for column in zip(*starts, strict=True))
        print(f"\nCold: listens after {listening:.1f} s; then words {words:.1f} s and the trained")
        print(f"picture {picture:.1f} s after the first request.")


if __name__ == "__main__":
    main()
