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
from explorer.draw.scene.of_run import scene_of
from explorer.draw.scene.scene import Scene
from explorer.settings import Settings
from explorer.text import Text
from explorer.training.baked import baked_runs
from explorer.training.request import Request
from explorer.training.run import Run


class Slide(NamedTuple):
    figure: Figure
    answer: int | None  # which choice the run bears out
    facts: dict[str, Any]  # for the sentence that states the result


@dataclass(frozen=True)
class Showing:
    """What a beat draws from."""

    t: Text
    settings: Settings
    runs: list[Run]
    shown: bool  # the room has voted

    def scene(self, n: int = 0, replay: bool = False, **view: Any) -> Scene:
        settings = replace(self.settings.replace(**view), model=self.runs[n].key.model)
        return scene_of(self.t, settings, load(settings.data), self.runs[n], replay)


@dataclass(frozen=True)
class Beat:
    draw: Callable[[Showing], Slide]
    page: str  # where "explore from here" leads
    settings: Settings
    editable: bool = False  # once revealed
    heads: tuple[str, ...] = ()  # it also compares the scores of its line-up with these heads
    needs: Callable[[Settings], list[Request]] = requests_of  # its runs: by default, its line-up
    scores_only: bool = False  # it draws no weights, so its line-up ships as scores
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
        return [] if self.scores_only else self.needs(self.settings)

    def compared(self) -> list[Request]:
        heads = (self.settings.model.head, *self.heads) if self.scores_only else self.heads
        return [one for head in heads for one in requests_of(self.settings.replace(head=head))]

    def slide(
        self, t: Text, shown: bool, typed: tuple[float, ...] | None = None, tap: int = 0
    ) -> Slide:
        """`typed` replaces the numbers in its calculator, and `tap` picks one of its choices."""
        settings = self.view(tap).replace(typed=typed) if typed else self.view(tap)
        return self.draw(Showing(t, settings, baked_runs(self.requests()), shown))


def first_true(*holds: Any) -> int | None:
    """Which of a question's choices is right, given whether each holds."""
    return next((n for n, one in enumerate(holds) if one), None)
