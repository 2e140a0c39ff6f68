"""The notes of the host's deck file, for the browser that came by the presenter's link."""

from urllib.parse import parse_qs

import streamlit as st

from explorer.app import session, storage
from explorer.course.decks import Deck, hosted
from explorer.text import UserError

STORE = "presenter.1"


class _Link:
    read = False


def admit() -> None:
    """The secret is no setting, so the address has already lost it. The browser keeps it."""
    link, query = session.kept(_Link), parse_qs(session.state().inbox.first_query)
    if link.read or hosted.KEY not in query or storage.opened(STORE).held is None:
        return
    link.read, secret = True, query[hosted.KEY][0]
    if hosted.with_notes(secret):
        storage.store(STORE).put("secret", secret)
    else:
        session.tell(UserError("decks.error.presenter"))
        st.rerun()


def with_notes(deck: Deck) -> Deck:
    """The deck as this visitor may read it."""
    if not (deck is hosted.deck and hosted.has_notes()):
        return deck
    secret = storage.opened(STORE).get("secret")
    return (isinstance(secret, str) and hosted.with_notes(secret)) or deck


def withheld(deck: Deck) -> bool:
    """It has notes that this visitor may not read."""
    return with_notes(deck) is hosted.deck and hosted.has_notes()
