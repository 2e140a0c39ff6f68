"""The top of a slide: its question and choices, with a reader's guess or with the room's votes."""

from collections.abc import Sequence

from explorer.app import presses
from explorer.app.deck.player import Step
from explorer.course.decks import Screen
from explorer.course.decks.entries import LETTERS
from explorer.course.room import Room, Round
from explorer.draw.lettering import plain
from explorer.text import Text


def _choice(screen: Screen, n: int) -> str:
    mark = "✓" if n == screen.answer else LETTERS[n]
    return f"<b>{mark}</b> {screen.markup(screen.choices[n])}"


def _look(screen: Screen, n: int) -> str:
    return "" if screen.answer is None else "right" if n == screen.answer else "wrong"


def _ask(screen: Screen, items: Sequence[str], after: str = "", look: str = "") -> str:
    listed = f'<div class="choices"><ul class="{look}">{"".join(items)}</ul>{after}</div>'
    return f'<div class="ask"><h1>{screen.markup(screen.title)}</h1>{listed * bool(items)}</div>'


def of_a_reader(t: Text, screen: Screen, step: Step, guess: int | None, astray: Room | None) -> str:
    """`astray` is this browser's room, if it follows another tab or one that has gone."""
    items = []
    for n in range(len(screen.choices)):
        button = presses.button(
            _choice(screen, n),
            "guess",
            step.place,
            n,
            aria_pressed=str(n == guess).lower(),
            disabled=step.shown,
            data_key=LETTERS[n].lower(),
            data_focus=f"guess-{n}",
        )
        items.append(f'<li class="{_look(screen, n)}">{button}</li>')
    if astray:
        lead = presses.button(plain(t("votes.take_over", code=astray.code)), "lead", class_="plain")
        return _ask(screen, items, f'<div class="room">{lead}</div>')
    if guess is None:
        return _ask(screen, items)
    key = "made" if screen.answer is None else "right" if guess == screen.answer else "wrong"
    said = plain(t(f"lecture.guess.{key}", guess=LETTERS[guess]))
    return _ask(screen, items, f'<p class="heard" role="status">{said}</p>')


def _bars(t: Text, n: int, size: int, rounds: Sequence[Round], named: bool) -> str:
    """A bar's length is its share of that vote, so two votes of different sizes compare."""
    lines = ""
    for name, one in zip(t.items("votes.rounds"), rounds, strict=False):
        votes = one.tally(size)[n]
        share = votes / max(1, one.count)
        lines += (
            f"<div>{f'<small>{plain(name)}</small>' * named}"
            f'<span class="track"><i style="width:{share:.1%}"></i>'
            f"<span>{share:.0%} (<data>{votes}</data>)</span></span></div>"
        )
    return f'<div class="bars">{lines}</div>' if lines else ""


def of_the_room(t: Text, screen: Screen, room: Room, rounds: Sequence[Round]) -> str:
    size, ended = len(screen.choices), [one for one in rounds if not one.open]
    items = [
        f'<li class="{_look(screen, n)}"><span>{_choice(screen, n)}</span>'
        f"{_bars(t, n, size, ended, len(rounds) > 1)}</li>"
        for n in range(size)
    ]
    if not items:
        return _ask(screen, items)
    said = plain(t("votes.room", code=room.code))
    if rounds and rounds[-1].open:
        count = t("votes.count", votes=rounds[-1].count, joined=room.joined)
        said = f"<b>{plain(count)}</b> <span>{said}</span>"
    after = f'<p class="heard">{said}</p>'
    if ended and room.may_vote_again:
        after += presses.button(
            f"{plain(t('votes.again'))} (V)", "again", class_="plain", data_key="v"
        )
    return _ask(screen, items, f'<div class="room">{after}</div>', "tallied" if ended else "")
