"""One budget for all that a server holds for its visitors.

It has room for the largest run to take a step, and for finished runs. Tables and paused runs have
the rest. Caches fill what those leave of it, and give that back when it is needed.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import Lock, RLock
from typing import Any, Protocol
from weakref import WeakKeyDictionary, WeakSet

from cachetools import Cache, cached

from explorer import data
from explorer.settings.limits import Limits, limits
from explorer.training import baked

TABLES = 7 / 8  # of their room, so that runs can take turns however many tables there are


class Holder(Protocol):
    @property
    def nbytes(self) -> int: ...


def fair_share(room: int, others: int) -> int:
    """Half of what the others leave, so that whoever comes next still finds room."""
    return max(0, room - others) // 2


class Budget:
    """It asks each holder for its size, and forgets a holder that has gone."""

    def __init__(self, most: Limits) -> None:
        self._total = most.memory_bytes - most.cache_bytes
        self._cached = most.cache_bytes  # the least that the caches are left
        self._work = most.run_bytes
        self.room = most.memory_bytes - most.run_bytes - most.cache_bytes  # to keep things in
        self.table_room = int(TABLES * self.room)
        self._lock = RLock()
        self._tables: WeakSet[Holder] = WeakSet()
        self._training: WeakSet[Holder] = WeakSet()
        self._caches: WeakKeyDictionary[object, tuple[Cache, AbstractContextManager[Any]]]
        self._caches = WeakKeyDictionary()
        self._borrowed = 0
        for loader in (data.load, baked.read):
            assert isinstance(loader.cache, Cache) and loader.cache_lock is not None
            self.count_cache(loader, loader.cache, loader.cache_lock)

    def count_table(self, holder: Holder) -> None:
        with self._lock:
            self._tables.add(holder)

    def count_training(self, holder: Holder) -> None:
        with self._lock:
            self._training.add(holder)

    def count_cache(self, owner: object, cache: Cache, lock: AbstractContextManager[Any]) -> None:
        """For as long as its owner lives. It must measure its entries in bytes."""
        with self._lock:
            self._caches[owner] = cache, lock

    def tables(self, but: Holder | None = None) -> int:
        with self._lock:
            return sum(holder.nbytes for holder in self._tables if holder is not but)

    def share(self, holder: Holder) -> int:
        """The most that this visitor's table may take now."""
        return fair_share(self.table_room, self.tables(but=holder))

    @property
    def spare(self) -> int:
        """What is free, or would be if the caches shrank as far as they may."""
        with self._lock:
            training = sum(holder.nbytes for holder in self._training)
            return self._total - self.tables() - training - self._borrowed

    @property
    def lent(self) -> bool:
        return self._borrowed > 0

    @contextmanager
    def borrow(self, size: int) -> Iterator[None]:
        """For work that cannot wait. Runs that no longer fit wait for it, after their turn."""
        with self._lock:
            self._borrowed += size
        try:
            self.trim()
            yield
        finally:
            with self._lock:
                self._borrowed -= size

    def trim(self, extra: int = 0) -> None:
        """Shrink the caches, the fullest first, until they fit with this much more."""
        with self._lock:
            room = self._cached + max(0, self.spare - self._work) - extra
            caches = list(self._caches.values())
            while sum(cache.currsize for cache, _ in caches) > max(0, room):
                cache, lock = max(caches, key=lambda one: one[0].currsize / one[0].maxsize)
                with lock:
                    if cache:
                        cache.popitem()


@cached({}, lock=Lock())
def _budget(most: Limits) -> Budget:
    return Budget(most)


def budget(most: Limits | None = None) -> Budget:
    """One for all the visitors who have the same limits."""
    return _budget(most or limits())
