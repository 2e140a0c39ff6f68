"""One browser tab as training sees it, and the jobs that it waits for."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from cachetools import LRUCache

from explorer.settings.limits import limits
from explorer.text import UserError
from explorer.training.cost import Cost
from explorer.training.loop import Progress
from explorer.training.run import Run, RunKey, Snapshot

CROWDED, GRACE = 3, 1.5  # a wait of this many times a run's own turns, and these seconds more


def runs_up_to(size: int) -> LRUCache[RunKey, Run]:
    return LRUCache(size, getsizeof=lambda run: run.nbytes)


class Visitor:
    """One browser tab: the runs on its own table, and what it is waiting for, by purpose."""

    def __init__(self) -> None:
        self.runs = runs_up_to(limits().private_bytes)
        self.opened: Run | None = None  # from a file, so no cache may let it go
        self.jobs: dict[str, list[Job]] = {}
        self.last_turn = 0.0
        self.absent = False  # their runs go on, in the time that others leave


class Lane(Enum):
    """Why a run is wanted. One that is wanted in both ways takes the first."""

    VIEW = auto()  # a view on screen needs it
    ASKED = auto()  # someone pressed Train, or its visitor is absent


@dataclass(eq=False)
class Job:
    key: RunKey
    private: bool = False
    cost: Cost = field(default_factory=Cost)  # the estimate, in this machine's seconds
    due: float = 0.0  # its place in its lane
    # By visitor and purpose. With no watcher left, the job stops.
    watchers: dict[tuple[Visitor, str], Lane] = field(default_factory=dict)
    started: float | None = None
    arrived: float = field(default_factory=time.monotonic)
    worked: float = 0.0  # CPU seconds
    served: float = 0.0  # seconds of its turns, which a slow machine stretches
    progress: Progress | None = None
    snapshot: Snapshot | None = None
    finished: bool = False
    error: UserError | None = None

    @property
    def asked(self) -> bool:
        return Lane.ASKED in self.watchers.values()

    @property
    def lane(self) -> Lane:
        wanted = {lane for (visitor, _), lane in self.watchers.items() if not visitor.absent}
        return Lane.VIEW if Lane.VIEW in wanted else Lane.ASKED

    @property
    def visitors(self) -> list[Visitor]:
        return [visitor for visitor, _ in self.watchers]

    @property
    def done(self) -> float:
        return 1.0 if self.finished else self.progress.done if self.progress else 0.0

    def reach(self, progress: Progress) -> None:
        """A run that starts again, as each trial does, never takes its picture back."""
        self.progress, shown = progress._replace(snapshot=None), self.snapshot
        if progress.snapshot and progress.snapshot.step > (shown.step if shown else 0):
            self.snapshot = progress.snapshot


def held_up(jobs: Sequence[Job]) -> bool:
    """Most of their time has gone on waiting for others, so nobody can say when they will end."""
    waited = time.monotonic() - min(job.arrived for job in jobs)
    return waited > CROWDED * sum(job.served for job in jobs) + GRACE
