"""Decks: beats in order, whether built in or a lecturer's own.

    deck = SHIPPED["40"]                   # or "15", "90", or "start" for Start here
    deck = open_deck(Path("week5.toml"))   # or read_deck(its bytes). A mistake is a UserError
    runs = {r.key: baked.find(r.key) or train(*r) for r in deck.requests()}
    print(deck.title(t), deck.minutes)
    for entry in deck.entries:
        for shown in entry.steps:          # (False, True) for a question, else (True,)
            screen = entry.screen(t, shown, lambda request: runs[request.key])

A `Screen` has the title, choices, answer, words, notes and Figure. Its texts are plain, and may be
a user's: `screen.markup(text)` makes HTML of one. A step of Start here has up to four things to
tap: `entry.screen(..., tap=n)` gives each, and a number past its last gives the last again.
"""

from explorer.course.decks.entries import BuiltIn, Deck, Entry, Screen, UserBeat, Wording
from explorer.course.decks.file import open_deck, read_deck, write_deck
from explorer.course.decks.shipped import LECTURE, SHIPPED, numbered

__all__ = [
    "LECTURE",
    "SHIPPED",
    "BuiltIn",
    "Deck",
    "Entry",
    "Screen",
    "UserBeat",
    "Wording",
    "numbered",
    "open_deck",
    "read_deck",
    "write_deck",
]
