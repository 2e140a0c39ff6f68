"""A class on one server with the limits of a shared host.

    python -m benchmarks.load [--students 40 100] [--seconds 95]

It prints the tables of docs/hosting.md. Each row has a server of its own, on loopback. A redraw
lasts from sending a change until the whole page has arrived; no browser paints it.
"""

import argparse
import asyncio
import json
import re
import sys
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from itertools import count
from math import inf
from random import Random
from urllib.parse import parse_qsl

import numpy as np
import psutil

from benchmarks.client import Tab, visit
from explorer.course import lab
from explorer.models.fibinet.settings import SHARING
from explorer.settings.limits import MB
from explorer.training import options
from tests.browser.harness import serving

PAGES = ("", "senet", "bilinear", "tfnet")  # those that draw a model's weights
SLIDERS = {"fields": (4, 16), "dim": (2, 12), "ratio": (1, 4)}
COMPARING, IN_LAB = 5, 4  # visitors, beside the students
ARRIVAL = 15  # seconds within which the whole class opens the link
SOON = 3  # seconds
GIVE_UP = 300  # seconds after which a comparison or a lab figure counts as never ending


@dataclass
class Record:
    """Seconds. What never came took for ever."""

    redraws: list[float] = field(default_factory=list)
    first: list[float] = field(default_factory=list)  # until a changed view has learnt anything
    quarter: list[float] = field(default_factory=list)  # until it has a quarter of its steps
    trained: list[float] = field(default_factory=list)
    found: list[bool] = field(default_factory=list)  # its run already existed
    comparisons: list[float] = field(default_factory=list)
    labs: list[float] = field(default_factory=list)
    errors: int = 0  # tracebacks, lost connections, and pages that never came
    refusals: int = 0  # pages that said no in plain words


def learnt(badge: str) -> float:
    """The share of its steps that the picture under this badge has had."""
    if found := re.search(r"Step ([\d,]+) of ([\d,]+)", badge):
        step, steps = (int(number.replace(",", "")) for number in found.groups())
        return step / steps
    return float("badge trained" in badge)


async def change(tab: Tab, rng: Random, headings: dict[str, int]) -> float:
    """F, d, r or the sharing mode moves a step or two further. It turns back only at an end."""
    name = rng.choice([name for name in (*SLIDERS, "sharing") if tab.widget(name)])
    now = options.read_settings(dict(parse_qsl(tab.query)))[0].get(name)
    move = headings.setdefault(name, rng.choice((-1, 1))) * rng.choice((1, 2))
    if name == "sharing":
        return await tab.pick(name, (SHARING.index(now) + move) % len(SHARING))
    low, high = SLIDERS[name][0], min(SLIDERS[name][1], int(tab.widget(name).max))
    if (new := min(max(now + move, low), high)) == now:
        headings[name], new = -headings[name], min(max(now - move, low), high)
    return await tab.slide(name, new)


async def change_and_watch(
    tab: Tab, rng: Random, headings: dict[str, int], seconds: float, record: Record
) -> None:
    start, before = time.monotonic(), tab.query
    tab.drawn.clear()
    record.redraws.append(await change(tab, rng, headings))
    await asyncio.sleep(seconds)
    seen = [(one.when - start, learnt(one.badges)) for one in tab.drawn if one.query != before]
    record.found.append(seen[0][1] == 1)
    for times, least in (record.first, 1e-9), (record.quarter, 0.25), (record.trained, 1):
        times.append(next((took for took, share in seen if share >= least), inf))
    record.refusals += tab.shows('role="alert"')


async def until_trained(tab: Tab, start: float) -> float:
    """Whoever is offered a button presses it."""
    while learnt(tab.drawn[-1].badges) < 1:
        if time.monotonic() > start + GIVE_UP:
            return inf
        for key in ("train-all", "train-live"):
            if tab.widget(key):
                await tab.press(key)
        await asyncio.sleep(0.1)
    return time.monotonic() - start


async def student(url: str, number: int, end: float, record: Record) -> None:
    rng, headings = Random(number), {}
    await asyncio.sleep(rng.uniform(0, ARRIVAL))
    async with visit(url, rng.choice(PAGES)) as tab:
        while time.monotonic() < end:
            await change_and_watch(tab, rng, headings, rng.uniform(10, 20), record)
        record.errors += tab.exceptions


async def comparer(url: str, number: int, record: Record) -> None:
    """Train's default line-up, from seeds of their own."""
    await asyncio.sleep(ARRIVAL)
    async with visit(url, "train", f"seed={100 * (number + 1)}") as tab:
        record.comparisons.append(await until_trained(tab, time.monotonic()))
        record.errors += tab.exceptions


