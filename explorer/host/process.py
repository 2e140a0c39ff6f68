"""The server's process and its memory. This is imported before anything heavy."""

import ctypes
import gc
import importlib
import os
import platform
from concurrent.futures import ThreadPoolExecutor

M_TRIM_THRESHOLD, M_ARENA_MAX = -1, -8  # see mallopt(3)
KEPT = 62_000_000  # free bytes at the end of a heap, as training/learner.py leaves it

# Every rerun is a new thread. glibc would give each a heap of its own, which keeps what it frees.
# A few exist by now, and later threads share those.
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
if _glibc:
    _glibc.mallopt(M_ARENA_MAX, 1)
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
    """glibc keeps the holes in its heaps, and a host counts them as in use."""
    if _glibc:
        shorten_heap()
        _glibc.malloc_trim(0)


def shorten_heap() -> None:
    """Return the free end of this thread's heap. glibc does so only as it frees a large block."""
    if _glibc:
        _glibc.mallopt(M_TRIM_THRESHOLD, 0)
        bytearray(2**17)
        _glibc.mallopt(M_TRIM_THRESHOLD, KEPT)
