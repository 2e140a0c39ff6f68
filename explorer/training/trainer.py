"""Background training for every visitor of one server: a queue, two threads and a cache.

Only the queue holds data and only the caches hold runs, and `limits` bounds each of them.
"""

import logging
import time
from collections.abc import Callable, Sequence
from contextvars import copy_context
from dataclasses import dataclass, field, replace
from threading import Condition, Thread
from typing import NamedTuple
from weakref import WeakSet

from cachetools import LRUCache

from explorer.data.dataset import Dataset
from explorer.limits import MB, limits
from explorer.settings import ModelSettings, TrainSettings
from explorer.text import UserError
from explorer.training import baked, cost
from explorer.training.loop import Progress, train
from explorer.training.run import Run, RunKey

WORKERS = 2
REST = 0.5  # seconds that settings must rest before their automatic run starts


class Request(NamedTuple):
    dataset: Dataset
    model: ModelSettings
    train: TrainSettings

    @property
    def key(self) -> RunKey:
        return RunKey.of(*self)


def _run_cache(size: int) -> LRUCache[RunKey, Run]:
    return LRUCache(size, getsizeof=lambda run: run.nbytes)


class Visitor:
    """One browser tab: the runs on its own table, and what it is waiting for, by purpose."""

    def __init__(self) -> None:
        self.runs = _run_cache(limits().private_bytes)
        self.opened: Run | None = None  # from a file, so no cache may let it go
        self.jobs: dict[str, list[Job]] = {}
        self.served = 0.0  # when a run of theirs last started


@dataclass(eq=False)
class Job:
    key: RunKey
    private: bool = False
    seconds: float = 0.0  # the estimate
    bytes: int = 0  # likewise
    due: float = 0.0  # it starts no sooner
    # (visitor, purpose) -> whether they asked for it. With no watcher left, the job stops.
    watchers: dict[tuple[Visitor, str], bool] = field(default_factory=dict)
    started: float | None = None
    progress: Progress | None = None
    finished: bool = False
    error: UserError | None = None

    @property
    def asked(self) -> bool:
        return any(self.watchers.values())

    @property
    def visitors(self) -> list[Visitor]:
        return [visitor for visitor, _ in self.watchers]

    @property
    def done(self) -> float:
        return 1.0 if self.finished else self.progress.done if self.progress else 0.0

    @property
    def seconds_left(self) -> float:
        if self.started is None or self.done < 0.05:
            return self.seconds
        return (time.monotonic() - self.started) * (1 - self.done) / self.done


class _Unwanted(Exception):
    pass


