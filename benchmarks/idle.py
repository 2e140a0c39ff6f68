"""Memory with visitors who each open a large world of their own, press nothing, and stay.

    python -m benchmarks.idle [--visitors 200] [--at-once 10]

It prints the figure of docs/hosting.md, from one server on loopback with a shared host's limits.
"""

import argparse
import asyncio
from contextlib import AsyncExitStack
from itertools import cycle

import psutil

from benchmarks import client
from explorer.settings.limits import MB
from tests.browser.harness import serving

LARGEST = "fields=40&rows=200000"
VIEWS = [
    *((page, "") for page in ("", "senet", "bilinear", "tfnet", "parameters", "probe")),
    ("probe", "tab=table"),
    ("train", "lineup=lr,fm&seeds=1"),
]


async def crowd(server, visitors: int, at_once: int) -> None:
    process, door, peak = psutil.Process(server.pid), asyncio.Semaphore(at_once), 0
    async with AsyncExitStack() as staying:

        async def arrive(n: int, page: str, query: str) -> client.Tab:
            async with door:
                tab = client.visit(server.url, page, f"{query}&{LARGEST}&data-seed={n}")
                return await staying.enter_async_context(tab)

        views = zip(range(visitors), cycle(VIEWS))
        arrivals = asyncio.gather(*(arrive(n, *view) for n, view in views))
        while not arrivals.done():
            peak = max(peak, process.memory_info().rss)
            await asyncio.sleep(0.02)
        errors = sum(tab.exceptions for tab in arrivals.result())
        held = process.memory_info().rss
        print(f"{visitors} visitors: {held / MB:.0f} MB, peak {peak / MB:.0f} MB, {errors} errors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=200)
    parser.add_argument("--at-once", type=int, default=10)
    given = parser.parse_args()
    client.PATIENCE = 600
    with serving() as server:
        asyncio.run(crowd(server, given.visitors, given.at_once))


if __name__ == "__main__":
    main()
