"""Where a visitor is in a lecture, in Start here, in the lab or in a lesson."""

from functools import partial

from explorer.settings.declaring import Setting
from explorer.settings.kinds import Choice, Code, ListOf, Switch, Whole, Word

MOST_BEATS = 60  # in a deck
_place = partial(Setting, scope="course")

VIEW = {
    "deck": _place(None, Choice("15", "40", "90", "mine", "file")),  # None: the usual
    # The numbers of built-in beats, to show in place of that deck
    "beats": _place(None, ListOf(Whole(1, 99), 1, MOST_BEATS)),
    "beat": _place(1, Whole(1, MOST_BEATS)),  # the place in the deck
    "reveal": _place(False, Switch()),
    "room": _place("", Code()),  # that this visitor votes in
    "step": _place(1, Whole(1, 11)),  # of Start here
    "tap": _place(0, Whole(0, 3)),  # which of that step's choices
    "tasks": _place(None, ListOf(Whole(1, 9), 1, 9)),  # of the lab
    "lesson": _place("", Word()),  # whose settings lie over the visitor's: see topics/lessons.py
}
OF_COURSE = (*VIEW, "detour")
