"""A class on one server with the limits of a shared host.

    ctr-explorer warm --minutes 30
    python -m benchmarks.load --students 200
    python -m benchmarks.load --students 100 --cores 0.5
    python -m benchmarks.load --students 100 --cores 0.5 --cold
    python -m benchmarks.load --cases alone

It prints the tables of docs/hosting.md. Each row has a server of its own, on loopback, which starts
with the runs under CTR_EXPLORER_CACHE and adds none to them. A redraw lasts from sending a change
until the whole page has arrived; no browser paints it.
"""

import argparse
import asyncio
import json
import os
import shutil
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from math import inf
from pathlib import Path
from random import Random
from threading import Event, Thread
from urllib.parse import parse_qsl

import numpy as np
import psutil

from benchmarks.client import Drawn, Tab, visit
from explorer.course import lab
from explorer.models.fibinet.settings import SHARING
from explorer.settings.limits import AHEAD_VARIABLE, MB
from explorer.training import options
from explorer.training.store import Store
from tests.browser.harness import serving
from tests.cache import own_cache

PAGES = ("", "senet", "bilinear", "tfnet")  # those that draw a model's weights
SLIDERS = {"fields": (4, 16), "dim": (2, 12), "ratio": (1, 4)}
COMPARING, IN_LAB = 5, 4  # visitors, beside the students
ARRIVAL = 15  # seconds within which the whole class opens the link
SOON = 1  # seconds
PERIOD = 0.1  # seconds in which a server has its share of a core, as under a cgroup
GIVE_UP = 300  # seconds after which a comparison or a lab figure counts as never ending


@dataclass
class Record:
    """Seconds. What never came took for ever."""

    redraws: list[float] = field(default_factory=list)
    trained: list[float] = field(default_factory=list)  # until a changed view is finished
    found: list[bool] = field(default_factory=list)  # it was finished in its first picture
    comparisons: list[float] = field(default_factory=list)
    labs: list[float] = field(default_factory=list)
    errors: int = 0  # tracebacks, lost connections, and pages that never came
    refusals: int = 0  # pages that said no in plain words


def finished(drawn: Drawn) -> bool:
    return "badge trained" in drawn.badges


async def change(tab: Tab, rng: Random, headings: dict[str, int], steps: tuple[int, ...]) -> float:
    """F, d, r or the sharing mode moves some steps further. It turns back only at an end."""
    name = rng.choice([name for name in (*SLIDERS, "sharing") if tab.widget(name)])
    now = options.read_settings(dict(parse_qsl(tab.query)))[0].get(name)
    move = headings.setdefault(name, rng.choice((-1, 1))) * rng.choice(steps)
    if name == "sharing":
        return await tab.pick(name, (SHARING.index(now) + move) % len(SHARING))
    slider = tab.widget(name)
    low, high = max(SLIDERS[name][0], int(slider.min)), min(SLIDERS[name][1], int(slider.max))
    if (new := min(max(now + move, low), high)) == now:
        headings[name], new = -headings[name], min(max(now - move, low), high)
    return await tab.slide(name, new)


async def change_and_watch(
    tab: Tab,
    rng: Random,
    headings: dict[str, int],
    seconds: float,
    record: Record,
    steps: tuple[int, ...] = (1, 2),
) -> None:
    start, before = time.monotonic(), tab.query
    tab.drawn.clear()
    record.redraws.append(await change(tab, rng, headings, steps))
    await asyncio.sleep(seconds)
    seen = [one for one in tab.drawn if one.query != before]
    record.found.append(finished(seen[0]))
    record.trained.append(next((one.when - start for one in seen if finished(one)), inf))
    record.refusals += tab.shows('role="alert"')


async def until_trained(tab: Tab, start: float) -> float:
    """Whoever is offered a button presses it."""
    while not finished(tab.drawn[-1]):
        if time.monotonic() > start + GIVE_UP:
            return inf
        for key in ("train-all", "train-live"):
            if tab.widget(key):
                await tab.press(key)
        await asyncio.sleep(0.1)
    return time.monotonic() - start


@asynccontextmanager
async def arriving(url: str, page: str, by_menu: bool) -> AsyncIterator[Tab]:
    """By a bare link, or else by the front page and the menu, which opens the page's lesson."""
    async with visit(url, "" if by_menu else page) as tab:
        if by_menu and page:
            await tab.open(page)
            assert "lesson=" in tab.query, "The menu opened no lesson."
        yield tab


async def student(url: str, number: int, end: float, record: Record) -> None:
    rng, headings = Random(number), {}
    await asyncio.sleep(rng.uniform(0, ARRIVAL))
    async with arriving(url, rng.choice(PAGES), by_menu=number % 2 == 1) as tab:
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


