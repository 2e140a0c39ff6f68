"""A built-in beat: a figure, its settings and its words. `decks` puts beats in order.

Its words are in assets/text, under its name. Every number in them, and which of its choices is
right, is worked out from baked runs.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from explorer.analysis.comparison import requests_of
from explorer.data import load
from explorer.draw.figure import Figure
from explorer.options import defaults
from explorer.scene.scene import Scene
from explorer.settings import Settings
from explorer.text import Text, UserError
from explorer.training import baked
from explorer.training.request import Request
from explorer.training.run import Run
from explorer.training.scene import scene_of


class Slide(NamedTuple):
    figure: Figure
    answer: int | None  # which choice the run bears out
    facts: dict[str, Any]  # for the sentence that states the result


@dataclass(frozen=True)
class Stage:
    """What a beat draws from."""

    t: Text
    settings: Settings
    runs: list[Run]
    shown: bool  # the room has voted

    def scene(self, n: int = 0, **view: Any) -> Scene:
        settings = replace(self.settings.replace(**view), model=self.runs[n].key.model)
        return scene_of(self.t, settings, load(settings.data), self.runs[n])


@dataclass(frozen=True)
class Beat:
    draw: Callable[[Stage], Slide]
    page: str  # where "explore from here" leads
    settings: Settings  # its line-up names the runs that it needs
    editable: bool = False  # once revealed
    heads: tuple[str, ...] = ()  # it also needs its line-up with each of these heads
    minutes: int = 3
    called: str = ""  # its name, if `draw` serves several beats
    taps: Sequence[dict[str, Any]] = field(default=({},), compare=False)  # what each choice sets

    @property
    def name(self) -> str:
        return self.called or self.draw.__name__

    def view(self, tap: int = 0) -> Settings:
        """What it draws with this choice tapped, which is also what Explore opens."""
        return self.settings.replace(**self.taps[min(tap, len(self.taps) - 1)], tap=tap)

    def requests(self) -> list[Request]:
        every = [self.settings, *(self.settings.replace(head=head) for head in self.heads)]
        return [request for one in every for request in requests_of(one)]

    def slide(
        self, t: Text, shown: bool, typed: tuple[float, ...] | None = None, tap: int = 0
    ) -> Slide:
        """`typed` replaces the numbers in its calculator, and `tap` picks one of its choices."""
        settings = self.view(tap).replace(typed=typed) if typed else self.view(tap)
        return self.draw(Stage(t, settings, baked_runs(self.requests()), shown))


def baked_runs(requests: list[Request]) -> list[Run]:
    runs = [run for request in requests if (run := baked.find(request.key))]
    if len(runs) < len(requests):
        raise UserError("lecture.not_baked")
    return runs


def on(data: str, *entries: str, **values: Any) -> Settings:
    """A beat's settings: this data, this line-up, and otherwise the defaults."""
    return defaults(data, "classroom").replace(lineup=entries, **values)


def first_true(*holds: Any) -> int | None:
    """Which of a question's choices is right, given whether each holds."""
    return next((n for n, one in enumerate(holds) if one), None)
