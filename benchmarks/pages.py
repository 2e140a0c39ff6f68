"""The server's CPU time for each page and tab, at the default size and at a large one.

    python -m benchmarks.pages [PAGE ...]

Opening counts all that happens until the picture is finished, training and analyses included. A
redraw is of the finished picture, at a width at which nobody has seen it.
"""

import asyncio
import sys
import time
from itertools import cycle, islice

import psutil

from benchmarks.client import PATIENCE, Tab, visit
from explorer.topics import VIEWS
from tests.browser.harness import serving

# Few steps and seeds, since it is the pages that are timed
SIZES = ("", "fields=31&dim=21&slices=7&steps=30&seeds=2&lineup=lr,fm,fibinet,tfnet")
LINKS = [
    *((page, tab and f"tab={tab}") for page, views in VIEWS.items() for tab in views),
    ("bilinear", "tab=matrices&in-values=on"),
]
ALIKE_FOR_ALL = [
    *(("start", f"step={step}") for step in range(1, 11)),
    *(("lecture", f"beat={beat}") for beat in range(1, 14, 3)),
    ("lab", ""),
]
REDRAWS = 3
_widths = cycle(range(979, 900, -1))


def figure_of(tab: Tab):
    return tab.widget("figure") or tab.widget("slide")


def unfinished(badges: str) -> bool:
    return bool(badges) and "badge trained" not in badges


async def finish(tab: Tab) -> None:
    end = time.monotonic() + PATIENCE
    for button in filter(tab.widget, ("train-all", "train-live")):
        await tab.press(button)
    while unfinished(tab.drawn[-1].badges) and time.monotonic() < end:
        await asyncio.sleep(0.1)


async def timed(server, page: str, query: str) -> str:
    process = psutil.Process(server.pid)

    def used() -> float:
        return 1000 * sum(process.cpu_times()[:2])

    start = used()
    async with visit(server.url, "" if page == "overview" else page, query) as tab:
        await finish(tab)
        opening, start = used() - start, used()
        for width in islice(_widths, REDRAWS):
            figure = figure_of(tab)
            await (tab.tell(figure.id, "width", width) if figure else tab.redraw())
        assert not tab.exceptions
        size = len(figure.bytes) // 1000 if figure else 0
        return f"{opening:,.0f} ms | {(used() - start) / REDRAWS:,.0f} ms | {size} kB"


async def table(server, pages: list[str]) -> None:
    await timed(server, "overview", "")
    print("| Page | Opening | Redraw | Picture | Large: opening | Redraw | Picture |")
    print("| --- " + "| ---: " * 6 + "|")
    for page, query in (link for link in LINKS + ALIKE_FOR_ALL if link[0] in pages or not pages):
        sizes = SIZES if (page, query) in LINKS else SIZES[:1]
        cells = [await timed(server, page, f"{query}&{size}".strip("&")) for size in sizes]
        print(f"| `/{page}{query and '?'}{query}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    with serving(CTR_EXPLORER_HOST="own") as one:
        asyncio.run(table(one, sys.argv[1:]))
