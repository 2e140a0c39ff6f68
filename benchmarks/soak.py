"""Memory under the whole mix: a class, comparisons, the lab, uploads and votes.

    python -m benchmarks.soak [--minutes 10] [--students 40]

It prints the figures of docs/hosting.md, from one server on loopback with a shared host's limits.
Visitors keep arriving with data of their own, so every cache fills and has to evict.
"""

import argparse
import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count
from random import Random

import numpy as np
import psutil

from benchmarks import load, votes
from benchmarks.client import visit
from explorer.settings.limits import MB
from tests.browser.harness import serving

UPLOADERS, LINES = 10, 5  # visitors at once, and lines of the report
LARGE = 100_000, 26  # rows and columns of a CSV of 9.5 MB
STAY = 90  # seconds


@cache
def table(seed: int, rows: int = 20_000, columns: int = 12) -> bytes:
    rng = np.random.default_rng(seed)
    x = rng.integers(23, size=(rows, columns))
    clicks = rng.random(rows) < 0.2 + 0.4 * ((x[:, 0] + x[:, 1]) % 2)
    lines = [",".join(f"field{k}" for k in range(columns)) + ",click"]
    lines += [
        f"v{',v'.join(map(str, row))},{y:d}"
        for row, y in zip(x.tolist(), clicks.tolist(), strict=True)
    ]
    return "\n".join(lines).encode()


async def uploader(url: str, number: int, tally: Counter, refusals: list[float]) -> None:
    """The large table, or else a small one. Then they train on it for a while, and leave."""
    start = time.monotonic()
    async with visit(url, "data") as tab:
        for kind, content in ("large", table(0, *LARGE)), ("small", table(0, 60, 12)):
            sent = time.monotonic()
            await tab.upload("clicks.csv", content)
            if "data=upload" in tab.query:
                tally[kind] += 1
                break
            tally[f"{kind} refused"] += 1
            refusals.append(time.monotonic() - sent)
        await tab.open(Random(number).choice([*load.PAGES, "probe"]))
        if tab.widget("train-live"):
            await tab.press("train-live")
        await asyncio.sleep(start + STAY - time.monotonic())
        tally["errors"] += tab.exceptions


async def wanderer(url: str, number: int) -> None:
    """In turn: the largest world, a run near the host's limit of memory, and Probe."""
    page, query = [
        ("", "fields=40&rows=200000&model=fm"),
        ("", "fields=22&dim=12&steps=100"),
        ("probe", "fields=10"),
    ][number % 3]
    async with visit(url, page, f"{query}&data-seed={number}") as tab:
        if tab.widget("train-live"):
            await tab.press("train-live")
        await asyncio.sleep(STAY / 3)


async def soak(server, minutes: float, students: int) -> None:
    await load.warm(url := server.url)
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(UPLOADERS + 1))
    table(0, *LARGE)
    process, record, tally, refusals = psutil.Process(server.pid), load.Record(), Counter(), []
    start, numbers, wanderers = time.monotonic(), count(1), count(1)
    end = start + 60 * minutes

    async def again(visitor: Callable[[int], Awaitable[None]], wait: float = 0) -> None:
        await asyncio.sleep(wait)
        while time.monotonic() < end:
            await load.counting_errors(visitor(next(numbers)), record)
            await asyncio.sleep(1)

    async def vote(_: int) -> None:
        counted = await asyncio.to_thread(votes.lesson, url, students, 10)
        tally["votes" if "exact" in counted else "errors"] += 1
        await asyncio.sleep(2 * STAY)

    seats = [
        *(again(lambda n: load.student(url, n, end, record)) for _ in range(students)),
        *(again(lambda n: load.comparer(url, n, record)) for _ in range(load.COMPARING)),
        *(again(lambda n: load.lab_student(url, n, end, record)) for _ in range(load.IN_LAB)),
        *(again(lambda n: uploader(url, n, tally, refusals), 30) for _ in range(UPLOADERS)),
        again(lambda _: wanderer(url, next(wanderers))),
        again(vote, 20),
    ]
    tasks = list(map(asyncio.ensure_future, seats))
    counts = "large", "large refused", "small", "small refused", "votes"
    names = "Views", "Comparisons", "Lab figures", *map(str.capitalize, counts), "Errors"
    load.heading("Minute", *names, "Median, MB", "Peak, MB")
    for n in range(1, LINES + 1):
        memory, minute = [], minutes * n / LINES
        while not memory or time.monotonic() < start + 60 * minute:
            memory.append(process.memory_info().rss / MB)
            await asyncio.sleep(0.02)
        ended = (np.isfinite(t).sum() for t in (record.trained, record.comparisons, record.labs))
        cells = *ended, *(tally[name] for name in counts), tally["errors"] + record.errors
        sizes = round(np.median(memory)), round(max(memory))
        print(load.line(f"{minute:g}", *cells, *sizes), flush=True)
    print(f"\nA refusal, median / longest: {load.spread(refusals, max, 1)}")
    print(f"Finished within {load.SOON} s: {np.mean(np.array(record.trained) <= load.SOON):.0%}")
    for task in tasks:
        task.cancel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--students", type=int, default=40)
    given = parser.parse_args()
    with serving() as server:
        asyncio.run(soak(server, given.minutes, given.students))


if __name__ == "__main__":
    main()
