"""Background training for every visitor of one server: a thread between a queue and a cache.

Only the queue holds data and only the cache holds runs, and one budget bounds them both.
A small model's step is mostly Python, so a second thread would only fight it, and the pages, for
Python's lock. On one's own machine, this thread also hands runs to a pool of other processes.
"""

import atexit
import logging
import time
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import partial
from threading import Condition, Thread

from explorer import heap
from explorer.app.server import page_queue
from explorer.app.server.ahead import Ahead, Line
from explorer.app.server.memory import Budget
from explorer.app.server.run_cache import RunCache
from explorer.app.server.run_queue import RunQueue
from explorer.app.server.visitor import Job, Lane, Visitor
from explorer.course import ahead
from explorer.data.dataset import Dataset
from explorer.models import MODELS
from explorer.settings import Settings
from explorer.settings.limits import MB
from explorer.text import UserError
from explorer.topics.view import View
from explorer.training import cost
from explorer.training.loop import Progress, Training, advance
from explorer.training.pool import START_SECONDS, Pool, workers_for
from explorer.training.request import Request
from explorer.training.run import Run

TURN = 0.1  # seconds for which a run trains before the queue chooses again
TIDY = 1.0  # seconds. Runs that take turns leave holes of many sizes, which go back this often.
PAGE, IDLE = 0.02, 60.0  # seconds between looks at the pages being drawn, and at the allowance
LAST_STEP = 5.0  # seconds for which the program's end waits for a step
LARGE_DATA = 5 * MB  # its neighbours would push other visitors' data out of memory


