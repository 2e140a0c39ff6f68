"""A deck, the two kinds of beat in it, and what each puts on a screen."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from explorer.course.deck import Beat
from explorer.course.decks.links import Link
from explorer.draw.figure import Figure
from explorer.draw.lettering import html_maths, plain
from explorer.draw.part import space
from explorer.draw.scene.pieces import held_back
from explorer.text import LANGUAGES, Text
from explorer.training import baked
from explorer.training.request import Request
from explorer.training.run import Run

LETTERS = "ABCDE"  # of a question's choices
MINUTES = 3  # for a beat of one's own, unless it says otherwise
WITHHELD = 300  # px: the height of the box in place of a picture
Find = Callable[[Request], Run | None]


def _baked(request: Request) -> Run | None:
    return baked.find(request.key)


@dataclass(frozen=True)
class Wording:
    """A lecturer's words: the same for everyone, or a version for each language."""

    versions: tuple[tuple[str, str], ...] = ()  # (language, words), where "" is any language

    @staticmethod
    def of(words: str) -> "Wording":
        return Wording((("", words),) if words else ())

    @staticmethod
    def built_in(key: str) -> "Wording":
        return Wording(tuple((lang, Text(lang)(key)) for lang in LANGUAGES))

    def __call__(self, t: Text) -> str:
        """In this language, or else in the first."""
        return dict(self.versions).get(t.lang) or next((words for _, words in self.versions), "")

    def __bool__(self) -> bool:
        return bool(self.versions)

    def reworded(self, t: Text, words: str) -> "Wording":
        """Other languages keep their versions."""
        if words == self(t):
            return self
        others = {lang: version for lang, version in self.versions if lang not in ("", t.lang)}
        if not others:
            return Wording.of(words)
        return Wording(tuple(sorted((others | ({t.lang: words} if words else {})).items())))


class Screen(NamedTuple):
    title: str  # the question, if there are choices
    choices: list[str]
    answer: int | None  # None before the reveal, and if no choice is right
    text: str  # what is given before the reveal
    result: str  # what was found; empty before the reveal
    figure: Figure  # with no height, if the beat has only words
    caption: str  # of a lecturer's own view: its data, its settings and what it shows
    notes: str  # for the presenter alone
    users_words: bool  # a user wrote its words

    def markup(self, words: str) -> str:
        return "<br>".join(map(plain if self.users_words else html_maths, words.splitlines()))


@dataclass(frozen=True)
class BuiltIn:
    """One of the app's own beats, which is drawn from baked runs."""

    number: int
    beat: Beat
    minutes: int
    notes: Wording = Wording()  # in place of its own
    group: str = "lecture"  # the file of assets/text that has its words

    def _key(self, part: str) -> str:
        return f"{self.group}.{self.beat.name}.{part}"

    def _said(self, t: Text, *parts: str) -> str:
        return next((t(key) for key in map(self._key, parts) if key in t), "")

    @property
    def steps(self) -> tuple[bool, ...]:
        """Whether its answer is shown, at each of its steps."""
        return (False, True) if self._key("ask") in Text() else (True,)

    def heading(self, t: Text) -> str:
        return self._said(t, "ask", "title")

    def options(self, t: Text) -> list[str]:
        return t.items(self._key("choices")) if self.steps[1:] else []

    def notes_in(self, t: Text) -> str:
        return self.notes(t) or self._said(t, "notes")

    def requests(self) -> list[Request]:
        return self.beat.requests()

    def screen(
        self,
        t: Text,
        shown: bool,
        find: Find = _baked,
        tap: int = 0,
        typed: tuple[float, ...] | None = None,
    ) -> Screen:
        figure, answer, facts = self.beat.slide(t, shown, typed, tap)
        result = facts["result"] if self.group == "start" else t(self._key("found"), **facts)
        return Screen(
            self.heading(t),
            self.options(t),
            answer if shown else None,
            self._said(t, "given", "text"),
            result if shown else "",
            figure,
            "",
            self.notes_in(t),
            users_words=False,
        )


@dataclass(frozen=True)
class UserBeat:
    """A lecturer's words, over a view of the app or alone."""

    title: Wording
    link: Link | None = None
    text: Wording = Wording()
    choices: tuple[Wording, ...] = ()
    answer: int | None = None
    explanation: Wording = Wording()  # shown at the reveal
    minutes: int = MINUTES
    notes: Wording = Wording()
    withhold: bool = False  # the picture, until the reveal

    @property
    def steps(self) -> tuple[bool, ...]:
        return (False, True) if self.choices or self.explanation or self.withhold else (True,)

    def heading(self, t: Text) -> str:
        return self.title(t)

    def options(self, t: Text) -> list[str]:
        return [choice(t) for choice in self.choices]

    def notes_in(self, t: Text) -> str:
        return self.notes(t)

    def requests(self) -> list[Request]:
        return self.link.requests() if self.link else []

    def screen(
        self,
        t: Text,
        shown: bool,
        find: Find = _baked,
        tap: int = 0,
        typed: tuple[float, ...] | None = None,
    ) -> Screen:
        figure, caption = Figure("words", self.title(t), space()), ""
        if self.link and self.withhold and not shown:
            figure = Figure("withheld", t("decks.withheld"), held_back(height=WITHHELD))
        elif self.link:
            figure = self.link.figure(t, [*map(find, self.requests())])
            caption = self.link.caption(t, figure)
        return Screen(
            self.title(t),
            self.options(t),
            self.answer if shown else None,
            self.text(t),
            self.explanation(t) if shown else "",
            figure,
            caption,
            self.notes(t),
            users_words=True,
        )


Entry = BuiltIn | UserBeat


@dataclass(frozen=True)
class Deck:
    title: Wording = Wording()
    entries: tuple[Entry, ...] = ()

    @property
    def minutes(self) -> int:
        return sum(entry.minutes for entry in self.entries)

    def requests(self) -> list[Request]:
        """The runs that it needs, each once. Those of built-in beats are baked."""
        return list({r.key: r for entry in self.entries for r in entry.requests()}.values())
