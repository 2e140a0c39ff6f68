"""Finished runs. All visitors share them, but for those on a visitor's own table."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Lock

from cachetools import LRUCache

from explorer.app.server.memory import Budget
from explorer.app.server.visitor import Visitor, runs_up_to
from explorer.settings import TrainSettings
from explorer.settings.limits import limits
from explorer.training import baked, cost
from explorer.training.request import Request
from explorer.training.run import Run, RunKey


class RunCache:
    def __init__(self, budget: Budget) -> None:
        self._budget, self._lock = budget, Lock()
        self._shared = runs_up_to(limits().cache_bytes)
        budget.count_cache(self, self._shared, self._lock)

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
            found = visitor.runs.get(key) or self._shared.get(key)
        return found or baked.find(key)

    def add_shared(self, run: Run) -> None:
        self._add(self._shared, run)

    def add_private(self, visitor: Visitor, run: Run) -> None:
        """Hold a run for this visitor alone."""
        self._budget.count_cache(visitor, visitor.runs, self._lock)
        self._add(visitor.runs, run)

    def _add(self, cache: LRUCache[RunKey, Run], run: Run) -> None:
        cost.require_room_to_keep(run.nbytes, int(cache.maxsize))
        self._budget.trim(run.nbytes)
        with self._lock:
            cache[run.key] = run

    def forget(self, visitor: Visitor) -> None:
        with self._lock:
            visitor.runs.clear()

    def require_room(self, visitor: Visitor, requests: Sequence[Request]) -> None:
        """Runs that are shown together must fit together, or each would push out another."""
        cache = visitor.runs if requests[0].dataset.private else self._shared
        size = sum(cost.kept_bytes(*request) for request in requests)
        cost.require_room_to_keep(size, int(cache.maxsize))