class Trainer:
    """It trains under the limits that hold where it is made."""

    def __init__(self, between_steps: Callable[[], None] = lambda: None) -> None:
        self._between_steps = between_steps
        self._lock = Condition()
        self._runs = _run_cache(limits().cache_bytes)
        self._keepers: WeakSet[Visitor] = WeakSet()  # of private runs
        self._queue: dict[Job, Request] = {}  # waiting or running, in order of arrival
        self._running: dict[Job, Visitor] = {}  # and whose turn each runs on
        self._pace = 1.0  # this machine's seconds for each estimated second
        for _ in range(WORKERS):
            Thread(
                target=copy_context().run, args=[self._work], name="trainer", daemon=True
            ).start()

    def find(self, visitor: Visitor, request: Request) -> Run | None:
        """The finished run, if there is one. One seed is also found as the first of five."""
        key = request.key
        if run := self._find(visitor, key):
            return run
        if key.train.seeds == 1:
            five = key._replace(train=replace(key.train, seeds=TrainSettings().seeds))
            return run.first_seed if (run := self._find(visitor, five)) else None
        return None

    def _find(self, visitor: Visitor, key: RunKey) -> Run | None:
        opened = [visitor.opened, visitor.opened.first_seed] if visitor.opened else []
        if run := next((run for run in opened if run.key == key), None):
            return run
        with self._lock:
            found = visitor.runs.get(key) or self._runs.get(key)
        return found or baked.find(key)

    def keep(self, visitor: Visitor, run: Run) -> None:
        """Hold a run for this visitor alone. Whoever holds most makes room for it."""
        _require_room(run.nbytes, visitor.runs)
        with self._lock:
            self._keepers.discard(visitor)
            visitor.runs[run.key] = run
            room = limits().all_private_bytes
            while sum(keeper.runs.currsize for keeper in (*self._keepers, visitor)) > room:
                able = [*self._keepers, visitor] if len(visitor.runs) > 1 else self._keepers
                max(able, key=lambda keeper: keeper.runs.currsize).runs.popitem()
            self._keepers.add(visitor)

    def seconds(self, request: Request) -> float:
        """How long the run would take here. It raises if the run is past this host's limits."""
        needs = cost.estimate(*request)
        cost.require_room(needs)
        return needs.seconds * self._pace

    def want(
        self, visitor: Visitor, purpose: str, requests: Sequence[Request], asked: bool
    ) -> list[Job]:
        """Replace what this visitor wants for this purpose. A refusal changes nothing.

        There is a job for each request, which is already finished if its run exists. Purposes that
        have ended are forgotten; one that failed is kept until the visitor next asks for a run.
        """
        due, watcher = time.monotonic() + (0 if asked else REST), (visitor, purpose)
        with self._lock:
            missing = {r.key: r for r in requests if not self.find(visitor, r)}
            jobs = {key: self._job(visitor, request, due) for key, request in missing.items()}
            if missing:
                cache = visitor.runs if requests[0].dataset.private else self._runs
                _require_room(sum(cost.kept_bytes(*request) for request in requests), cache)
                self._admit(watcher, {job: missing[key] for key, job in jobs.items()}, asked)
            for job in visitor.jobs.get(purpose, []):
                job.watchers.pop(watcher, None)
            for key, job in jobs.items():
                job.watchers[watcher], job.due = asked, min(job.due, due)
                self._queue.setdefault(job, missing[key])
            self._queue = {job: request for job, request in self._queue.items() if job.watchers}
            wanted = [jobs.get(r.key) or Job(r.key, finished=True) for r in requests]
            visitor.jobs = {
                other: earlier
                for other, earlier in visitor.jobs.items()
                if any(not job.finished or (job.error and not asked) for job in earlier)
            } | {purpose: wanted}
            self._lock.notify_all()
            return wanted

    def _job(self, visitor: Visitor, request: Request, due: float) -> Job:
        """Visitors who want the same run share one job, unless it is on a private table."""
        key, private = request.key, request.dataset.private
        for job in self._queue:
            if (job.key, job.private) == (key, private) and (
                not private or visitor in job.visitors
            ):
                return job
        return Job(key, private, self.seconds(request), cost.estimate(*request).bytes, due)

    def _admit(self, watcher: tuple[Visitor, str], new: dict[Job, Request], asked: bool) -> None:
        """Automatic runs never take the room of a run that someone asks for."""
        staying = {job: r for job, r in self._queue.items() if job.watchers.keys() - {watcher}}
        own = {job for job in staying if watcher[0] in job.visitors} | new.keys()
        rivals = new | {job: r for job, r in staying.items() if job.asked or not asked}
        held = sum(dataset.nbytes for dataset in {r.dataset for r in rivals.values()})
        full = len(rivals) > limits().queue_length or held > limits().queue_bytes
        if len(own) > limits().queued_runs or (full and new.keys() - self._queue.keys()):
            raise UserError("errors.queue_full" if asked else "errors.busy")

    def stop(self, visitor: Visitor) -> None:
        """End this visitor's training, but for what another visitor wants too."""
        with self._lock:
            for purpose in list(visitor.jobs):
                self.want(visitor, purpose, [], asked=False)

    def crowd(self) -> int:
        """How many visitors are waiting for a run."""
        with self._lock:
            return len({visitor for job in self._queue for visitor in job.visitors})

    def place(self, visitor: Visitor, job: Job) -> int:
        """This job's place in the queue, counted in visitors. 0 if it waits for nobody else."""
        with self._lock:
            waiting, served = self._waiting(), set(self._running.values())
            if job not in waiting or visitor in served or self._has_room(job):
                return 0
            ahead = {other.visitors[0] for other in waiting[: waiting.index(job)]}
            return 1 + len(ahead - served - {visitor})

    def _waiting(self) -> list[Job]:
        """Runs that someone asked for go first. Among those, visitors take turns."""
        now = time.monotonic()
        due = (job for job in self._queue if job.started is None and job.due <= now)
        return sorted(due, key=lambda job: (not job.asked, min(v.served for v in job.visitors)))

    def _has_room(self, job: Job) -> bool:
        needs = job.bytes + sum(other.bytes for other in self._running)
        return len(self._running) < WORKERS and needs <= limits().training_bytes

    def _start(self) -> tuple[Job, Request] | None:
        """A visitor has one thread at most, so nobody can take the whole server."""
        for job in filter(self._has_room, self._waiting()):
            for visitor in set(job.visitors) - set(self._running.values()):
                job.started = visitor.served = time.monotonic()
                self._running[job] = visitor
                return job, self._queue[job]
        return None

    def _next(self) -> tuple[Job, Request]:
        with self._lock:
            while (started := self._start()) is None:
                self._lock.wait(REST / 10 if self._queue else None)
            return started

    def _work(self) -> None:
        while True:
            self._carry_out(*self._next())

    def _carry_out(self, job: Job, request: Request) -> None:
        error = None
        try:
            self._train(job, request)
        except _Unwanted:
            pass
        except UserError as refusal:
            error = UserError(refusal.key, **refusal.values)  # without the frames it was raised in
        except Exception:
            logging.getLogger(__name__).exception("Training failed")
            error = UserError("errors.crashed")
        with self._lock:
            del self._running[job]
            self._queue.pop(job, None)
            job.watchers.clear()
            job.error, job.finished = error, True
            self._lock.notify_all()

    def _train(self, job: Job, request: Request) -> None:
        def report(progress: Progress) -> None:
            job.progress = progress
            self._between_steps()
            with self._lock:
                if not job.watchers:
                    raise _Unwanted

        start = time.thread_time()
        run = train(*request, report)
        pace = (time.thread_time() - start) / cost.estimate(*request).seconds
        with self._lock:
            self._pace = self._pace**0.8 * pace**0.2
            if job.private:
                for visitor in job.visitors:
                    self.keep(visitor, run)
            else:
                self._runs[run.key] = run


def _require_room(size: int, cache: LRUCache[RunKey, Run]) -> None:
    """Runs that are shown together must fit together, or each would push out another."""
    if size > cache.maxsize:
        limit = int(cache.maxsize) // MB
        raise UserError("errors.too_large_to_keep", needs=size // MB + 1, limit=limit)
