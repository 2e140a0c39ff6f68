"""Training while nobody waits: the neighbours of the open views, and then the common shapes."""

import logging
import random
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

from explorer import heap
from explorer.app.server.memory import Budget
from explorer.app.server.run_cache import RunCache
from explorer.app.server.visitor import Visitor
from explorer.course.ahead import Planned, missing, moves, nearby, planning
from explorer.settings import Settings
from explorer.settings.limits import ahead_seconds, limits
from explorer.text import UserError
from explorer.topics.view import View
from explorer.training import cost
from explorer.training.loop import Progress, Training, advance, training
from explorer.training.run import RunKey

HOUR = 3600
COMMON_SHARE = 2 / 3  # of the allowance. The rest is kept for neighbours.
OPEN_VIEWS = 16  # the latest, whose neighbours are still wanted
SHUFFLED = 32  # common shapes at a time, so that replicas seldom train the same one at once


@dataclass(eq=False)
class Line:
    """Runs in the order in which they are to train. None is a small step in finding the next."""

    rest: Iterator[Planned | None]
    first: Planned | None = None
    ended: bool = False


class _Look(NamedTuple):
    view: View
    settings: Settings
    headings: dict[str, int]
    line: Line


class Interrupted(NamedTuple):
    key: RunKey
    steps: Training
    worked: float  # CPU seconds


class Ahead:
    """`look` and `due` are for one thread at a time, and `work` is for the trainer's."""

    def __init__(self, budget: Budget, cache: RunCache) -> None:
        self._budget, self._cache = budget, cache
        self._allowed, self._spent, self._since = ahead_seconds(), 0.0, time.monotonic()
        self._looks: WeakKeyDictionary[Visitor, _Look] = WeakKeyDictionary()
        self._near: deque[Line] = deque(maxlen=OPEN_VIEWS)
        self._common = Line(self._common_shapes(), ended=not limits().common_shapes)
        self.plan: list[Planned] = []  # once a shared host has worked it out

    def _common_shapes(self) -> Iterator[Planned | None]:
        for plan in planning():
            self.plan = plan
            yield None
        due = missing(self.plan, self._cache.store)
        for start in range(0, len(due), SHUFFLED):
            some = due[start : start + SHUFFLED]
            yield from random.Random().sample(some, len(some))

    def look(self, visitor: Visitor, view: View, settings: Settings) -> None:
        """This replaces the visitor's last view."""
        headings, last = {}, self._looks.get(visitor)
        if last and last.view is view:
            if _shape(last.settings) == _shape(settings):
                return
            headings = last.headings | moves(last.settings, settings)
        if last:
            last.line.ended = True
        line = Line(nearby(view, settings, headings))
        self._looks[visitor] = _Look(view, settings, headings, line)
        self._near.append(line)

    def due(self) -> Line | None:
        """What to work on next, if there is anything and the allowance has time for it."""
        if time.monotonic() > self._since + HOUR:
            self._spent, self._since = 0.0, time.monotonic()
        lines = [*reversed(self._near)] if self._spent < self._allowed else []
        lines += [self._common] if self._spent < COMMON_SHARE * self._allowed else []
        return next((line for line in lines if not line.ended), None)

    def work(self, line: Line, undisturbed: Callable[[], bool]) -> Interrupted | None:
        """Find its next run, or train it. `undisturbed` may wait, and is asked before each step."""
        start = time.thread_time()
        try:
            if not undisturbed():
                return None
            if line.first is None:
                line.first = next(line.rest)
            elif interrupted := self._train(line, line.first, undisturbed):
                return interrupted
            else:
                line.first = None
        except UserError:  # whoever asks for this run is told why it fails
            line.first = None
        except StopIteration:
            line.ended = True
        except Exception:
            logging.getLogger(__name__).exception("Training ahead failed")
            line.ended = True
        finally:
            self._spent += time.thread_time() - start
        return None

    def _train(
        self, line: Line, planned: Planned, undisturbed: Callable[[], bool]
    ) -> Interrupted | None:
        request, start = planned.request, time.thread_time()
        if self._cache.has(request):
            return None
        if (needs := cost.estimate(*request).bytes) > self._budget.spare:
            return None
        steps = training(*request)
        with self._budget.borrow(needs):
            while isinstance(reached := advance(steps), Progress):
                if not undisturbed() or line.ended:
                    return Interrupted(request.key, steps, time.thread_time() - start)
        if not self._cache.write(request, reached):
            self._common.ended = True  # memory has no room for so many
            self._cache.add_shared(reached)
        heap.return_free_memory()
        return None


def _shape(settings: Settings) -> tuple[object, ...]:
    return settings.data, settings.model, settings.train