async def alone(url: str, changes: int) -> Record:
    """One student moves one step every 5 s: on each page by its link, and in each lesson."""
    rng, record = Random(0), Record()
    for page, by_menu in [(page, False) for page in PAGES] + [(page, True) for page in PAGES[1:]]:
        async with arriving(url, page, by_menu) as tab:
            await asyncio.sleep(5)
            headings: dict[str, int] = {}
            for _ in range(changes):
                await change_and_watch(tab, rng, headings, 5, record, steps=(1,))
            record.errors += tab.exceptions
    return record


async def warm(url: str) -> None:
    async with visit(url) as tab:
        for page in (*PAGES, "train", "lab"):
            await tab.open(page)


@contextmanager
def hosting(stored: Path | None, cores: float = inf, host: str = "shared") -> Iterator:
    """A server whose `store` starts with the runs in this folder, which stays as it is."""
    with own_cache() as cache:
        store = Store(Path(cache, "runs"))
        if stored and stored.is_dir():
            shutil.copytree(stored, store.folder, copy_function=_link)
        environment = {"CTR_EXPLORER_CACHE": cache, "CTR_EXPLORER_HOST": host}
        environment[AHEAD_VARIABLE] = os.environ.get(AHEAD_VARIABLE, "")
        with serving(**environment) as server, rationed(psutil.Process(server.pid), cores):
            server.store, server.started = store, time.monotonic()
            yield server


def _link(source: str, target: str) -> None:
    """The store never writes into a file, so a second name is as good as a copy."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copy(source, target)


@contextmanager
def rationed(process: psutil.Process, cores: float) -> Iterator[None]:
    """In each period the process runs for its share of the time, and stands still for the rest.

    That is harsher than a cgroup, which stops only a process that has used its share.
    """
    over = Event()

    def ration() -> None:
        with suppress(psutil.NoSuchProcess):
            while cores < 1 and not over.wait(PERIOD * cores):
                process.suspend()
                time.sleep(PERIOD * (1 - cores))
                process.resume()

    (thread := Thread(target=ration)).start()
    try:
        yield
    finally:
        over.set()
        thread.join()


async def lesson(server, students: int, mixed: bool, seconds: float, after: float) -> str:
    """The lecturer opens the link as the server starts, and the class comes `after` that start."""
    await warm(url := server.url)
    await asyncio.sleep(server.started + after - time.monotonic())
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
    soon = np.array(record.trained) <= SOON
    return line(
        f"{students}{f' + {COMPARING} + {IN_LAB}' * mixed}",
        len(soon),
        *(f"{np.mean(some):.0%}" for some in (soon, record.found, np.isfinite(record.trained))),
        spread(record.redraws, lambda times: np.percentile(times, 95), 2),
        *(spread(times, max, 1) for times in (record.comparisons, record.labs)),
        *(record.refusals, record.errors),
        *(f"{process.cpu_percent() / 100:.1f}", f"{peak / MB:.0f} MB"),
        f"{server.store.nbytes / MB:,.0f} MB",
    )


def spread(times: list[float], worst: Callable[[list[float]], float], digits: int) -> str:
    return f"{np.median(times):.{digits}f} / {worst(times):.{digits}f} s" if times else ""


def line(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def heading(*names: str) -> None:
    print(f"{line(*names)}\n{line(*['---:'] * len(names))}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--cases", nargs="+", choices=["alone", "class", "mixed"], default=["class"]
    )
    parser.add_argument("--students", type=int, nargs="+", default=[200])
    parser.add_argument("--seconds", type=float, default=240)
    parser.add_argument("--cores", type=float, default=inf, help="less than 1: a share of one core")
    parser.add_argument(
        "--cold",
        type=float,
        nargs="?",
        const=300,
        metavar="SECONDS",
        help="start with an empty store, this long before the class comes (300)",
    )
    parser.add_argument("--changes", type=int, default=8, help="alone, on each page")
    parser.add_argument(
        "--host", choices=["own", "shared"], default="own", help="alone, its limits"
    )
    given = parser.parse_args()
    if "alone" in given.cases:
        heading(
            "Changes, alone",
            "Finished in the first picture",
            "Finished, median / longest",
            "Errors",
        )
        with hosting(None, host=given.host) as server:
            one = asyncio.run(alone(server.url, given.changes))
        cells = len(one.found), f"{np.mean(one.found):.0%}", spread(one.trained, max, 2), one.errors
        print(line(*cells), end="\n\n")
    if not (cases := [case for case in given.cases if case != "alone"]):
        return
    heading(
        *("Students", "Changes", f"Finished within {SOON} s", "Finished in the first picture"),
        *("Finished by the next change", "Redraw, median / 95th percentile"),
        *("Comparison, median / longest", "Lab figure, median / longest"),
        *("Refusals", "Errors", "Cores", "Peak memory", "Store"),
    )
    for students in given.students:
        for case in cases:
            with hosting(Store().folder if given.cold is None else None, given.cores) as server:
                taught = lesson(server, students, case == "mixed", given.seconds, given.cold or 0)
                print(asyncio.run(taught), flush=True)


if __name__ == "__main__":
    main()
