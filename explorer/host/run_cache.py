"""Finished runs. All visitors share them, but for those on a visitor's own table."""

from collections.abc import Sequence
from dataclasses import replace
from threading import Lock
from weakref import WeakSet

from cachetools import LRUCache

from explorer.host.visitor import Visitor, runs_up_to
from explorer.limits import MB, limits
from explorer.settings import TrainSettings
from explorer.text import UserError
from explorer.training import baked, cost
from explorer.training.request import Request
from explorer.training.run import Run, RunKey


class RunCache:
    def __init__(self) -> None:
        self._lock = Lock()
        self._shared = runs_up_to(limits().cache_bytes)
        self._owners: WeakSet[Visitor] = WeakSet()  # of private runs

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
        with self._lock:
            self._shared[run.key] = run

    def add_private(self, visitor: Visitor, run: Run) -> None:
        """Hold a run for this visitor alone. Whoever holds most makes room for it."""
        _require_room(run.nbytes, visitor.runs)
        with self._lock:
            self._owners.discard(visitor)
            visitor.runs[run.key] = run
            room = limits().all_private_bytes
            while sum(owner.runs.currsize for owner in (*self._owners, visitor)) > room:
                able = [*self._owners, visitor] if len(visitor.runs) > 1 else self._owners
                max(able, key=lambda owner: owner.runs.currsize).runs.popitem()
            self._owners.add(visitor)

    def require_room(self, visitor: Visitor, requests: Sequence[Request]) -> None:
        """Runs that are shown together must fit together, or each would push out another."""
        cache = visitor.runs if requests[0].dataset.private else self._shared
        _require_room(sum(cost.kept_bytes(*request) for request in requests), cache)


def _require_room(size: int, cache: LRUCache[RunKey, Run]) -> None:
    if size > cache.maxsize:
        limit = int(cache.maxsize) // MB
        raise UserError("errors.too_large_to_keep", needs=size // MB + 1, limit=limit)
