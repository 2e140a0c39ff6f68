"""The lab: tasks whose numbers come from a student's name."""

import hashlib
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from explorer.course.lab import format_1
from explorer.course.lab.contests import Budget, Gap
from explorer.course.lab.layers import ByHand, Count, Ratio
from explorer.course.lab.probes import Gates, Secret
from explorer.course.lab.task import Answer, Task
from explorer.course.lab.tensor import Slices
from explorer.course.lab.triple import Triple
from explorer.text import Text
from explorer.training.request import Request
from explorer.training.run import Run

# A task's number is its place here, counted from 1. Links and reports hold these numbers.
TASKS = {
    kind.name: kind for kind in (ByHand, Count, Ratio, Budget, Gap, Secret, Gates, Slices, Triple)
}
USUAL = tuple(TASKS)[:7]  # the lab, where a link or a report names no tasks
# By the format of a report. Once a format is released, its marks never change.
FORMATS: dict[int, Mapping[str, type[Task]]] = {
    1: {name: TASKS[name] for name in USUAL} | {"gates": format_1.Gates},
    2: TASKS,
}
FORMAT = max(FORMATS)
LONGEST_NAME = 60


def chosen(numbers: Collection[int] | None) -> tuple[str, ...]:
    """The names of these tasks, each once and in the lab's own order."""
    return tuple(name for n, name in enumerate(TASKS, 1) if n in numbers) if numbers else USUAL


def numbers(names: Collection[str]) -> tuple[int, ...]:
    return tuple(n for n, name in enumerate(TASKS, 1) if name in names)


def tidy(student: str) -> str:
    """The name as it is shown: on one line, without invisible characters."""
    return " ".join("".join(c for c in student if c.isprintable() or c.isspace()).split())


def seed_of(student: str) -> int:
    """Case, spaces and full-width forms make no difference."""
    folded = "".join(unicodedata.normalize("NFKC", tidy(student)).casefold().split())
    return int.from_bytes(hashlib.sha256(folded.encode()).digest()[:6])


@lru_cache(maxsize=128)  # a task's world takes about 0.1 MB
def task_of(name: str, seed: int, version: int = FORMAT) -> Task:
    return FORMATS[version][name](seed)


class Marked(NamedTuple):
    task: Task
    answer: Answer  # empty if there is none
    runs: Sequence[Run] = ()
    fault: str | None = None

    @property
    def mark(self) -> str:
        return "blank" if not self.answer else "wrong" if self.fault else "right"

    def remark(self, t: Text) -> str:
        """Why it is right, or a hint."""
        return self.task.say(t, f"hint.{self.fault}" if self.fault else "right")


def answered(
    seed: int, answers: Mapping[str, object], names: Sequence[str] = USUAL, version: int = FORMAT
) -> list[tuple[Task, Answer]]:
    """Each task with its answer, which is left empty unless the page could have made it."""
    tasks = [task_of(name, seed, version) for name in names]
    cleaned = [(task, task.clean(answers.get(task.name))) for task in tasks]
    return [(task, answer if task.complete(answer) else {}) for task, answer in cleaned]


def grade(task: Task, answer: Answer, obtain: Callable[[Request], Run]) -> Marked:
    if not answer:
        return Marked(task, {})
    runs = [obtain(request) for request in task.requests(answer)]
    return Marked(task, answer, runs, task.fault(answer, runs))
