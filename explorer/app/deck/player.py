"""Where a visitor is in a deck, and the moves from there."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from cachetools import LRUCache

from explorer.app import controls, live, session
from explorer.app.clicks import values_of
from explorer.app.figure import show
from explorer.course.decks import BuiltIn, Deck, Entry, Screen
from explorer.course.decks.links import Link
from explorer.draw.figure import WIDTH
from explorer.draw.pen import Action
from explorer.settings import Settings
from explorer.text import Text, UserError

FAR = 1_000
MOVES = {
    **dict.fromkeys(["ArrowRight", "PageDown"], 1),
    **dict.fromkeys(["ArrowLeft", "PageUp"], -1),
    "Home": -FAR,
    "End": FAR,
}


class Step(NamedTuple):
    place: int  # of its beat in the deck, from 1
    entry: Entry
    shown: bool  # its answer

    @property
    def revealed(self) -> bool:
        """A beat of one step has nothing to reveal."""
        return self.shown and len(self.entry.steps) > 1


class _Edits(dict[Step, tuple[float, ...]]):
    """What has been typed over a step's own numbers. The next move clears it."""


class _Screens(LRUCache[tuple[Entry, Text, bool], Screen]):
    def __init__(self) -> None:
        super().__init__(4)


@lru_cache(maxsize=200)
def _built_in(entry: BuiltIn, t: Text, shown: bool, tap: int) -> Screen:
    return entry.screen(t, shown, tap=tap)


def screen_of(entry: Entry, shown: bool, tap: int = 0) -> Screen:
    """All visitors share the app's own screens, and none shares a lecturer's."""
    t, screens = session.text(), session.kept(_Screens)
    if isinstance(entry, BuiltIn) and not entry.notes:
        return _built_in(entry, t, shown, tap)
    if (entry, t, shown) not in screens:
        try:
            screens[entry, t, shown] = entry.screen(t, shown, lambda run: live.so_far([run])[0])
        except UserError as problem:
            if isinstance(entry, BuiltIn):
                raise
            # The talk goes on, with the reason in place of the picture.
            return replace(entry, link=None).screen(t, shown)._replace(caption=problem.say(t))
    return screens[entry, t, shown]


def source_of(entry: Entry) -> Link | None:
    """The view that a beat's figure comes from."""
    if isinstance(entry, BuiltIn):
        return Link(entry.beat.page, entry.beat.view(session.settings().view.tap))
    return entry.link


@dataclass(frozen=True)
class Player:
    deck: Deck
    counter: str  # the setting that holds the place

    @cached_property
    def steps(self) -> list[Step]:
        numbered = enumerate(self.deck.entries, 1)
        return [Step(n, entry, shown) for n, entry in numbered for shown in entry.steps]

    @property
    def index(self) -> int:
        settings = session.settings()
        place = min(settings.get(self.counter), len(self.deck.entries))
        of_beat = [n for n, step in enumerate(self.steps) if step.place == place]
        return of_beat[-1 if settings.view.reveal else 0]

    def step(self, offset: int = 0) -> Step:
        return self.steps[min(max(self.index + offset, 0), len(self.steps) - 1)]

    @property
    def editable(self) -> bool:
        _, entry, shown = self.step()
        return shown and isinstance(entry, BuiltIn) and entry.beat.editable

    def _typed(self) -> tuple[float, ...] | None:
        return session.kept(_Edits).get(self.step())

    def _settings(self) -> Settings:
        shown = source.settings if (source := source_of(self.step().entry)) else Settings()
        return shown.replace(typed=self._typed() or shown.view.typed)

    def screen(self) -> Screen:
        _, entry, shown = self.step()
        if self.editable and (typed := self._typed()):
            return entry.screen(session.text(), shown, typed=typed)
        return screen_of(entry, shown, session.settings().view.tap)

    def prepare_next(self) -> None:
        screen_of(*self.step(1)[1:])

    def move(self, offset: int) -> None:
        if (step := self.step(offset)) != self.step():
            reveal = {"reveal": step.revealed} if self.counter == "beat" else {}
            session.change(**{self.counter: step.place}, **reveal, tap=0)
            session.kept(_Edits).clear()

    def _act(self, action: Action) -> None:
        values = values_of(action, self._settings())
        if "move" in action:
            self.move(int(action["move"]))
        elif "tap" in values:
            session.change(tap=values["tap"])
        elif "typed" in values:
            session.kept(_Edits)[self.step()] = values["typed"]

    def show(self, screen: Screen, still: bool, widest: int = WIDTH, **moves: int) -> None:
        """`moves` gives more keys, each with how far it moves."""
        keys = {key: {"move": str(offset)} for key, offset in (MOVES | moves).items()}
        show(screen.figure, "slide", False, self._act, keys, still, widest)

    def stuck(self, offset: int) -> bool:
        return self.step(offset) == self.step()

    def button(self, name: str, label: str, offset: int, **more: Any) -> None:
        move = partial(self.move, offset)
        controls.button(name, label, move, disabled=self.stuck(offset), **more)

    def explore(self) -> None:
        """Open the beat's own view on its page."""
        if source := source_of(self.step().entry):
            origin = "lecture" if self.counter == "beat" else "start"
            session.detour(origin, source.page, self._settings())
