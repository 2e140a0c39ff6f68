"""The button that downloads a deck's handout. The file is made only when it is pressed."""

from collections.abc import Callable
from contextvars import copy_context
from functools import partial
from threading import Condition
from typing import Any

import streamlit as st
from cachetools import LRUCache, cached

from explorer.app import live, session
from explorer.course.decks import SHIPPED, Deck, UserBeat
from explorer.course.handout import handout
from explorer.settings.limits import MB
from explorer.text import Text, UserError


@cached(LRUCache(12 * MB, getsizeof=len), condition=Condition())
def _shipped(deck: Deck, t: Text) -> bytes:
    """A whole class may ask for it at once."""
    return handout(deck, t).encode()


def _maker(deck: Deck) -> Callable[[], bytes] | None:
    """None while one of its own views is untrained. It runs on a thread that has no session."""
    t = session.text()
    if deck in SHIPPED.values():
        return partial(_shipped, deck, t)
    try:
        requests = [r for one in deck.entries if isinstance(one, UserBeat) for r in one.requests()]
    except UserError:
        return None
    if not (deck.entries and all(live.so_far(requests))):
        return None
    find, context = partial(session.trainer().find, session.work().visitor), copy_context()
    return lambda: context.copy().run(handout, deck, t, find).encode()


def button(name: str, deck: Deck, label: str, **more: Any) -> bool:
    """Whether it can be pressed."""
    make = _maker(deck)
    st.download_button(
        label,
        make or "",
        f"handout-{name}-{session.text().lang}.html",
        "text/html",
        key=f"handout-{name}",
        on_click="ignore",
        disabled=make is None,
        **more,
    )
    return make is not None
