"""The server's process and its memory. This is imported before anything heavy."""

import gc
import importlib
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from explorer import heap

heap.share_among_threads()  # every rerun is a new thread
gc.set_threshold(20_000)  # more objects than a picture takes, and those free themselves
# Arrow's own allocator keeps what threads free, and raises the peak of reading a table by half.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
# NumPy would ask for pages of 2 MB, each of which one small array can keep in use.
os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")

OPEN_FILES = 10_240  # the most that macOS always grants


def allow_open_files() -> None:
    """A tab holds four, and up to six more while it loads. Many systems start at 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
        if 0 <= now < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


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
