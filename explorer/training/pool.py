"""Training several runs at once on one's own machine, each to the result that it has alone.

The caller trains too, and a worker takes a run only once it has started up. So nothing waits for
a worker, and a run whose worker fails is trained by the caller, which then sees any fault itself.
`multiprocessing` would run the main script again in each child, and under Streamlit that is a page.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from math import ceil
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, Generic, TypeVar

from explorer.models import MODELS
from explorer.settings.limits import DEDICATED_LIMITS, MB, limits
from explorer.text import UserError
from explorer.training import cost, worker
from explorer.training.loop import Progress, advance, training
from explorer.training.request import Request
from explorer.training.run import Run

VARIABLE = "CTR_EXPLORER_CORES"
WORKER_BYTES = 260 * MB  # before it trains
START_SECONDS = 4.0  # what starting a worker costs, on the core that cost.py's seconds are for
PATIENCE = 0.2  # seconds. On Windows, Ctrl-C cannot end a wait that has no limit.

K = TypeVar("K", bound=Hashable)
Outcome = Run | UserError
Report = Callable[[int, Progress], None]  # with the request's place


def cores() -> int:
    """How many runs may train at once."""
    if limits() != DEDICATED_LIMITS:
        return 1
    if (given := os.environ.get(VARIABLE, "")).isdecimal():
        return max(1, int(given))
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def portable(request: Request) -> bool:
    """A user's code stays in the process that loaded it, with its prints and its breakpoints."""
    return MODELS[request.model.model].file is None


def workers_for(requests: Sequence[Request]) -> int:
    """As many as would end these sooner, and together need no more memory than one run may."""
    most = min(cores() - 1, len(requests) - 1, sum(map(portable, requests)))
    if most < 1:
        return 0
    costs = [cost.estimate(*request) for request in requests]
    *others, longest = sorted(one.seconds for one in costs)
    most = min(most, ceil(sum(others) / longest), int(sum(others) / START_SECONDS))
    needs = (one.bytes + r.dataset.nbytes for one, r in zip(costs, requests, strict=True))
    largest = sorted(needs, reverse=True)
    while most and sum(largest[: most + 1]) + most * WORKER_BYTES > limits().run_bytes:
        most -= 1
    return most


class _Worker:
    def __init__(self, inbox: SimpleQueue[tuple["_Worker", Any]]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", worker.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        Thread(target=self._listen, args=[inbox], name="pool", daemon=True).start()

    def _listen(self, inbox: SimpleQueue[tuple["_Worker", Any]]) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe, suppress(Exception):  # it may end inside a message
            while True:
                inbox.put((self, pickle.load(pipe)))
        inbox.put((self, None))

    def send(self, request: Request) -> None:
        assert self._process.stdin
        rows = request._replace(dataset=replace(request.dataset, truth=None))  # all that trains
        with suppress(OSError):  # it has ended, which `_listen` tells
            pickle.dump((rows, limits()), self._process.stdin, pickle.HIGHEST_PROTOCOL)
            self._process.stdin.flush()

    def end(self) -> None:
        assert self._process.stdin
        self._process.kill()
        with suppress(OSError):
            self._process.stdin.close()
        self._process.wait()


class Pool(Generic[K]):
    """Worker processes, for one thread. Each run in it has a name that the caller gives."""

    def __init__(self) -> None:
        self.busy: dict[K, _Worker] = {}
        self.idle: list[_Worker] = []
        self._workers: set[_Worker] = set()  # also those that are starting
        self._inbox: SimpleQueue[tuple[_Worker, Any]] = SimpleQueue()

    def __len__(self) -> int:
        return len(self._workers)

    def grow(self, size: int) -> None:
        with suppress(OSError):  # the system allows no more
            while len(self) < size:
                self._workers.add(_Worker(self._inbox))

    def begin(self, name: K, request: Request) -> None:
        """A worker must be idle."""
        self.busy[name] = self.idle.pop()
        self.busy[name].send(request)

    def cancel(self, name: K) -> None:
        self._end(self.busy[name])

    def news(self, wait: float = 0.0) -> Iterator[tuple[K, Progress | Outcome | None]]:
        """What has come of the runs since the last call. None: its worker failed."""
        while wait or not self._inbox.empty():
            try:
                sender, said = self._inbox.get(timeout=wait)
            except Empty:
                return
            wait = 0.0
            if sender not in self._workers:
                continue
            names = [name for name, one in self.busy.items() if one is sender]
            if said is None:
                self._end(sender)
            elif not isinstance(said, Progress):
                self.busy = {name: one for name, one in self.busy.items() if one is not sender}
                self.idle.append(sender)
            for name in names:  # made anew, a Run locks its arrays
                yield name, replace(said) if isinstance(said, Run) else said

    def close(self) -> None:
        for one in list(self._workers):
            self._end(one)

    def _end(self, ended: _Worker) -> None:
        ended.end()
        self._workers.remove(ended)
        self.busy = {name: one for name, one in self.busy.items() if one is not ended}
        self.idle = [one for one in self.idle if one is not ended]


def as_finished(
    requests: Sequence[Request],
    report: Report = lambda n, progress: None,
    longest_first: bool = False,
) -> Generator[tuple[int, Outcome], None, None]:
    """Each request's place and outcome, as it ends. They begin in order. Close it to stop."""
    waiting = list(range(len(requests)))
    movable = {n for n in waiting if portable(requests[n])}
    with closing(Pool[int]()) as pool:
        pool.grow(workers_for(requests))
        if longest_first and len(pool):
            waiting.sort(key=lambda n: (n in movable, -cost.estimate(*requests[n]).seconds))
        here, steps = 0, None
        while steps or waiting or pool.busy:
            if waiting and not steps:
                here = waiting.pop(0)
                steps = training(*requests[here])
            news = [*pool.news(0.0 if steps else PATIENCE)]
            while pool.idle and (n := next((k for k in waiting if k in movable), -1)) >= 0:
                waiting.remove(n)
                movable.remove(n)  # no second worker tries it
                pool.begin(n, requests[n])
            if steps:
                try:
                    news.append((here, advance(steps)))
                except UserError as error:
                    news.append((here, error))
                steps = steps if isinstance(news[-1][1], Progress) else None
            for n, said in news:
                if said is None:
                    waiting.insert(0, n)
                elif isinstance(said, Progress):
                    report(n, said)
                else:
                    yield n, said


def train_all(
    requests: Sequence[Request], report: Report = lambda n, progress: None
) -> Generator[Run, None, None]:
    """What training one after the other gives: the runs in order, as far as the first error."""
    ended: dict[int, Outcome] = {}
    with closing(as_finished(requests, report, longest_first=True)) as outcomes:
        for n in range(len(requests)):
            while n not in ended:
                ended.update([next(outcomes)])
            if isinstance(outcome := ended.pop(n), UserError):
                raise outcome
            yield outcome
