"""The menu that adds the view on screen to my deck, on every page that has one."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from explorer.app import controls, layout, session
from explorer.app.deck import choosing, mine
from explorer.app.deck.form import Draft, reworded
from explorer.course.decks import UserBeat, Wording
from explorer.course.decks.links import Link
from explorer.text import UserError
from explorer.topics import VIEWS


@dataclass
class _Adding:
    draft: Draft = field(default_factory=Draft)
    added: bool = False  # since the menu was opened


def offer(page: str) -> None:
    if page not in VIEWS:
        return
    t, state = session.text(), session.kept(_Adding)
    menu = st.popover(t("decks.add.open"), key="add-to-deck", on_change="rerun")
    if not menu.open:
        state.added, state.draft.problem = False, None
        return
    with menu, st.container(key="adding"):
        try:
            _contents(page, state)
        except UserError as problem:
            layout.message(problem.say(t))


def _contents(page: str, state: _Adding) -> None:
    t, deck = session.text(), mine.deck()
    if state.added:
        layout.message(t("decks.add.done", count=len(deck.entries), minutes=deck.minutes), "note")
        controls.button("to-decks", t("decks.add.edit"), _edit, type="primary")
        return
    Link.to(page, session.settings()).requests()  # a view that cannot be added says so at once
    state.draft.box("title", lambda: None, _question(page))
    state.draft.box("text", lambda: None)
    if state.draft.problem:
        layout.message(state.draft.problem.say(t))
    add = partial(_add, page, state)
    controls.button("add-view", t("decks.add.do"), add, type="primary", disabled=not mine.loaded())


def _question(page: str) -> str:
    return layout.question(page, session.settings().view.tab)


def _add(page: str, state: _Adding) -> None:
    t, typed = session.text(), {k: v for k, v in state.draft.boxes.items() if v.strip()}
    if state.added:
        return  # a double click
    try:
        view = UserBeat(Wording.of(_question(page)), Link.to(page, session.settings()))
        mine.append(reworded(view, typed, t))
        state.draft, state.added = Draft(), True
    except UserError as problem:
        state.draft.problem = problem.with_traceback(None)


def _edit() -> None:
    session.work().settings.open(session.settings().replace(tab=choosing.EDITOR, stage=""))
    session.go_to("lecture")
