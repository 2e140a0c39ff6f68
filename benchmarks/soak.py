"""Memory while visitors arrive, train, upload a table, train on it, and leave.

    python -m benchmarks.soak [--minutes 20] [--present 8]

It prints the table of docs/hosting.md, from one server on loopback with a shared host's limits.
Everyone has settings and a table of their own, so every cache fills and has to evict.
"""

import argparse
import asyncio
import sys
import time
from collections import Counter
from itertools import count
from random import Random

import numpy as np
import psutil

from benchmarks.client import Tab, visit
from benchmarks.load import PAGES, change
from explorer.limits import MB
from tests.browser.harness import serving

ROWS, COLUMNS, LINES = 20_000, 12, 10  # of a visitor's table, and lines of the report


def table(seed: int) -> bytes:
    rng = np.random.default_rng(seed)
    x = rng.integers(20, size=(ROWS, COLUMNS))
    clicks = rng.random(ROWS) < 0.2 + 0.4 * ((x[:, 0] + x[:, 1]) % 2)
    lines = [",".join(f"field{k}" for k in range(COLUMNS)) + ",click"]
    lines += [
        f"v{',v'.join(map(str, row))},{y:d}" for row, y in zip(x, clicks.tolist(), strict=True)
    ]
    return "\n".join(lines).encode()


async def train(tab: Tab, tally: Counter) -> None:
    """Wait a while for the run. Whoever it takes too long for leaves it unfinished."""
    for key in ("train-all", "train-live"):
        if tab.widget(key):
            await tab.press(key)
    for _ in range(45 if tab.shows('class="badge') else 0):
        await asyncio.sleep(1)
        if tab.shows("badge trained"):
            tally["trained"] += 1
            return


async def visitor(url: str, number: int, tally: Counter) -> None:
    rng = Random(number)
    async with visit(url, rng.choice([*PAGES, "train"]), f"data-seed={number}") as tab:
        for _ in range(3):
            await asyncio.sleep(rng.uniform(1, 3))
            await change(tab, rng)
        await train(tab, tally)
        await tab.open("data")
        await tab.upload("clicks.csv", await asyncio.to_thread(table, number))
        tally["tables" if "data=upload" in tab.query else "refused"] += 1
        await tab.open(rng.choice([*PAGES, "train"]))
        await train(tab, tally)
        tally.update(left=1, errors=tab.exceptions)


async def soak(server, minutes: float, present: int) -> None:
    process, numbers, tally = psutil.Process(server.pid), count(1), Counter()
    start = time.monotonic()

    async def seat() -> None:
        while time.monotonic() < start + 60 * minutes:
            try:
                await visitor(server.url, next(numbers), tally)
            except Exception as error:
                print(repr(error), file=sys.stderr)
                tally["errors"] += 1
                await asyncio.sleep(1)

    seats = [asyncio.create_task(seat()) for _ in range(present)]
    print(
        "| Minute | Visitors gone | Trained | Tables | Refused | Errors | Median, MB | Peak, MB |"
    )
    print("|" + " ---: |" * 8)
    for line in range(1, LINES + 1):
        memory, minute = [], minutes * line / LINES
        while not memory or time.monotonic() < start + 60 * minute:
            memory.append(process.memory_info().rss / MB)
            await asyncio.sleep(0.05)
        counts = (tally[name] for name in ("left", "trained", "tables", "refused", "errors"))
        cells = f"{minute:g}", *counts, round(np.median(memory)), round(max(memory))
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    for one in seats:
        one.cancel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--present", type=int, default=8, help="visitors at any one time")
    given = parser.parse_args()
    with serving() as server:
        asyncio.run(soak(server, given.minutes, given.present))


if __name__ == "__main__":
    main()
