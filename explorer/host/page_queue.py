"""Pages are drawn in turn. Python runs one thread at a time, so many at once would all be late."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock

PATIENCE = 0.5  # seconds for which a slow page, such as one that reads a file, holds up the next

_door = Lock()
_last = Event()  # set once the page that began last is drawn
_last.set()


@contextmanager
def turn() -> Iterator[None]:
    global _last
    with _door:
        _last.wait(PATIENCE)
        drawn = _last = Event()
    try:
        yield
    finally:
        drawn.set()


def give_way() -> None:
    """For training to call between its steps: it slows down while pages are waiting."""
    if _door.locked():
        time.sleep(0.05)
