"""The server's process and its memory. This is imported before anything heavy."""

import gc
import importlib
import os
from concurrent.futures import ThreadPoolExecutor

from explorer.training import heap

heap.share_among_threads()  # every rerun is a new thread
gc.set_threshold(20_000)  # more objects than a picture takes, and those free themselves
# Arrow's own allocator keeps what threads free, and raises the peak of reading a table by half.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
# NumPy would ask for pages of 2 MB, each of which one small array can keep in use.
os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")


def import_for_good(module: str) -> None:
    """On a thread of its own: a library that remembers this one would keep its visitor's data."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(importlib.import_module, module).result()
    gc.freeze()  # PyTorch's objects never die, so the collector need not walk them again


def collect_garbage() -> None:
    """A session is a reference cycle, and it may have been frozen along with PyTorch's objects."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
    heap.return_free_memory()
