"""A room: the question that a presenter shows, and one vote from each browser that has joined.

A browser is known by a secret of its own, its key. Whatever changes what the room sees takes the
presenter's key.
"""

import secrets
from dataclasses import dataclass, field
from threading import RLock
from typing import NamedTuple

from explorer.course.decks.entries import LETTERS, Entry
from explorer.text import LANGUAGES, Text, UserError

MOST_VOTERS = 500
MOST_QUESTIONS = 100
ROUNDS = 2  # votes on one question


class Question(NamedTuple):
    """All that a phone is told before the reveal."""

    words: tuple[tuple[str, ...], ...]  # in each language: the question, and then its choices
    users_words: bool  # a lecturer wrote them
    repeat: int  # how often the deck has asked it before

    @staticmethod
    def of(entry: Entry, users_words: bool, repeat: int = 0) -> "Question":
        texts = map(Text, LANGUAGES)
        return Question(
            tuple((entry.heading(t), *entry.options(t)) for t in texts), users_words, repeat
        )

    def said(self, t: Text) -> tuple[str, ...]:
        return self.words[LANGUAGES.index(t.lang)]

    @property
    def size(self) -> int:
        return len(self.words[0]) - 1


@dataclass
class Round:
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    # By seat: 0 for no vote, else 1 for A, and so on
    marks: bytearray = field(default_factory=lambda: bytearray(MOST_VOTERS))
    open: bool = True  # it takes votes until its bars are shown
    final: bool = False  # the answer has been shown since, so it cannot be opened again

    @property
    def count(self) -> int:
        return MOST_VOTERS - self.marks.count(0)

    def tally(self, size: int) -> list[int]:
        return [self.marks.count(n + 1) for n in range(size)]


@dataclass
class Poll:
    rounds: list[Round] = field(default_factory=list)
    revealed: bool = False  # at any time
    answer: int | None = None  # since then


class Ballot(NamedTuple):
    """What one phone shows."""

    question: Question | None = None
    round: str = ""  # the id of the one that is open
    second: bool = False
    mine: int | None = None
    revealed: bool = False
    answer: int | None = None


class Room:
    def __init__(self, code: str, key: str) -> None:
        self.code, self._key = code, key
        self.leader = ""  # the presenter's tab whose slides it follows
        self._lock = RLock()
        self._seats: dict[str, int] = {}
        self._polls: dict[Question, Poll] = {}
        self._now: Question | None = None
        self._revealed = False

    def belongs_to(self, key: str) -> bool:
        return secrets.compare_digest(key.encode(), self._key.encode())

    def require_presenter(self, key: str) -> None:
        if not self.belongs_to(key):
            raise UserError("votes.error.not_yours")

    @property
    def joined(self) -> int:
        return len(self._seats)

    def rounds(self, question: Question | None) -> list[Round]:
        with self._lock:
            return [*self._polls[question].rounds] if question in self._polls else []

    def has_revealed(self, question: Question) -> bool:
        with self._lock:
            return question in self._polls and self._polls[question].revealed

    def _open(self) -> Round | None:
        return next((one for one in self.rounds(self._now) if one.open), None)

    def join(self, key: str) -> None:
        with self._lock:
            if key not in self._seats and self.joined >= MOST_VOTERS:
                raise UserError("votes.error.full", limit=MOST_VOTERS)
            self._seats.setdefault(key, self.joined)

    def ballot(self, key: str | None = None) -> Ballot:
        with self._lock:
            rounds, now, seat = self.rounds(self._now), self._open(), self._seats.get(key or "")
            # At the reveal, a phone that sat out the second vote is told about its first.
            counted = rounds[::-1] if self._revealed else rounds[-1:]
            marks = [one.marks[seat] for one in counted] if seat is not None else []
            return Ballot(
                self._now,
                now.id if now else "",
                len(rounds) > 1,
                next((mark - 1 for mark in marks if mark), None),
                self._revealed,
                self._polls[self._now].answer if self._now and self._revealed else None,
            )

    def vote(self, key: str, round_id: str, choice: int) -> None:
        """It replaces this browser's earlier vote. One that comes too late counts for nothing."""
        with self._lock:
            now = self._open()
            if not (self._now and now and now.id == round_id and 0 <= choice < self._now.size):
                raise UserError("votes.error.late")
            self.join(key)
            now.marks[self._seats[key]] = choice + 1

    def show(
        self, key: str, question: Question | None, revealed: bool = False, answer: int | None = None
    ) -> None:
        """None is a slide with no question."""
        self.require_presenter(key)
        with self._lock:
            self._now, self._revealed = None, False
            if question is None:
                return
            if question not in self._polls and len(self._polls) >= MOST_QUESTIONS:
                raise UserError("votes.error.questions", limit=MOST_QUESTIONS)
            poll = self._polls.setdefault(question, Poll())
            self._now, self._revealed = question, revealed
            if revealed:
                poll.revealed, poll.answer = True, answer
                poll.rounds = [one for one in poll.rounds if one.count]
                for one in poll.rounds:
                    one.open, one.final = False, True
            elif not poll.rounds:
                poll.rounds.append(Round())

    def forward(self, key: str) -> bool:
        """End the vote that is open, and show its bars. False if none is open."""
        self.require_presenter(key)
        with self._lock:
            if now := self._open():
                now.open = False
            return now is not None

    def back(self, key: str) -> bool:
        """Take back the bars, or a second vote that nobody has used. False if there is neither."""
        self.require_presenter(key)
        with self._lock:
            rounds = self._polls[self._now].rounds if self._now else []
            if rounds and not rounds[-1].open and not rounds[-1].final:
                rounds[-1].open = True
            elif rounds[1:] and not rounds[-1].count:
                rounds.pop()
            else:
                return False
            return True

    @property
    def may_vote_again(self) -> bool:
        with self._lock:
            return not self._revealed and 0 < len(self.rounds(self._now)) < ROUNDS

    def vote_again(self, key: str) -> None:
        self.require_presenter(key)
        with self._lock:
            if self._now and self.may_vote_again:
                self.forward(key)
                self._polls[self._now].rounds.append(Round())

    def tallies(self, t: Text) -> list[list[object]]:
        """The lines of the CSV: each choice of each question that got a vote."""
        lines: list[list[object]] = [[*t.items("votes.columns")]]
        with self._lock:
            voted = [(q, p) for q, p in self._polls.items() if any(r.count for r in p.rounds)]
            for number, (question, poll) in enumerate(voted, 1):
                asked, *choices = question.said(t)
                counts = [one.tally(question.size) for one in poll.rounds if one.count]
                for n, choice in enumerate(choices):
                    right = None if poll.answer is None else int(n == poll.answer)
                    votes = [one[n] for one in counts] + [None] * (ROUNDS - len(counts))
                    lines.append([number, asked, LETTERS[n], choice, right, *votes])
        return lines
