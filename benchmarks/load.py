"""A class on one server with the limits of a shared host.

    python -m benchmarks.load [--students 40 100 200] [--seconds 60]

It prints the table of docs/hosting.md. Each row has a server of its own, on loopback. A redraw
lasts from sending a change until the whole page has arrived; no browser paints it.
"""

import argparse
import asyncio
import sys
import time
from dataclasses import dataclass, field
from random import Random
from urllib.parse import parse_qsl

import numpy as np
import psutil

from benchmarks.client import Tab, visit
from explorer import options
from explorer.limits import MB
from tests.browser.harness import serving

PAGES = ("", "senet", "bilinear", "tfnet", "parameters", "probe")
SLIDERS = {"fields": (4, 16), "dim": (2, 12), "ratio": (1, 4), "slices": (2, 8)}
TRAINING = 10  # students who keep a comparison of their own in the queue
ARRIVAL = 5  # seconds within which the whole class opens the link


@dataclass
class Record:
    redraws: list[float] = field(default_factory=list)
    errors: int = 0  # tracebacks, lost connections, and pages that never came
    refusals: int = 0  # pages that said no in plain words
    trained: list[bool] = field(default_factory=list)  # whether a view was, by the next change


async def change(tab: Tab, rng: Random) -> float:
    """One of the sidebar's sliders moves a step or two."""
    name = rng.choice(list(SLIDERS))
    slider, (low, high) = tab.widget(name), SLIDERS[name]
    now = options.read_settings(dict(parse_qsl(tab.query)))[0].get(name)
    near = [v for v in range(now - 2, now + 3) if v != now and low <= v <= min(high, slider.max)]
    return await tab.slide(name, rng.choice(near))


async def student(url: str, number: int, trains: bool, end: float, record: Record) -> None:
    rng = Random(number)
    await asyncio.sleep(rng.uniform(0, ARRIVAL))
    page, query = ("train", f"seed={100 * (number + 1)}") if trains else (rng.choice(PAGES), "")
    try:
        async with visit(url, page, query) as tab:
            while time.monotonic() < end:
                if trains and tab.widget("train-all"):
                    record.redraws.append(await tab.press("train-all"))
                await asyncio.sleep(rng.uniform(3, 7))
                if tab.shows('class="badge') and not trains:
                    record.trained.append(tab.shows("badge trained"))
                if not trains and rng.random() < 0.2:
                    record.redraws.append(await tab.open(rng.choice(PAGES)))
                else:
                    record.redraws.append(await change(tab, rng))
                record.refusals += tab.shows('role="alert"')
            record.errors += tab.exceptions
    except Exception as error:
        print(f"Student {number}: {error!r}", file=sys.stderr)
        record.errors += 1


async def alone(url: str) -> list[float]:
    """One student makes the same kinds of change on every page. The first pass warms the server."""
    rng, redraws = Random(0), []
    async with visit(url) as tab:
        for page in [*PAGES, "train"]:
            await tab.open(page)
    for page in PAGES:
        async with visit(url, page) as tab:
            redraws += [await change(tab, rng) for _ in range(4)]
    return redraws


async def lesson(server, students: int, seconds: float) -> str:
    one, process, record = np.median(await alone(server.url)), psutil.Process(server.pid), Record()
    end, peak = time.monotonic() + ARRIVAL + seconds, 0
    process.cpu_percent()
    everyone = asyncio.gather(
        *(student(server.url, n, n < TRAINING, end, record) for n in range(students))
    )
    while not everyone.done():
        peak = max(peak, process.memory_info().rss)
        await asyncio.sleep(0.05)
    median, slow = np.percentile(record.redraws, [50, 95])
    cells = [
        *(students, len(record.redraws), f"{1000 * one:.0f} ms"),
        *(f"{1000 * took:,.0f} ms ({took / one:.1f}×)" for took in (median, slow)),
        *(f"{np.mean(record.trained):.0%}", record.refusals, record.errors),
        *(f"{process.cpu_percent() / 100:.1f}", f"{peak / MB:.0f} MB"),
    ]
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[40, 100, 200])
    parser.add_argument("--seconds", type=float, default=60)
    given = parser.parse_args()
    print(
        "| Students | Redraws | Median alone | Median | 95th percentile | Views trained in time "
        "| Refusals | Errors | Cores | Peak memory |\n|" + " ---: |" * 10
    )
    for students in given.students:
        with serving() as server:
            print(asyncio.run(lesson(server, students, given.seconds)), flush=True)


if __name__ == "__main__":
    main()
