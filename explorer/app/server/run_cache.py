"""Finished runs, in memory and in the store. All visitors share those on built-in data."""

import logging
from collections.abc import Sequence
from itertools import chain
from threading import Lock

from cachetools import LRUCache

from explorer.app.server.memory import Budget
from explorer.app.server.visitor import Visitor, runs_up_to
from explorer.settings.limits import limits
from explorer.training import cost
from explorer.training.request import Request
from explorer.training.run import Run, RunKey
from explorer.training.store import Store, holders


class RunCache:
    def __init__(self, budget: Budget) -> None:
        self._budget, self._lock = budget, Lock()
        self._shared = runs_up_to(limits().cache_bytes)
        self.store, self._warned = Store(), False
        budget.count_cache(self, self._shared, self._lock)

    def find(self, visitor: Visitor, request: Request) -> Run | None:
        """The finished run, if there is one."""
        forms = holders(request)
        found = chain((self._held(visitor, one.key) for one in forms), map(self._read, forms))
        run = next(filter(None, found), None)
        return run.first_seed if run and run.key.train.seeds > request.train.seeds else run

    def _held(self, visitor: Visitor, key: RunKey) -> Run | None:
        opened = [visitor.opened, visitor.opened.first_seed] if visitor.opened else []
        if run := next((run for run in opened if run.key == key), None):
            return run
        with self._lock:
            return visitor.runs.get(key) or self._shared.get(key)

    def _read(self, request: Request) -> Run | None:
        """A host with higher limits may have stored a run that is too large for this one."""
        if (run := self.store.find(request)) is None or run.nbytes > self._shared.maxsize:
            return None
        self.add_shared(run)
        return run

    def has(self, request: Request) -> bool:
        """For everyone. It reads no file."""
        with self._lock:
            held = any(one.key in self._shared for one in holders(request))
        return held or self.store.has(request)

    def write(self, request: Request, run: Run) -> bool:
        """To the store, if it belongs there. False if the disk refuses."""
        try:
            self.store.keep(request, run)
        except OSError as error:
            if not self._warned:
                logging.getLogger(__name__).warning("Runs are kept only in memory: %s", error)
            self._warned = True
            return False
        return True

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
