"""How glibc keeps freed memory: see mallopt(3). With another C library, none of this acts."""

import ctypes
import platform

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
LARGE = 31_000_000  # bytes from which a block has pages of its own; glibc allows up to 32 MiB
KEPT = 2 * LARGE  # free bytes at the end of a heap

_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_among_threads() -> None:
    """Later threads share the few heaps that exist by now, since each heap keeps what it frees."""
    if _glibc:
        _glibc.mallopt(M_ARENA_MAX, 1)


def reuse_large_blocks() -> None:
    """They would go back to the system, and every step of training would fault them in again."""
    if _glibc:
        _glibc.mallopt(M_MMAP_THRESHOLD, LARGE)
        _glibc.mallopt(M_TRIM_THRESHOLD, KEPT)


def shorten() -> None:
    """Return the free end of this thread's heap. glibc does so only as it frees a large block."""
    if _glibc:
        _glibc.mallopt(M_TRIM_THRESHOLD, 0)
        bytearray(2**17)
        _glibc.mallopt(M_TRIM_THRESHOLD, KEPT)


def return_free_memory() -> None:
    """glibc keeps the holes in its heaps, and a host counts them as in use."""
    if _glibc:
        shorten()
        _glibc.malloc_trim(0)
