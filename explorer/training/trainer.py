"""Background training for every visitor of one server: a queue, two threads and a cache."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from threading import Condition, Thread
from typing import NamedTuple

from cachetools import LRUCache

from explorer.data.dataset import Dataset
from explorer.limits import limits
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
        self.jobs: dict[str, list[Job]] = {}
        self.served = 0.0  # when a run of theirs last started


@dataclass(eq=False)
class Job:
    request: Request
    key: RunKey
    seconds: float  # the estimate
    due: float  # it starts no sooner
    # (visitor, purpose) -> whether they asked for it. With no watcher left, the job stops.
    watchers: dict[tuple[Visitor, str], bool] = field(default_factory=dict)
    owner: Visitor | None = None  # whose turn it runs on
    started: float | None = None
    progress: Progress | None = None
    run: Run | None = None
    error: UserError | None = None

    @property
    def finished(self) -> bool:
        return self.run is not None or self.error is not None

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
    def __init__(self) -> None:
        self._lock = Condition()
        self._runs = _run_cache(limits().cache_bytes)
        self._queue: list[Job] = []  # waiting or running
        self._pace = 1.0  # this machine's seconds for each estimated second
        for _ in range(WORKERS):
            Thread(target=self._work, name="trainer", daemon=True).start()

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
        with self._lock:
            own = [job.run for jobs in visitor.jobs.values() for job in jobs if job.key == key]
            found = visitor.runs.get(key) or self._runs.get(key) or next(filter(None, own), None)
        return found or baked.find(key)

    def keep(self, visitor: Visitor, run: Run) -> None:
        """Hold a run that this visitor brought, for them alone."""
        with self._lock:
            _store(visitor.runs, run)

    def seconds(self, request: Request) -> float:
        """How long the run would take here. It raises if the run is past this host's limits."""
        needs = cost.estimate(*request)
        cost.require_room(needs)
        return needs.seconds * self._pace

    def want(
        self, visitor: Visitor, purpose: str, requests: Sequence[Request], asked: bool
    ) -> list[Job]:
        """Replace what this visitor wants for this purpose. Runs that exist are not repeated."""
        wanted = {request.key: (request, self.find(visitor, request)) for request in requests}
        seconds = {k: 0.0 if run else self.seconds(r) for k, (r, run) in wanted.items()}
        due, watcher = time.monotonic() + (0 if asked else REST), (visitor, purpose)
        with self._lock:
            new = sum(run is None for _, run in wanted.values())
            if new > limits().queued_runs or (
                asked and new + len(self._queue) > limits().queue_length
            ):
                raise UserError("errors.queue_full")
            for job in visitor.jobs.pop(purpose, []):
                job.watchers.pop(watcher, None)
            jobs = visitor.jobs[purpose] = []
            for key, (request, run) in wanted.items():
                job = Job(request, key, seconds[key], due, run=run)
                if run is None:
                    job = self._join(job, visitor)
                    job.watchers[watcher] = asked
                jobs.append(job)
            self._queue = [job for job in self._queue if job.watchers]
            self._lock.notify_all()
            return jobs

    def _join(self, new: Job, visitor: Visitor) -> Job:
        """Visitors who want the same run share one job, unless it is on a private table."""
        for job in self._queue:
            if job.key == new.key and job.request.dataset.private == new.request.dataset.private:
                own = any(job in jobs for jobs in visitor.jobs.values()) or job.owner is visitor
                if own or not job.request.dataset.private:
                    return job
        new.owner = visitor
        self._queue.append(new)
        return new

    def leave(self, visitor: Visitor) -> None:
        with self._lock:
            for purpose in list(visitor.jobs):
                self.want(visitor, purpose, [], asked=False)
            visitor.jobs.clear()
            visitor.runs.clear()

    def place(self, visitor: Visitor, job: Job) -> int:
        """How many other visitors' turns come before this job's. 0 if it need not wait for any."""
        with self._lock:
            running = {other.owner for other in self._queue if other.started is not None}
            waiting = self._waiting()
            if job not in waiting or visitor in running or len(running) < WORKERS:
                return 0
            ahead = {other.owner for other in waiting[: waiting.index(job)]}
            return 1 + len(ahead - running - {visitor})

    def _waiting(self) -> list[Job]:
        """Runs that someone asked for go first. Among those, visitors take turns."""

        def order(job: Job) -> tuple[bool, float]:
            return not any(job.watchers.values()), min(v.served for v, _ in job.watchers)

        now = time.monotonic()
        return sorted((j for j in self._queue if j.started is None and j.due <= now), key=order)

    def _next(self) -> Job:
        with self._lock:
            while True:
                running = {job.owner for job in self._queue if job.started is not None}
                for job in self._waiting():
                    # A visitor has one thread at most, so nobody can take the whole server.
                    for visitor in {v for v, _ in job.watchers} - running:
                        job.owner, job.started = visitor, time.monotonic()
                        visitor.served = job.started
                        return job
                self._lock.wait(REST / 10 if self._queue else None)

    def _work(self) -> None:
        while True:
            self._train(self._next())

    def _train(self, job: Job) -> None:
        def report(progress: Progress) -> None:
            job.progress = progress
            with self._lock:
                if job not in self._queue:
                    raise _Unwanted

        run, error, start = None, None, time.thread_time()
        try:
            run = train(*job.request, report)
        except _Unwanted:
            return
        except UserError as refusal:
            error = UserError(refusal.key, **refusal.values)  # without the frames it was raised in
        except Exception:
            logging.getLogger(__name__).exception("Training failed")
            error = UserError("errors.crashed")
        with self._lock:
            if job in self._queue:
                self._queue.remove(job)
            if run is not None:
                pace = (time.thread_time() - start) / cost.estimate(*job.request).seconds
                self._pace = self._pace**0.8 * pace**0.2
                private = job.request.dataset.private
                for cache in [v.runs for v, _ in job.watchers] if private else [self._runs]:
                    _store(cache, run)
            job.run, job.error, job.owner = run, error, None
            job.watchers.clear()
            self._lock.notify_all()


def _store(cache: LRUCache[RunKey, Run], run: Run) -> None:
    if run.nbytes <= cache.maxsize:
        cache[run.key] = run
