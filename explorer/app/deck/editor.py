"""The Lecture page's other screen: choose a deck, or make one's own."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st

from explorer.app import controls, entry, layout, presses, session, sidebar, storage
from explorer.app.deck import arranging, choosing, files, handing_out, mine, preparing, private
from explorer.course.decks import Deck, Wording
from explorer.course.decks.file import LONGEST
from explorer.draw.lettering import plain
from explorer.text import Text, UserError


def page() -> None:
    t = session.text()
    entry.style("deck.css")
    with st.container(key="editor"):
        with st.container(horizontal=True, vertical_alignment="center", key="title"):
            st.html(f"<h1>{plain(t('decks.title'))}</h1>")
            _way_back(t)
            sidebar.language_switch()
        st.html(f'<p class="lead">{plain(t("decks.lead"))}</p>')
        with st.container(horizontal=True, key="ready"):
            for name, deck in _ready_made().items():
                _card(t, name, deck)
        _readiness(t)
        if mine.loaded():
            _workbench(t)
    presses.listen(arranging.VERBS)


def _readiness(t: Text) -> None:
    ready, count = session.trainer().readiness()
    said = t("decks.server_ready" if count else "decks.server_holds", ready=ready, count=count)
    st.html(f'<p class="quiet readiness">{plain(said)}</p>')


def _way_back(t: Text) -> None:
    with suppress(UserError):
        if (beat := session.settings().view.beat) <= len(choosing.asked_for().entries):
            controls.button("deck-resume", t("decks.resume", beat=beat), choosing.resume)


def _ready_made() -> dict[str, Deck]:
    """A choice of beats that came by link can be copied too."""
    with suppress(UserError):
        view, my_entries = session.settings().view, mine.deck().entries
        if view.beats and (linked := choosing.asked_for()).entries != my_entries:
            return {"link": linked} | choosing.on_offer()
    return choosing.on_offer()


def _size(t: Text, deck: Deck) -> str:
    return plain(t("decks.size", count=len(deck.entries), minutes=deck.minutes))


def _present(name: str) -> None:
    if name == "link":
        session.change(beat=1, reveal=False, tab="")
    else:
        choosing.present(name)
    preparing.ask(choosing.asked_for())


def _copy(deck: Deck) -> None:
    """After what is there, so that nothing is lost."""
    my_deck = mine.deck()
    mine.save(
        Deck(
            my_deck.title or Wording.of(deck.title(session.text())),
            (*my_deck.entries, *deck.entries),
        )
    )


def _card(t: Text, name: str, deck: Deck) -> None:
    with st.container(border=True, key=f"ready-{name}"):
        title = plain(deck.title(t) or t("decks.untitled"))
        st.html(f"<h2>{title}</h2><p>{_size(t, deck)}</p>")
        with st.container(horizontal=True):
            controls.button(f"present-{name}", t("decks.present"), partial(_present, name))
            copy = partial(_copy, private.with_notes(deck))
            controls.button(f"copy-{name}", t("decks.copy"), copy, disabled=not mine.loaded())
            handing_out.button(name, deck, t("decks.handout"))


def _rename(typed: str) -> None:
    deck = mine.deck()
    mine.save(replace(deck, title=deck.title.reworded(session.text(), typed.strip())))


def _workbench(t: Text) -> None:
    left, right = st.columns([3, 2], gap="medium")
    try:
        deck = mine.deck()
    except UserError as problem:
        deck = Deck()
        layout.message(t("decks.unreadable", problem=problem.say(t)), where=left)
    with left:
        _heading(t, deck)
        if storage.store(mine.STORE).forbidden:
            layout.message(t("decks.forbidden"))
        controls.text(
            "deck-title",
            t("decks.box.deck"),
            deck.title(t),
            _rename,
            max_chars=LONGEST["title"],
            placeholder=t("decks.box.deck"),
            label_visibility="collapsed",
        )
        if deck.entries:
            arranging.beats(deck)
        else:
            st.html(f'<p class="message note">{plain(t("decks.empty"))}</p>')
        with st.container(horizontal=True):
            controls.button("deck-write", t("decks.write"), arranging.write_a_beat)
            empty = partial(mine.save, Deck())
            controls.button("deck-clear", t("decks.clear"), empty, disabled=not mine.source())
        files.offer(deck)
    with right:
        said = f"<h2>{plain(t('decks.built_in'))}</h2>"
        total = plain(t("decks.so_far", minutes=deck.minutes))
        st.html(f'<div class="catalogue">{said}<p>{total}</p></div>')
        arranging.catalogue(deck)


def _heading(t: Text, deck: Deck) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="my-deck"):
        st.html(f'<h2>{plain(t("decks.mine"))}</h2><p role="status">{_size(t, deck)}</p>')
        controls.button("deck-undo", t("decks.undo"), mine.undo, disabled=not mine.can_undo())
        start = partial(_present, choosing.MINE)
        said = t("decks.present")
        controls.button("present-mine", said, start, type="primary", disabled=not deck.entries)
