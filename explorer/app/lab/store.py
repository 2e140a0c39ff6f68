"""The lab's progress. It lives in the browser's storage, so no link carries it."""

from explorer.app import storage
from explorer.course.lab import TASKS


def store() -> storage.Store:
    return storage.opened("lab.1")


def place(seed: int, task: str) -> str:
    """The start of the keys for one student's work on one task."""
    return f"{seed}/{task}{TASKS[task].edition}"


def answers(seed: int) -> dict[str, object]:
    """To every task, chosen or not."""
    held = {name: store().get(f"{place(seed, name)}/answer") for name in TASKS}
    return {name: answer for name, answer in held.items() if answer}
