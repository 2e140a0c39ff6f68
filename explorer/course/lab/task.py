"""What every task offers to the page, to the report and to the recheck."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from explorer.draw.figure import Figure
from explorer.settings import ViewSettings
from explorer.text import Text
from explorer.training.request import Request
from explorer.training.run import Run

LONGEST = 100  # characters in one entry
Answer = Mapping[str, str]  # by input. It reads the same in every language.


class Input(NamedTuple):
    name: str
    options: tuple[str, ...] = ()  # with none, the entry is typed
    several: bool = False  # options, with commas between them
    start: str = ""  # an input that the figure follows starts with an option

    def allows(self, entry: object) -> bool:
        if not isinstance(entry, str) or not 0 < len(entry.strip()) <= len(entry) <= LONGEST:
            return False
        parts = entry.split(",") if self.several else [entry]
        return not self.options or set(parts) <= set(self.options)


class Attempt(NamedTuple):
    """What a task's figure follows."""

    t: Text
    answer: Answer
    runs: Sequence[Run]  # empty until they have all trained
    solved: bool = False  # only then may the figure show the answer
    view: ViewSettings = ViewSettings()


class Task:
    name: ClassVar[str]
    terms: ClassVar[tuple[str, ...]]  # for the page's footer
    minutes: ClassVar[int]  # a guess, for planning a class
    inputs: tuple[Input, ...]
    edition: ClassVar[str] = ""  # a reworded question must not inherit a browser's kept answer

    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng([seed, *self.name.encode()])

    def draw(self, low: int, high: int) -> int:
        return int(self.rng.integers(low, high + 1))

    def say(self, t: Text, key: str, **values: Any) -> str:
        return t(f"lab.{self.name}.{key}", **self.facts(t), **values)

    def facts(self, t: Text) -> dict[str, Any]:
        """This student's numbers, for the placeholders of the task's wording."""
        return {}

    def option(self, t: Text, name: str, option: str) -> str:
        keys = f"lab.{self.name}.{name}.{option}", f"options.{name}.{option}"
        return next((t(key) for key in keys if key in t), option)

    def spelled(self, t: Text, one: Input, entry: str) -> str:
        if not one.options:
            return entry
        return ", ".join(self.option(t, one.name, part) for part in entry.split(","))

    def clean(self, given: object) -> dict[str, str]:
        """Only entries that the page could have made, wherever these came from."""
        entries = given if isinstance(given, dict) else {}
        return {i.name: entries[i.name] for i in self.inputs if i.allows(entries.get(i.name))}

    def started(self, answer: Answer) -> dict[str, str]:
        return {one.name: one.start for one in self.inputs if one.start} | dict(answer)

    def complete(self, answer: Answer) -> bool:
        return all(one.name in answer for one in self.inputs)

    def requests(self, answer: Answer) -> list[Request]:
        """The runs that the figure and the mark need."""
        return []

    def fault(self, answer: Answer, runs: Sequence[Run]) -> str | None:
        """The name of the hint for a complete answer, or None if it is right."""
        raise NotImplementedError

    def figure(self, attempt: Attempt) -> Figure:
        raise NotImplementedError


def _ascii(entry: str) -> str:
    return re.sub("[−–—]", "-", unicodedata.normalize("NFKC", entry)).replace("。", ".")


def vector(entry: str) -> list[float]:
    """The numbers in "(21, −10)" or "21 -10". None, if it holds anything else."""
    try:
        return [float(part) for part in re.findall(r"[^\s,;、()\[\]]+", _ascii(entry))]
    except ValueError:
        return []


def whole(entry: str) -> int | None:
    """Thousands may be set apart, as in 1,024."""
    digits = re.sub(r"[\s,.'](?=\d{3}\b)", "", _ascii(entry).strip())
    return int(digits) if re.fullmatch("[0-9]+", digits) else None


def decimal(entry: str) -> float | None:
    """With a point or a comma."""
    numbers = vector(_ascii(entry).replace(",", "."))
    return numbers[0] if len(numbers) == 1 else None
