"""Key press to paint, in this checkout and in another, with the presses taken in turns.

    git worktree add ../old 558b608
    python -m benchmarks.side_by_side ../old

F goes back and forth between two trained pictures. With Streamlit's message cache, a browser gets
those from its own memory, which no new picture can be, so the cache is off on both sides unless
`--cached` is given. This checkout never uses it: see explorer/host/inbox.py.
"""

import sys
from random import Random
from statistics import median, quantiles

from benchmarks.paint import PAGES, press
from tests.browser.harness import ROOT, chromium, serving, settle, tab

PRESSES = 60
UNCACHED = {"STREAMLIT_GLOBAL_MIN_CACHED_MESSAGE_SIZE": "1e12"}


def prepare(page, address):
    page.goto(address)
    settle(page)
    page.get_by_role("slider", name="Fields F").focus()
    for key in ("ArrowLeft", "ArrowRight"):
        press(page, key)
        page.wait_for_timeout(600)
        page.locator('.figure[data-untrained="false"]').wait_for()
        page.locator(".badge.untrained").wait_for(state="detached")


def main(other, *flags):
    environment = {"CTR_EXPLORER_HOST": "own"} | ({} if "--cached" in flags else UNCACHED)
    order = Random(0)
    with (
        chromium() as browser,
        serving(cwd=other, PYTHONPATH=other, **environment) as old,
        serving(PYTHONPATH=str(ROOT), **environment) as new,
        tab(browser) as before,
        tab(browser) as after,
    ):
        print("| Page | The other | This | Difference, and its quartiles |\n" + "| --- " * 4 + "|")
        for path in PAGES:
            times = {before: [], after: []}
            for page, server in ((before, old), (after, new)):
                prepare(page, f"{server.url}/{path}")
            for n in range(PRESSES):
                for page in order.sample(list(times), 2):
                    page.wait_for_timeout(order.uniform(140, 157))  # anywhere within a frame
                    times[page].append(press(page, "ArrowRight" if n % 2 else "ArrowLeft")[0])
            low, mid, high = quantiles(b - a for a, b in zip(*times.values(), strict=True))
            cells = [f"{median(own):.0f} ms" for own in times.values()]
            cells.append(f"{mid:+.0f} ms ({low:+.0f} to {high:+.0f})")
            print(f"| `/{path}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