async def lab_student(url: str, number: int, end: float, record: Record) -> None:
    """Every 20 to 40 s, the next task that trains, in a world that is new to the server."""
    rng = Random(f"lab {number}")
    tasks = [lab.task_of(name, 0) for name in lab.TASKS]
    links = [f"tasks={k}" for k, task in enumerate(tasks, 1) if task.requests(task.started({}))]
    await asyncio.sleep(ARRIVAL + rng.uniform(0, 10))
    for n in count(number):
        if (start := time.monotonic()) > end:
            return
        async with visit(url, "lab", links[n % len(links)]) as tab:
            held = {"written": 0, "items": {"student": json.dumps(f"Student {number} {n}")}}
            await tab.tell(tab.widget("store-lab.1").id, "held", held)
            record.labs.append(await until_trained(tab, start))
            record.errors += tab.exceptions
        await asyncio.sleep(start + rng.uniform(20, 40) - time.monotonic())


async def counting_errors(visitor: Awaitable[None], record: Record) -> None:
    try:
        await visitor
    except Exception as error:
        print(repr(error), file=sys.stderr)
        record.errors += 1


async def alone(url: str) -> Record:
    """One student makes four changes on each page, from a seed that no shipped run has."""
    rng, record = Random(0), Record()
    for n, page in enumerate(PAGES):
        async with visit(url, page, f"seed={50 + n}") as tab:
            await until_trained(tab, time.monotonic())
            headings: dict[str, int] = {}
            for _ in range(4):
                await change_and_watch(tab, rng, headings, SOON, record)
    return record


async def warm(url: str) -> None:
    async with visit(url) as tab:
        for page in (*PAGES, "train", "lab"):
            await tab.open(page)


async def lesson(server, students: int, mixed: bool, seconds: float) -> str:
    await warm(url := server.url)
    process, record = psutil.Process(server.pid), Record()
    end, peak = time.monotonic() + seconds, 0
    visitors = [student(url, n, end, record) for n in range(students)]
    if mixed:
        visitors += [comparer(url, n, record) for n in range(COMPARING)]
        visitors += [lab_student(url, n, end, record) for n in range(IN_LAB)]
    process.cpu_percent()
    everyone = asyncio.gather(*(counting_errors(one, record) for one in visitors))
    while not everyone.done():
        peak = max(peak, process.memory_info().rss)
        await asyncio.sleep(0.05)
    soon = np.array(record.quarter) <= SOON
    return line(
        f"{students}{f' + {COMPARING} + {IN_LAB}' * mixed}",
        len(soon),
        *(f"{np.mean(some):.0%}" for some in (soon, record.found, np.isfinite(record.trained))),
        spread(record.redraws, lambda times: np.percentile(times, 95), 2),
        *(spread(times, max, 1) for times in (record.comparisons, record.labs)),
        *(record.refusals, record.errors),
        *(f"{process.cpu_percent() / 100:.1f}", f"{peak / MB:.0f} MB"),
    )


def spread(times: list[float], worst: Callable[[list[float]], float], digits: int) -> str:
    return f"{np.median(times):.{digits}f} / {worst(times):.{digits}f} s" if times else ""


def line(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def heading(*names: str) -> None:
    print(f"{line(*names)}\n{line(*['---:'] * len(names))}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[40, 100])
    parser.add_argument("--seconds", type=float, default=95)
    cases = ["alone", "class", "mixed"]
    parser.add_argument("--cases", nargs="+", choices=cases, default=cases)
    given = parser.parse_args()
    if "alone" in given.cases:
        heading("Alone, median / longest", "Redraw", "Learning", "A quarter", "Trained")
        with serving() as server:
            one = asyncio.run(alone(server.url))
        new = ~np.array(one.found)
        waits = (
            np.array(t)[new].tolist() for t in (one.redraws, one.first, one.quarter, one.trained)
        )
        print(line(f"{new.sum()} changes", *(spread(t, max, 2) for t in waits)), end="\n\n")
    heading(
        *("Students", "Changes", f"A quarter within {SOON} s", "Already trained"),
        *("Trained by the next change", "Redraw, median / 95th percentile"),
        *("Comparison, median / longest", "Lab figure, median / longest"),
        *("Refusals", "Errors", "Cores", "Peak memory"),
    )
    for students in given.students:
        for case in (case for case in given.cases if case != "alone"):
            with serving() as server:
                row = asyncio.run(lesson(server, students, case == "mixed", given.seconds))
                print(row, flush=True)


if __name__ == "__main__":
    main()