class Trainer:
    """It trains under the limits that hold where it is made."""

    def __init__(self, budget: Budget, between_steps: Callable[[], None] = lambda: None) -> None:
        self._between_steps = between_steps
        self._cache, self._queue = RunCache(budget), RunQueue(budget)
        self._ahead = Ahead(budget, self._cache)
        self._pool = Pool[Job]()
        self._new_jobs = False  # since the pool's size was chosen
        self._lock = Condition()  # for the queue, and for what is due ahead
        self._slowdown = 1.0  # this machine's seconds for each estimated second
        self._tidied = 0.0
        self._closed = False
        work = partial(copy_context().run, self._work)
        self._thread = Thread(target=work, name="trainer", daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def close(self) -> None:
        """Train no further. A process that ends with a thread inside PyTorch aborts."""
        with self._lock:
            self._closed = True
            self._lock.notify()
        self._thread.join(LAST_STEP)

    def find(self, visitor: Visitor, request: Request) -> Run | None:
        return self._cache.find(visitor, request)

    def look_ahead(self, visitor: Visitor, view: View, settings: Settings, data: Dataset) -> None:
        """The visitor has this view open, so its neighbours are worth training."""
        if not data.private and data.nbytes <= LARGE_DATA:
            with self._lock:
                self._ahead.look(visitor, view, settings)
                self._lock.notify()

    def readiness(self) -> tuple[int, int | None]:
        """How many of the common shapes are stored, of how many. Without a plan, all that is."""
        if plan := self._ahead.plan:
            return len(plan) - len(ahead.missing(plan, self._cache.store)), len(plan)
        return len(self._cache.store.names()), None

    def seconds(self, *requests: Request) -> float:
        """How long these runs would take here. It raises if one is past this host's limits."""
        each, workers = [self._cost(one).seconds for one in requests], workers_for(requests)
        starting = workers * START_SECONDS * self._slowdown
        return max([*each, (sum(each) + starting) / (1 + workers)])

    def _cost(self, request: Request) -> cost.Cost:
        needs = cost.estimate(*request)
        cost.require_room(needs)
        return needs._replace(seconds=needs.seconds * self._slowdown)

    def want(
        self, visitor: Visitor, purpose: str, requests: Sequence[Request], asked: bool
    ) -> list[Job]:
        """Replace what this visitor wants for this purpose. A refusal changes nothing.

        There is a job for each request, which is already finished if its run exists. Purposes that
        have ended are forgotten; one that failed is kept until the visitor next asks for a run.
        """
        lane = Lane.ASKED if asked else Lane.VIEW
        with self._lock:
            missing = {r.key: r for r in requests if not self.find(visitor, r)}
            jobs = {key: self._job(visitor, request) for key, request in missing.items()}
            if missing:
                self._cache.require_room(visitor, requests)
            new = any(job not in self._queue.jobs for job in jobs.values())
            self._queue.watch(visitor, purpose, {jobs[key]: missing[key] for key in jobs}, lane)
            wanted = [jobs.get(r.key) or Job(r.key, finished=True) for r in requests]
            visitor.jobs = {
                other: earlier
                for other, earlier in visitor.jobs.items()
                if any(not job.finished or (job.error and not asked) for job in earlier)
            } | {purpose: wanted}
            if jobs:
                self._new_jobs |= new
                self._lock.notify()
            return wanted

    def _job(self, visitor: Visitor, request: Request) -> Job:
        known = self._queue.find(visitor, request)
        return known or Job(request.key, request.dataset.private, self._cost(request))

    def stop(self, visitor: Visitor) -> None:
        """End this visitor's training, but for what another visitor wants too."""
        with self._lock:
            for purpose in list(visitor.jobs):
                self.want(visitor, purpose, [], asked=False)

    def forget(self, visitor: Visitor) -> None:
        """Drop the runs on this visitor's table."""
        self._cache.forget(visitor)

    def visitors_waiting(self) -> int:
        with self._lock:
            return self._queue.visitors_waiting()

    def _next(self) -> Callable[[], None] | None:
        """A turn of a run that someone waits for, or else some training ahead, or else it waits."""
        with self._lock:
            if self._closed:
                return None
            if turn := self._queue.start_turn():
                return partial(self._take_turn, *turn)
            busy = self._queue.jobs or len(self._pool)
            if not busy and (line := self._ahead.due()):
                return partial(self._work_ahead, line)
            self._lock.wait(TURN if busy else IDLE)
            return None

    def _work(self) -> None:
        while not self._closed:
            self._hear_pool()
            self._feed_pool()
            if work := self._next():
                work()
            del work  # it holds a run's data

    def _hear_pool(self) -> None:
        for job, news in self._pool.news():
            job.worked = job.served = time.monotonic() - (job.started or 0.0)
            if isinstance(news, Run):
                news = _failure(partial(self._keep, job, news)) or news
            with self._lock:
                if job.finished:
                    continue
                if isinstance(news, Progress):
                    job.reach(news)
                elif news is None:  # its worker failed, so it takes turns here
                    del self._queue.pooled[job]
                    job.progress, job.started, job.worked = None, None, 0.0
                else:
                    self._queue.finish(job, news if isinstance(news, UserError) else None)

    def _feed_pool(self) -> None:
        """Workers last only while there are jobs."""
        for job in [job for job in self._pool.busy if job.finished]:
            self._pool.cancel(job)
        with self._lock:
            requests, new_jobs, self._new_jobs = [*self._queue.jobs.values()], self._new_jobs, False
        if not requests:
            self._pool.close()
        elif new_jobs:
            self._pool.grow(workers_for(requests))
        while self._pool.idle:
            with self._lock:
                if not (longest := self._queue.start_pooled()):
                    return
            self._pool.begin(*longest)

    def _work_ahead(self, line: Line) -> None:
        if interrupted := self._ahead.work(line, self._undisturbed):
            with self._lock:
                self._queue.adopt(*interrupted)

    def _undisturbed(self) -> bool:
        """Nobody waits for a run. It first waits for the pages, which need Python's lock."""
        with self._lock:
            while page_queue.drawing() and not self._queue.jobs:
                self._lock.wait(PAGE)
            return not (self._queue.jobs or self._closed)

    def _take_turn(self, job: Job, steps: Training) -> None:
        start, ended = time.monotonic(), True

        def turn() -> None:
            nonlocal ended
            ended = self._train(job, steps, start + TURN)

        error = _failure(turn)
        with self._lock:
            self._queue.end_turn(time.monotonic() - start)
            if ended:
                self._queue.finish(job, error)
            mixed = len(self._queue.begun) > 1 and start > self._tidied + TIDY
        if ended or mixed:
            self._tidied = start
            heap.return_free_memory()

    def _train(self, job: Job, steps: Training, until: float) -> bool:
        """Whether the run has ended."""
        start = time.thread_time()
        while isinstance(reached := advance(steps), Progress):
            job.reach(reached)
            self._between_steps()
            if time.monotonic() > until:
                break
        job.worked += time.thread_time() - start
        if isinstance(reached, Run):
            self._keep(job, reached)
        return isinstance(reached, Run)

    def _keep(self, job: Job, run: Run) -> None:
        with self._lock:
            request = self._queue.jobs.get(job)
            # A user's model has only a guessed cost.
            if request and MODELS[request.model.model].file is None:
                slowdown = job.worked / cost.estimate(*request).seconds
                self._slowdown = self._slowdown**0.8 * slowdown**0.2
            if job.private:
                for visitor in job.visitors:
                    self._cache.add_private(visitor, run)
            else:
                self._cache.add_shared(run)
        if request:
            self._cache.write(request, run)


def _failure(work: Callable[[], None]) -> UserError | None:
    """What to tell the visitor, if this work raises."""
    try:
        work()
    except UserError as refusal:
        refusal.__cause__ = refusal.__context__ = None
        return refusal.with_traceback(None)  # it must not keep the run's frames alive
    except Exception:
        logging.getLogger(__name__).exception("Training failed")
        return UserError("errors.crashed")
    return None
