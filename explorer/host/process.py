"""The server's process and its memory. This is imported before anything heavy."""

import ctypes
import gc
import importlib
import os
import sys
from concurrent.futures import ThreadPoolExecutor

# Every rerun is a new thread. glibc would give each a heap of its own, which keeps what it frees.
if sys.platform == "linux":
    ctypes.CDLL(None).mallopt(-8, 1)  # M_ARENA_MAX: see mallopt(3)
# So would Arrow, whose own allocator also raises the peak of reading a table by half.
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
    return_free_memory()


def return_free_memory() -> None:
    """glibc keeps the holes in its heap, and a host counts them as in use."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
