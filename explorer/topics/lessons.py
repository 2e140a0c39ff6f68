"""A lesson is a page, with the settings under which it shows what it is there to show."""

from collections.abc import Collection, Mapping
from importlib import import_module
from typing import Any, NamedTuple

from explorer.data import textbook
from explorer.models.fibinet.settings import SHARING
from explorer.settings import Settings
from explorer.topics import VIEWS
from explorer.topics.train.examples import EXAMPLES
from explorer.training.options import defaults


class Lesson(NamedTuple):
    page: str
    values: Mapping[str, Any]
    unsaid: Collection[str] = ()  # those of its values that only put a default back

    @property
    def data(self) -> str:
        return self.values.get("data", Settings().data.data)

    @property
    def settings(self) -> Settings:
        """For a visitor who has changed nothing."""
        return defaults(self.data).replace(**self.values)

    def held(self, settings: Settings) -> list[str]:
        """The names of those of its values that these settings have."""
        return [name for name, value in self.values.items() if settings.get(name) == value]


_MODES = tuple(f"fibinet.{mode}" for mode in SHARING)

# One that has its page's name is the LESSON of that topic's views.py, and the menu opens it.
LESSONS = {
    page: Lesson(page, values)
    for page in VIEWS
    if (values := getattr(import_module(f"{__package__}.{page}.views"), "LESSON", None))
} | {
    # With the deep head the three modes tie, since the head overfits first.
    "one-shared-rule": Lesson(
        "train", {"data": "one-shared-rule", "head": "shallow", "lineup": _MODES, "sweep": "none"}
    ),
    textbook.NAME: Lesson("train", {"data": textbook.NAME, "tab": "book"}),
    **{
        name: Lesson("train", {**one.values, **one.usual}, one.usual)
        for name, one in EXAMPLES.items()
    },
}
