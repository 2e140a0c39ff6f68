"""Results of analyses, kept so that a rerun of a page does not work them out again.

A result is filed under the run itself, held weakly, so a run that a visitor brought cannot answer
for another with the same settings. Results on a private table go with that table: only its owner
holds it, and they are freed when it is.
"""

import pickle
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar
from weakref import WeakKeyDictionary, ref

from cachetools import LRUCache

from explorer.analysis.scoring import Report, quiet
from explorer.data.dataset import Dataset
from explorer.settings.limits import MB
from explorer.training.run import Run

T = TypeVar("T")
ENTRY = 1_000  # bytes for a key and for the objects around a result's arrays


def _shelf(size: int) -> LRUCache[Hashable, Any]:
    return LRUCache(size, getsizeof=lambda result: ENTRY + len(pickle.dumps(result)))


_lock = Lock()
_shared = _shelf(8 * MB)
_private: WeakKeyDictionary[Dataset, LRUCache[Hashable, Any]] = WeakKeyDictionary()


def analysed(
    analysis: Callable[..., T], run: Run, dataset: Dataset, *more: Hashable, report: Report = quiet
) -> T:
    """`analysis(run, dataset, *more, report=report)`, worked out once."""
    key = analysis, ref(run), ref(dataset), more
    with _lock:
        shelf = _private.setdefault(dataset, _shelf(MB)) if dataset.private else _shared
        if key in shelf:
            return shelf[key]
    result = analysis(run, dataset, *more, report=report)
    with _lock:
        shelf[key] = result
    return result
