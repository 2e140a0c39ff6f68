"""Runs that wait or train: which are let in, and whose turn is next."""

import time

from explorer.host.visitor import Job, Visitor
from explorer.limits import limits
from explorer.text import UserError
from explorer.training.request import Request

WORKERS = 2  # runs that train at once


class RunQueue:
    """For one thread at a time."""

    def __init__(self) -> None:
        self.jobs: dict[Job, Request] = {}  # waiting or running, in order of arrival
        self.running: dict[Job, Visitor] = {}  # and whose turn each runs on

    def find(self, visitor: Visitor, request: Request) -> Job | None:
        """Visitors who want the same run share one job, unless it is on a private table."""
        key, private = request.key, request.dataset.private
        same = (job for job in self.jobs if (job.key, job.private) == (key, private))
        return next((job for job in same if not private or visitor in job.visitors), None)

    def watch(self, visitor: Visitor, purpose: str, new: dict[Job, Request], asked: bool) -> None:
        """These jobs replace the visitor's others for this purpose. A refusal changes nothing."""
        watcher = visitor, purpose
        if new:
            self._admit(watcher, new, asked)
        for job in visitor.jobs.get(purpose, []):
            job.watchers.pop(watcher, None)
        for job, request in new.items():
            job.watchers[watcher] = asked
            self.jobs.setdefault(job, request)
        self.jobs = {job: request for job, request in self.jobs.items() if job.watchers}

    def _admit(self, watcher: tuple[Visitor, str], new: dict[Job, Request], asked: bool) -> None:
        """Automatic runs never take the room of a run that someone asks for."""
        staying = {job: r for job, r in self.jobs.items() if job.watchers.keys() - {watcher}}
        own = {job for job in staying if watcher[0] in job.visitors} | new.keys()
        rivals = new | {job: r for job, r in staying.items() if job.asked or not asked}
        held = sum(dataset.nbytes for dataset in {r.dataset for r in rivals.values()})
        full = len(rivals) > limits().queue_length or held > limits().queue_bytes
        if len(own) > limits().queued_runs or (full and new.keys() - self.jobs.keys()):
            raise UserError("errors.queue_full" if asked else "errors.busy")

    def visitors_waiting(self) -> int:
        return len({visitor for job in self.jobs for visitor in job.visitors})

    def place(self, visitor: Visitor, job: Job) -> int:
        waiting, served = self._waiting(), set(self.running.values())
        if job not in waiting or visitor in served or self._has_room(job):
            return 0
        ahead = {other.visitors[0] for other in waiting[: waiting.index(job)]}
        return 1 + len(ahead - served - {visitor})

    def _waiting(self) -> list[Job]:
        """Runs that someone asked for go first. Among those, visitors take turns."""
        now = time.monotonic()
        due = (job for job in self.jobs if job.started is None and job.due <= now)
        return sorted(
            due, key=lambda job: (not job.asked, min(v.last_run_started for v in job.visitors))
        )

    def _has_room(self, job: Job) -> bool:
        needs = job.bytes + sum(other.bytes for other in self.running)
        return len(self.running) < WORKERS and needs <= limits().training_bytes

    def start_next(self) -> tuple[Job, Request] | None:
        """A visitor has one thread at most, so nobody can take the whole server."""
        for job in filter(self._has_room, self._waiting()):
            for visitor in set(job.visitors) - set(self.running.values()):
                job.started = visitor.last_run_started = time.monotonic()
                self.running[job] = visitor
                return job, self.jobs[job]
        return None

    def finish(self, job: Job, error: UserError | None) -> None:
        del self.running[job]
        self.jobs.pop(job, None)
        job.watchers.clear()
        job.error, job.finished = error, True
