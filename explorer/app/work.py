"""What a visitor has made, and what becomes of it while their tab is away."""

import secrets
from dataclasses import dataclass, field
from threading import Lock

from cachetools import LRUCache

from explorer.app.server.memory import Budget
from explorer.app.server.trainer import Trainer
from explorer.app.server.visitor import Visitor
from explorer.app.upload_state import Upload
from explorer.app.visitor_settings import VisitorSettings
from explorer.data.dataset import Dataset
from explorer.settings.limits import Limits
from explorer.text import UserError

REMEMBERED = 1_000  # tabs whose settings, a few kB each, outlast their sessions
LEAST = 100_000  # bytes that any work is counted as


@dataclass
class Work:
    """What a reload keeps."""

    settings: VisitorSettings = field(default_factory=VisitorSettings)
    visitor: Visitor = field(default_factory=Visitor)
    upload: Upload = field(default_factory=Upload)  # what the visitor brought, and how it was read
    uploaded: Dataset | None = None  # their table, or the data of a run that they opened
    first_fields: Dataset | None = None  # of that, kept so that it is hashed once
    tab: str = field(default_factory=secrets.token_hex)  # tells it from its browser's other tabs
    lost: list[UserError] = field(default_factory=list)  # to be told when the visitor returns

    @property
    def nbytes(self) -> int:
        return LEAST + self.upload.nbytes + int(self.visitor.runs.currsize)


class Absences:
    """One's own machine keeps all until the memory is needed. A shared host says what it let go."""

    def __init__(self, limits: Limits, budget: Budget, trainer: Trainer) -> None:
        self._room, self._trainer, self._lock = limits.absent_bytes, trainer, Lock()
        self._settings: LRUCache[str, Work] = LRUCache(REMEMBERED)  # both by token
        self._whole: LRUCache[str, Work] = LRUCache(
            self._room, getsizeof=lambda work: min(work.nbytes, self._room)
        )
        if self._room:
            budget.count_cache(self, self._whole, self._lock)

    def away(self, work: Work) -> None:
        """The tab has not answered for a while: it is asleep, offline or closed."""
        if self._room:
            work.visitor.absent = True
            return
        if any(job.asked for jobs in work.visitor.jobs.values() for job in jobs):
            work.lost.append(UserError("errors.away.training"))
        self._trainer.stop(work.visitor)

    def gone(self, token: str, work: Work) -> None:
        """Its session has ended."""
        freed = UserError("errors.away.memory" if self._room else "errors.away.table")
        lost = [freed] if work.upload.loaded else work.lost
        with self._lock:
            self._settings[token] = Work(work.settings, tab=work.tab, lost=lost)
            if self._room:
                self._whole[token] = work

    def back(self, token: str) -> Work | None:
        with self._lock:
            return self._whole.pop(token, self._settings.pop(token, None))
