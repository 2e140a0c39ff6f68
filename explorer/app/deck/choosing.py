"""Which deck the link asks for, and the link that asks for a deck."""

import streamlit as st

from explorer.app import layout, session
from explorer.app.deck import mine, private
from explorer.course.decks import LECTURE, SHIPPED, Deck, hosted, numbered
from explorer.course.lecture import NUMBERED
from explorer.text import UserError

EDITOR = "decks"  # the Lecture page's tab
MINE, FILE = "mine", "file"


def on_offer() -> dict[str, Deck]:
    """By their names in a link."""
    from_file = {FILE: hosted.deck} if hosted.deck else {}
    return from_file | {name: deck for name, deck in SHIPPED.items() if name != "start"}


def _usual() -> str:
    return FILE if hosted.deck else LECTURE


def asked_for() -> Deck:
    view = session.settings().view
    if view.beats:
        if missing := [n for n in view.beats if n not in NUMBERED]:
            raise UserError("decks.error.no_beat", number=missing[0])
        return numbered(view.beats)
    name = view.deck or _usual()
    deck = mine.deck() if name == MINE else on_offer().get(name)
    if not (deck and deck.entries):
        raise UserError(f"decks.error.no_{name}")
    return deck


def deck_to_present() -> Deck | None:
    """None if the editor is asked for, or if there is no such deck."""
    private.admit()
    view = session.settings().view
    if view.tab == EDITOR:
        return None
    if view.deck == MINE and not view.beats and not mine.loaded():
        return Deck()
    try:
        deck = asked_for()
        if view.beat > len(deck.entries):
            raise UserError("decks.error.past_the_end", beat=view.beat, count=len(deck.entries))
    except UserError as problem:
        with st.container(key="deck-problem"):
            layout.message(problem.say(session.text()))
        return None
    return deck


def edit() -> None:
    session.change(tab=EDITOR)


def present(name: str) -> None:
    """From its start."""
    session.change(
        deck=None if name == _usual() else name, beats=None, beat=1, reveal=False, tab=""
    )


def resume() -> None:
    session.change(tab="")


def shared_query() -> dict[str, str] | None:
    """What takes someone else to the deck on screen. None if it lives in this browser alone."""
    query = {key: value for key, value in session.query().items() if key in ("deck", "beats")}
    return mine.as_query() if query == {"deck": MINE} else query
