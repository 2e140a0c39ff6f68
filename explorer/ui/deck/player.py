"""Where a visitor is in a deck, and the moves from there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

from explorer.course.deck import Beat, Slide
from explorer.draw.figure import WIDTH
from explorer.draw.pen import Action
from explorer.settings import Settings
from explorer.text import Text
from explorer.ui import controls, session
from explorer.ui.clicks import values_of
from explorer.ui.figure import show

FAR = 1_000
MOVES = {
    **dict.fromkeys(["ArrowRight", "PageDown"], 1),
    **dict.fromkeys(["ArrowLeft", "PageUp"], -1),
    "Home": -FAR,
    "End": FAR,
}


class Step(NamedTuple):
    beat: Beat
    shown: bool  # its answer
    place: dict[str, Any]  # the settings that name it in a link


class _Edits(dict[str, tuple[float, ...]]):
    """What has been typed over a step's own numbers. The next move clears it."""


@lru_cache(maxsize=200)
def _slide(beat: Beat, t: Text, shown: bool, tap: int) -> Slide:
    return beat.slide(t, shown, tap=tap)


@dataclass(frozen=True)
class Player:
    steps: Sequence[Step]

    @property
    def index(self) -> int:
        view = vars(session.settings().view).items()
        return next(n for n, step in enumerate(self.steps) if step.place.items() <= view)

    def step(self, offset: int = 0) -> Step:
        return self.steps[min(max(self.index + offset, 0), len(self.steps) - 1)]

    def _typed(self) -> tuple[float, ...] | None:
        return session.kept(_Edits).get(str(self.step().place))

    def _settings(self) -> Settings:
        own = self.step().beat.settings
        return own.replace(typed=self._typed() or own.view.typed)

    def slide(self) -> Slide:
        t, (beat, shown, _) = session.text(), self.step()
        if beat.editable and shown and (typed := self._typed()):
            return beat.slide(t, shown, typed)
        return _slide(beat, t, shown, session.settings().view.tap)

    def prepare_next(self) -> None:
        beat, shown, _ = self.step(1)
        _slide(beat, session.text(), shown, 0)

    def move(self, offset: int) -> None:
        if (step := self.step(offset)) != self.step():
            session.change(**step.place, tap=0)
            session.kept(_Edits).clear()

    def _act(self, action: Action) -> None:
        values = values_of(action, self._settings())
        if "move" in action:
            self.move(int(action["move"]))
        elif "tap" in values:
            session.change(tap=values["tap"])
        elif "typed" in values:
            session.kept(_Edits)[str(self.step().place)] = values["typed"]

    def show(self, slide: Slide, still: bool, widest: int = WIDTH, **moves: int) -> None:
        """`moves` gives more keys, each with how far it moves."""
        keys = {key: {"move": str(offset)} for key, offset in (MOVES | moves).items()}
        show(slide.figure, "slide", False, self._act, keys, still, widest)

    def button(self, name: str, label: str, offset: int, **more: Any) -> None:
        stuck = self.step(offset) == self.step()
        controls.button(name, label, partial(self.move, offset), disabled=stuck, **more)

    def explore(self) -> None:
        """Open the beat's own view on its page."""
        now, shown, page = session.settings().view, self._settings(), self.step().beat.page
        kept = ["lang", "beat", "reveal", "step", "tap"]  # and what the beat's page does not show
        kept += ["lineup", "sweep", "sweep_values"] * (page != "train")
        kept += ["typed"] * (shown.view.tab != "calculator")
        kept += ["criteo", "values"] * (page != "parameters")
        session.work().chosen.open(shown.replace(**{name: getattr(now, name) for name in kept}))
        session.go_to(page)
        session.state().way_back = page, session.state().page or ""
