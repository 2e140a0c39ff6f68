"""The Vote page: a phone follows a room's question, and votes."""

from dataclasses import dataclass

import streamlit as st

from explorer.app import entry, layout, presses, session, sidebar
from explorer.app.patches import followers
from explorer.app.server.rooms import ROOMS
from explorer.app.votes import identity
from explorer.course.decks.entries import LETTERS
from explorer.course.room import Ballot, Room
from explorer.draw.lettering import html_maths, plain
from explorer.draw.web import web_text
from explorer.text import Text, UserError

_door = st.components.v2.component("door", js=web_text("door.js"))


@dataclass
class _Refusal:
    problem: UserError | None = None
    during: Ballot | None = None  # it is shown until the room moves on


def page() -> None:
    t, code, key = session.text(), session.settings().view.room, identity.key()
    followers.follow(session.state().inbox, code)  # first, so that no change can slip between
    room = ROOMS.find(code)
    entry.style("vote.css")
    with st.container(key="vote"):
        with st.container(horizontal=True, vertical_alignment="center"):
            name = t("votes.room", code=code) if room else t("app.page.vote")
            st.html(f'<p class="lead">{plain(name)}</p>')
            sidebar.language_switch()
        if room is None:
            _ask_for_code(t, code)
            return
        if key:
            room.join(key)
        st.html(_ballot(t, room.ballot(key), ready=key is not None))
        if (late := session.kept(_Refusal)).problem and late.during == room.ballot():
            layout.message(late.problem.say(t))
    presses.listen({"vote": lambda round_id, choice: _vote(room, round_id, int(choice))})


def _ask_for_code(t: Text, tried: str) -> None:
    st.html(
        f'<form class="door"><h1><label for="code">{plain(t("votes.enter"))}</label></h1>'
        f'<input id="code" name="room" value="{plain(tried)}" maxlength="12" required '
        'autocomplete="off" autocapitalize="characters" spellcheck="false">'
        f"<button>{plain(t('votes.join'))}</button></form>"
    )
    if tried:
        layout.message(t("votes.error.no_room", code=tried))
    with st.container(key="unseen-door"):
        _door(key="door")


def _vote(room: Room, round_id: str, choice: int) -> None:
    refusal = session.kept(_Refusal)
    refusal.problem = None
    try:
        if key := identity.key():  # until there is one, the buttons are disabled
            room.vote(key, round_id, choice)
    except UserError as problem:
        refusal.problem, refusal.during = problem.with_traceback(None), room.ballot()


def _ballot(t: Text, ballot: Ballot, ready: bool) -> str:
    if ballot.question is None:
        return f'<div class="ballot"><h1>{plain(t("votes.no_question"))}</h1></div>'
    write = plain if ballot.question.users_words else html_maths
    asked, *choices = map(write, ballot.question.said(t))
    buttons = "".join(
        presses.button(
            f"<b>{'✓' if n == ballot.answer else LETTERS[n]}</b><span>{choice}</span>",
            "vote",
            ballot.round,
            n,
            class_="right" if n == ballot.answer else False,
            aria_pressed=str(n == ballot.mine).lower(),
            disabled=not (ready and ballot.round),
            data_key=LETTERS[n].lower(),
            data_focus=f"vote-{n}",
        )
        for n, choice in enumerate(choices)
    )
    said = f'<p role="status">{plain(_status(t, ballot))}</p>'
    return f'<div class="ballot"><h1>{asked}</h1>{buttons}{said}</div>'


def _status(t: Text, ballot: Ballot) -> str:
    mine = "" if ballot.mine is None else LETTERS[ballot.mine]
    if ballot.round:
        said = t("votes.counted", mine=mine) if mine else t("votes.choose")
        return t("votes.second", said=said) if ballot.second else said
    if ballot.answer is None:
        return t("votes.closed_with", mine=mine) if mine else t("votes.closed")
    key = "answer" if not mine else "right" if ballot.mine == ballot.answer else "wrong"
    return t(f"votes.{key}", answer=LETTERS[ballot.answer], mine=mine)
