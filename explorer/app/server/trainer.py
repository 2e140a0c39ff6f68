"""Background training for every visitor of one server: a thread between a queue and a cache.

Only the queue holds data and only the cache holds runs, and one budget bounds them both.
A small model's step is mostly Python, so a second thread would only fight it, and the pages, for
Python's lock.
"""

import logging
import time
from collections.abc import Callable, Sequence
from contextvars import copy_context
from functools import partial
from threading import Condition, Thread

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
from explorer.training import cost, heap
from explorer.training.loop import Progress, Training, advance
from explorer.training.request import Request
from explorer.training.run import Run

TURN = 0.1  # seconds for which a run trains before the queue chooses again
TIDY = 1.0  # seconds. Runs that take turns leave holes of many sizes, which go back this often.
PAGE, IDLE = 0.02, 60.0  # seconds between looks at the pages being drawn, and at the allowance
LARGE_DATA = 5 * MB  # its neighbours would push other visitors' data out of memory


class Trainer:
    """It trains under the limits that hold where it is made."""

    def __init__(self, budget: Budget, between_steps: Callable[[], None] = lambda: None) -> None:
        self._between_steps = between_steps
        self._cache, self._queue = RunCache(budget), RunQueue(budget)
        self._ahead = Ahead(budget, self._cache)
        self._lock = Condition()  # for the queue, and for what is due ahead
        self._slowdown = 1.0  # this machine's seconds for each estimated second
        self._tidied = 0.0
        Thread(target=copy_context().run, args=[self._work], name="trainer", daemon=True).start()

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

    def seconds(self, request: Request) -> float:
        """How long the run would take here. It raises if the run is past this host's limits."""
        return self._cost(request).seconds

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
            self._queue.watch(visitor, purpose, {jobs[key]: missing[key] for key in jobs}, lane)
            wanted = [jobs.get(r.key) or Job(r.key, finished=True) for r in requests]
            visitor.jobs = {
                other: earlier
                for other, earlier in visitor.jobs.items()
                if any(not job.finished or (job.error and not asked) for job in earlier)
            } | {purpose: wanted}
            if jobs:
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

    def _next(self) -> Callable[[], None]:
        """A turn of a run that someone waits for, or else some training ahead."""
        with self._lock:
            while (turn := self._queue.start_turn()) is None:
                if not self._queue.jobs and (line := self._ahead.due()):
                    return partial(self._work_ahead, line)
                self._lock.wait(TURN if self._queue.jobs else IDLE)
            return partial(self._take_turn, *turn)

    def _work(self) -> None:
        while True:
            self._next()()

    def _work_ahead(self, line: Line) -> None:
        if interrupted := self._ahead.work(line, self._undisturbed):
            with self._lock:
                self._queue.adopt(*interrupted)

    def _undisturbed(self) -> bool:
        """Nobody waits for a run. It first waits for the pages, which need Python's lock."""
        with self._lock:
            while page_queue.drawing() and not self._queue.jobs:
                self._lock.wait(PAGE)
            return not self._queue.jobs

    def _take_turn(self, job: Job, steps: Training) -> None:
        start, ended, error = time.monotonic(), True, None
        try:
            ended = self._train(job, steps, start + TURN)
        except UserError as refusal:
            error = refusal.with_traceback(None)  # it must not keep the run's frames alive
            error.__cause__ = error.__context__ = None
        except Exception:
            logging.getLogger(__name__).exception("Training failed")
            error = UserError("errors.crashed")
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
