"""Runs that wait or train: which are let in, and whose turn is next.

A run trains in short turns. The lanes share the time by `SHARES`, so neither can starve the other,
and a lane that is empty gives its time away.
"""

import time
from weakref import WeakSet

from explorer.app.server.memory import Budget, fair_share
from explorer.app.server.visitor import Job, Lane, Visitor
from explorer.settings.limits import limits
from explorer.text import UserError
from explorer.training.loop import Training, training
from explorer.training.pool import WORKER_BYTES, portable
from explorer.training.request import Request
from explorer.training.run import RunKey

SHARES = {Lane.VIEW: 3, Lane.ASKED: 1}
PATIENCE = 3  # a run lets shorter ones pass for this many times the difference in their lengths


class RunQueue:
    """For one thread at a time, but for `nbytes`."""

    def __init__(self, budget: Budget) -> None:
        self.jobs: dict[Job, Request] = {}  # in order of arrival
        self.begun: dict[Job, Training] = {}  # paused or running
        self.running: Job | None = None
        self.pooled: dict[Job, int] = {}  # they train in other processes, which take these bytes
        self._tried: WeakSet[Job] = WeakSet()  # no second worker gets a job
        self._lane = Lane.VIEW  # on whose time it runs
        self._used = dict.fromkeys(Lane, 0.0)  # seconds, over the lane's share
        self._budget = budget
        budget.count_training(self)

    @property
    def nbytes(self) -> int:
        working = job.cost.bytes - job.cost.paused if (job := self.running) else 0
        working += sum(self.pooled.copy().values())
        return _data_bytes(self.jobs.copy()) + self._paused() + working

    def _paused(self) -> int:
        jobs, begun = self.jobs.copy(), self.begun.copy()
        pictures = sum(shown.nbytes for job in jobs if (shown := job.snapshot))
        return pictures + sum(job.cost.paused for job in begun)

    def find(self, visitor: Visitor, request: Request) -> Job | None:
        """Visitors who want the same run share one job, unless it is on a private table."""
        key, private = request.key, request.dataset.private
        same = (job for job in self.jobs if (job.key, job.private) == (key, private))
        return next((job for job in same if not private or visitor in job.visitors), None)

    def watch(self, visitor: Visitor, purpose: str, new: dict[Job, Request], lane: Lane) -> None:
        """These jobs replace the visitor's others for this purpose. A refusal changes nothing."""
        watcher = visitor, purpose
        if new.keys() - self.jobs.keys():
            self._admit(watcher, new, lane is Lane.ASKED)
        for job in visitor.jobs.get(purpose, []):
            job.watchers.pop(watcher, None)
        due = time.monotonic() + PATIENCE * sum(job.cost.seconds for job in new)
        for job, request in new.items():
            job.watchers[watcher], job.due = lane, min(job.due or due, due)
            self.jobs.setdefault(job, request)
        for job in [job for job in self.jobs if not job.watchers]:
            del self.jobs[job]
            if job is not self.running:
                self.finish(job, None)

    def _admit(self, watcher: tuple[Visitor, str], new: dict[Job, Request], asked: bool) -> None:
        """Automatic runs never take the room of a run that someone asks for."""
        staying = {job: r for job, r in self.jobs.items() if job.watchers.keys() - {watcher}}
        theirs = new | {job: r for job, r in staying.items() if watcher[0] in job.visitors}
        others = {job: r for job, r in staying.items() if job.asked or not asked}
        others = {job: r for job, r in others.items() if job not in theirs}
        if len(theirs) > limits().queued_runs:
            raise UserError("errors.too_many_runs", most=limits().queued_runs)
        if len(theirs | others) > limits().queue_length:
            raise UserError("errors.queue_full" if asked else "errors.busy")
        held = _data_bytes(others)
        if _data_bytes(theirs | others) - held > fair_share(limits().queue_bytes, held):
            raise UserError("errors.queue_data" if asked else "errors.busy")

    def visitors_waiting(self) -> int:
        return sum(not one.absent for one in {v for job in self.jobs for v in job.visitors})

    def _lines(self) -> dict[Lane, list[Job]]:
        """Visitors who pressed Train take turns. Elsewhere, the run that is due first goes on."""
        lines: dict[Lane, list[Job]] = {lane: [] for lane in Lane}
        for job in sorted(self.jobs, key=lambda job: job.due):
            if job not in self.pooled:
                lines[job.lane].append(job)
        lines[Lane.ASKED].sort(
            key=lambda job: (
                min((v.absent, v.last_turn) for v in job.visitors),
                job not in self.begun,
            )
        )
        return lines

    def start_turn(self) -> tuple[Job, Training] | None:
        """The turn before it must have ended."""
        lines = self._lines()
        for lane in sorted(Lane, key=self._used.__getitem__):
            full = False  # then no run may begin ahead of the one that found no room
            for job in lines[lane]:
                if job not in self.begun and (full := full or not self._fits(job, lines[lane])):
                    continue
                needs = job.cost.bytes - job.cost.paused * (job in self.begun)
                if needs > self._budget.spare:
                    if self._budget.lent:
                        return None  # that memory is soon free again, and this job is first for it
                    if (self.begun or self.pooled) and job not in self.begun:  # they must end first
                        full = True
                        continue
                return job, self._start(job, lane)
        return None

    def _fits(self, job: Job, line: list[Job]) -> bool:
        """There is room to hold it between its turns. Each lane can always hold one run."""
        room = fair_share(self._budget.room, self._budget.tables() + self._paused())
        return job.cost.paused <= room or not any(other in self.begun for other in line)

    def start_pooled(self) -> tuple[Job, Request] | None:
        """The longest run that a worker can take. Together, they may take what one run may."""
        room = min(self._budget.spare, limits().run_bytes - sum(self.pooled.values()))
        for job, request in sorted(self.jobs.items(), key=lambda one: -one[0].cost.seconds):
            needs = WORKER_BYTES + request.dataset.nbytes + job.cost.bytes
            free = job not in self.begun and job not in self._tried
            if free and portable(request) and needs <= room:
                job.started, self.pooled[job] = time.monotonic(), needs
                self._tried.add(job)
                self._budget.trim()
                return job, request
        return None

    def adopt(self, key: RunKey, steps: Training, worked: float) -> None:
        """A run that began ahead goes on from where it is, if someone now waits for it."""
        for job in self.jobs:
            if (job.key, job.private) == (key, False) and job not in self.begun:
                job.started, job.worked, self.begun[job] = time.monotonic() - worked, worked, steps

    def _start(self, job: Job, lane: Lane) -> Training:
        self.running, self._lane = job, lane
        min(job.visitors, key=lambda visitor: visitor.last_turn).last_turn = time.monotonic()
        if job not in self.begun:
            job.started, self.begun[job] = time.monotonic(), training(*self.jobs[job])
        # A lane saves up no time while it is empty.
        self._used = {other: max(used, self._used[lane]) for other, used in self._used.items()}
        self._budget.trim()
        return self.begun[job]

    def end_turn(self, seconds: float) -> None:
        job, self.running = self.running, None
        self._used[self._lane] += seconds / SHARES[self._lane]
        if job:
            job.served += seconds
            if not job.watchers:
                self.finish(job, None)

    def finish(self, job: Job, error: UserError | None) -> None:
        self.jobs.pop(job, None)
        self.begun.pop(job, None)
        self.pooled.pop(job, None)
        job.watchers.clear()
        job.error, job.finished = error, True
        job.snapshot = None


def _data_bytes(jobs: dict[Job, Request]) -> int:
    """A visitor's table is counted as theirs, whether or not it trains."""
    return sum(data.nbytes for data in {r.dataset for r in jobs.values()} if not data.private)
