"""How much visitors may ask for. CTR_EXPLORER_HOST=own raises the limits of a shared host."""

import os
from contextvars import ContextVar
from dataclasses import dataclass

MB = 1_000_000
VARIABLE = "CTR_EXPLORER_HOST"
LOCAL = "local"  # the variable's default in our own commands: see explorer/app/server/requests.py
AHEAD_VARIABLE = "CTR_EXPLORER_AHEAD"  # in place of `ahead_minutes`
STORE_BYTES = 2_000 * MB  # of finished runs on disk


@dataclass(frozen=True)
class Limits:
    memory_bytes: int  # all that is held for visitors: see explorer/app/server/memory.py
    upload_bytes: int  # of a file, and of what a compressed file unpacks to
    upload_rows: int
    upload_columns: int
    run_bytes: int  # the estimated peak while one run trains
    run_seconds: int  # the estimated length of one run
    queued_runs: int  # per visitor
    queue_length: int  # over all visitors
    queue_bytes: int  # the built-in data that waiting runs hold
    cache_bytes: int  # finished runs, shared by all visitors
    private_bytes: int  # one visitor's runs on their own table
    absent_bytes: int  # the work of tabs that are away. With none, their training stops too
    ahead_minutes: int  # of CPU time in an hour, for runs that nobody has asked for yet
    common_shapes: bool  # are among those, and not only the neighbours of the open views

    @property
    def file_bytes(self) -> int:
        """The largest file that is taken: a saved run, which holds a table and a run on it."""
        return self.upload_bytes + self.private_bytes


SHARED_LIMITS = Limits(
    memory_bytes=190 * MB,
    upload_bytes=10 * MB,
    upload_rows=100_000,
    upload_columns=200,
    run_bytes=80 * MB,
    run_seconds=120,
    queued_runs=24,
    queue_length=400,
    queue_bytes=36 * MB,
    cache_bytes=30 * MB,
    private_bytes=16 * MB,
    absent_bytes=0,
    ahead_minutes=15,
    common_shapes=True,
)
DEDICATED_LIMITS = Limits(
    memory_bytes=14_000 * MB,
    upload_bytes=500 * MB,
    upload_rows=5_000_000,
    upload_columns=1_000,
    run_bytes=4_000 * MB,
    run_seconds=6 * 3600,
    queued_runs=100,
    queue_length=400,
    queue_bytes=4_000 * MB,
    cache_bytes=2_000 * MB,
    private_bytes=2_000 * MB,
    absent_bytes=2_000 * MB,
    ahead_minutes=60,
    common_shapes=False,
)


_granted: ContextVar[Limits] = ContextVar("limits")


def limits() -> Limits:
    """Those granted to the request that this thread serves, else those that everyone gets."""
    return _granted.get(DEDICATED_LIMITS if os.environ.get(VARIABLE) == "own" else SHARED_LIMITS)


def ahead_seconds() -> float:
    """In an hour. A host that has said something other than a number gets none."""
    try:
        return 60 * float(os.environ.get(AHEAD_VARIABLE) or limits().ahead_minutes)
    except ValueError:
        return 0.0


def grant(most: Limits) -> None:
    _granted.set(most)
