"""The store's read-only part, which ships so that the default views and the lecture never train.

Runs are whole in assets/runs, where weights are drawn. assets/scores has digests of the rest.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from threading import Condition
from typing import TypeVar

from cachetools import LRUCache, cached

from explorer import ASSETS
from explorer.settings.limits import MB
from explorer.text import UserError
from explorer.training import store
from explorer.training.packing import Arrays, unpack_digest
from explorer.training.request import Request
from explorer.training.run import Run, RunKey, Scores
from explorer.training.store import file_of

T = TypeVar("T")
RUNS, SCORES = store.SHIPPED, ASSETS / "scores"


def has(key: RunKey) -> bool:
    return file_of(key, RUNS).exists()


def has_scores(key: RunKey) -> bool:
    return file_of(key, SCORES).exists() or has(key)


def find(key: RunKey) -> Run | None:
    found = read(key, RUNS) if has(key) else None
    return found if isinstance(found, Run) else None


def find_scores(key: RunKey) -> Scores | None:
    return read(key, SCORES) if file_of(key, SCORES).exists() else find(key)


def required(found: T | None) -> T:
    if found is None:
        raise UserError("errors.not_baked")
    return found


def baked_runs(requests: Iterable[Request]) -> list[Run]:
    return [required(find(request.key)) for request in requests]


def baked_scores(requests: Iterable[Request]) -> list[Scores]:
    return [required(find_scores(request.key)) for request in requests]


@cached(LRUCache(24 * MB, getsizeof=lambda run: run.nbytes), condition=Condition())
def read(key: RunKey, folder: Path) -> Scores:
    unpack = store.unpack_whole if folder == RUNS else unpack_digest
    return unpack(store.read(file_of(key, folder)), key)


def shelve(folder: Path, new: Mapping[RunKey, Arrays], keep: Iterable[RunKey]) -> None:
    """Write these, and remove any file that is no longer to be kept."""
    for key, arrays in new.items():
        store.write(file_of(key, folder), arrays)
    for path in set(folder.glob(f"*{store.SUFFIX}")) - {file_of(key, folder) for key in keep}:
        path.unlink()
