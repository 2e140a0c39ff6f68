"""One visitor's state. A frozen Settings is the truth; the widgets and the URL follow it."""

import time
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from explorer import options
from explorer.data import UPLOAD, load
from explorer.data.dataset import Dataset
from explorer.settings import GROUP, ModelSettings, Settings
from explorer.text import Text, UserError
from explorer.training.trainer import Trainer, Visitor
from explorer.ui import presence, turns
from explorer.ui.entry import language
from explorer.ui.upload_state import Upload

ECHO = 3.0  # seconds for which a browser may still send a query that we have replaced
TRAINER = Trainer(turns.give_way)  # one for the whole server


@dataclass
class Session:
    settings: Settings = field(default_factory=Settings)
    visitor: Visitor = field(default_factory=Visitor)
    own_data: Dataset | None = None  # the visitor's table, or the data of a run that they opened
    upload: Upload = field(default_factory=Upload)  # where that came from, and how it was read
    page: str | None = None
    shown: tuple[int, int, ModelSettings] | None = None  # F, V and the model on this page
    watched: set[str] = field(default_factory=set)  # the training whose progress this page shows
    next_page: str | None = None
    query: dict[str, str] | None = None  # what we last put in the URL
    replaced: list[tuple[float, dict[str, str]]] = field(default_factory=list)
    problems: list[UserError] = field(default_factory=list)  # to be told once


def state() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
        presence.follow(TRAINER, state().visitor)
    return st.session_state["session"]


def settings() -> Settings:
    return state().settings


def text() -> Text:
    return Text(language(settings().view.lang))


def dataset() -> Dataset:
    chosen, own = settings().data, state().own_data
    if chosen.data == UPLOAD and own is not None:
        return own if chosen.fields == len(own.fields) else _first(own, chosen.fields)
    return load(chosen)


def _first(own: Dataset, fields: int) -> Dataset:
    """The same object from one rerun to the next, so that it is hashed once."""
    kept = st.session_state.get("first_fields")
    if kept is None or kept[:2] != (own, fields):
        kept = st.session_state["first_fields"] = own, fields, own.first(fields)
    return kept[2]


def most_fields() -> int:
    name, own = settings().data.data, state().own_data
    return len(own.fields) if name == UPLOAD and own else options.kind_of("fields", name).high


def change(**values: Any) -> None:
    session = state()
    session.settings = options.change(session.settings, **values)
    if session.settings.data.fields > most_fields():
        session.settings = options.change(session.settings, fields=most_fields())


def act(action: dict[str, str]) -> None:
    """Do what a click in a figure asks: settings as the URL writes them, and perhaps a page."""
    values = {}
    for name in GROUP:
        if (written := action.get(options.key_of(name))) is not None:
            kind = options.kind_of(name, settings().data.data)
            try:
                values[name] = kind.read(written)
            except ValueError:
                state().problems.append(options.BadValue(name, written, kind))
    change(**values)
    state().next_page = action.get("page")


def pop_page() -> str | None:
    page, state().next_page = state().next_page, None
    return page


def arrive(page: str) -> None:
    """A tab belongs to its page; everything else carries over."""
    session = state()
    if session.page not in (None, page) and "tab" not in st.query_params:
        change(tab="")
    session.page, session.shown, session.watched = page, None, set()


def query() -> dict[str, str]:
    return options.write_settings(settings())


def read_url() -> list[UserError]:
    """Take the settings from a URL that we did not write: a link, or the Back button.

    Moving to another page empties the query, and that keeps the settings.
    """
    session, now, given = state(), time.monotonic(), st.query_params.to_dict()
    session.replaced = [(when, old) for when, old in session.replaced if now - when < ECHO]
    ours = [session.query, *(old for _, old in session.replaced)]
    if session.query is None or (given and given not in ours):
        session.settings, problems = options.read_settings(given)
        session.problems += problems
        change()
    problems, session.problems = session.problems, []
    return problems


def write_url() -> None:
    session, wanted = state(), query()
    if session.query not in (None, wanted):
        session.replaced.append((time.monotonic(), session.query or {}))
    session.query = wanted
    if st.query_params.to_dict() != wanted:
        st.query_params.from_dict(wanted)
