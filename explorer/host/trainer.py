"""Background training for every visitor of one server: threads between a queue and a cache.

Only the queue holds data and only the cache holds runs, and `limits` bounds each of them.
"""

import logging
import time
from collections.abc import Callable, Sequence
from contextvars import copy_context
from threading import Condition, Thread

from explorer.host.run_cache import RunCache
from explorer.host.run_queue import WORKERS, RunQueue
from explorer.host.visitor import Job, Visitor
from explorer.models import MODELS
from explorer.text import UserError
from explorer.training import cost
from explorer.training.loop import Progress, train
from explorer.training.request import Request
from explorer.training.run import Run

AUTO_DELAY = 0.5  # seconds that settings must rest before their automatic run starts


class _Unwanted(Exception):
    pass


class Trainer:
    """It trains under the limits that hold where it is made."""

    def __init__(self, between_steps: Callable[[], None] = lambda: None) -> None:
        self._between_steps = between_steps
        self._cache, self._queue = RunCache(), RunQueue()
        self._lock = Condition()  # for the queue
        self._slowdown = 1.0  # this machine's seconds for each estimated second
        for _ in range(WORKERS):
            Thread(
                target=copy_context().run, args=[self._work], name="trainer", daemon=True
            ).start()

    def find(self, visitor: Visitor, request: Request) -> Run | None:
        return self._cache.find(visitor, request)

    def seconds(self, request: Request) -> float:
        """How long the run would take here. It raises if the run is past this host's limits."""
        needs = cost.estimate(*request)
        cost.require_room(needs)
        return needs.seconds * self._slowdown

    def want(
        self, visitor: Visitor, purpose: str, requests: Sequence[Request], asked: bool
    ) -> list[Job]:
        """Replace what this visitor wants for this purpose. A refusal changes nothing.

        There is a job for each request, which is already finished if its run exists. Purposes that
        have ended are forgotten; one that failed is kept until the visitor next asks for a run.
        """
        due = time.monotonic() + (0 if asked else AUTO_DELAY)
        with self._lock:
            missing = {r.key: r for r in requests if not self.find(visitor, r)}
            jobs = {key: self._job(visitor, request, due) for key, request in missing.items()}
            if missing:
                self._cache.require_room(visitor, requests)
            self._queue.watch(visitor, purpose, {jobs[key]: missing[key] for key in jobs}, asked)
            for job in jobs.values():
                job.due = min(job.due, due)
            wanted = [jobs.get(r.key) or Job(r.key, finished=True) for r in requests]
            visitor.jobs = {
                other: earlier
                for other, earlier in visitor.jobs.items()
                if any(not job.finished or (job.error and not asked) for job in earlier)
            } | {purpose: wanted}
            self._lock.notify_all()
            return wanted

    def _job(self, visitor: Visitor, request: Request, due: float) -> Job:
        if job := self._queue.find(visitor, request):
            return job
        seconds, size = self.seconds(request), cost.estimate(*request).bytes
        return Job(request.key, request.dataset.private, seconds, size, due)

    def stop(self, visitor: Visitor) -> None:
        """End this visitor's training, but for what another visitor wants too."""
        with self._lock:
            for purpose in list(visitor.jobs):
                self.want(visitor, purpose, [], asked=False)

    def visitors_waiting(self) -> int:
        """How many visitors are waiting for a run."""
        with self._lock:
            return self._queue.visitors_waiting()

    def place(self, visitor: Visitor, job: Job) -> int:
        """This job's place in the queue, counted in visitors. 0 if it waits for nobody else."""
        with self._lock:
            return self._queue.place(visitor, job)

    def _next(self) -> tuple[Job, Request]:
        with self._lock:
            while (started := self._queue.start_next()) is None:
                self._lock.wait(AUTO_DELAY / 10 if self._queue.jobs else None)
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
            error = refusal.with_traceback(None)  # it must not keep the run's frames alive
            error.__cause__ = error.__context__ = None
        except Exception:
            logging.getLogger(__name__).exception("Training failed")
            error = UserError("errors.crashed")
        with self._lock:
            self._queue.finish(job, error)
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
        slowdown = (time.thread_time() - start) / cost.estimate(*request).seconds
        with self._lock:
            if MODELS[request.model.model].file is None:  # a user's model has only a guessed cost
                self._slowdown = self._slowdown**0.8 * slowdown**0.2
            if job.private:
                for visitor in job.visitors:
                    self._cache.add_private(visitor, run)
            else:
                self._cache.add_shared(run)
