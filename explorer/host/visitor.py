"""One browser tab as training sees it, and the jobs that it waits for."""

import time
from dataclasses import dataclass, field

from cachetools import LRUCache

from explorer.limits import limits
from explorer.text import UserError
from explorer.training.loop import Progress
from explorer.training.run import Run, RunKey


def runs_up_to(size: int) -> LRUCache[RunKey, Run]:
    return LRUCache(size, getsizeof=lambda run: run.nbytes)


class Visitor:
    """One browser tab: the runs on its own table, and what it is waiting for, by purpose."""

    def __init__(self) -> None:
        self.runs = runs_up_to(limits().private_bytes)
        self.opened: Run | None = None  # from a file, so no cache may let it go
        self.jobs: dict[str, list[Job]] = {}
        self.last_run_started = 0.0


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
