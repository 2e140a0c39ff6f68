"""Pages are drawn in turn. Python runs one thread at a time, so many at once would all be late."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event, Lock

from explorer import heap

LONGEST_WAIT = 0.5  # seconds behind a slow page, such as a long analysis
PAINT = 0.1  # seconds for a slow browser to receive a picture, lay it out and paint it

_door = Lock()
_last_drawn = Event()  # set once the page that began last is drawn
_last_drawn.set()
_drawing: set[Event] = set()  # also those that wait, or have stepped aside
_this_page: ContextVar[Event] = ContextVar("drawn")


@contextmanager
def turn() -> Iterator[None]:
    global _last_drawn
    _drawing.add(drawn := Event())
    with _door:
        _last_drawn.wait(LONGEST_WAIT)
        _last_drawn = drawn
    _this_page.set(drawn)
    try:
        yield
    finally:
        drawn.set()
        _drawing.remove(drawn)
        if not _drawing:  # else the next page would only take it back
            heap.shorten()


def drawing() -> bool:
    return bool(_drawing)


def step_aside() -> None:
    """For a page to call before slow work, so that the next need not wait for it."""
    _this_page.get(Event()).set()


def let_paint(moved_on: Event) -> None:
    """A browser handles all that has arrived before it paints, so send nothing for a moment."""
    step_aside()
    moved_on.wait(PAINT)


def give_way() -> None:
    """For training to call between its steps: it slows down while pages are waiting."""
    if _door.locked():
        time.sleep(0.05)
