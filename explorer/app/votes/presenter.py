"""The presenter's side of a room: opening it, its QR code, its tallies and closing it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import streamlit as st

from explorer.app import controls, layout, session, share, storage
from explorer.app.patches import followers
from explorer.app.server.rooms import HOURS, ROOMS
from explorer.app.votes import identity
from explorer.course.room import Room
from explorer.draw.lettering import plain
from explorer.export.sheets import to_csv
from explorer.text import UserError


@dataclass
class _Visit:
    code: str = ""  # of the room that this tab last led
    closing: bool = False  # it is asking whether to close it
    mourned: str = ""  # the code of the room that it has said is gone
    arriving: bool = False  # it has just taken the lead


def owned_room() -> Room | None:
    return ROOMS.of(key) if (key := identity.known_key()) else None


def led_room() -> Room | None:
    """Only one tab leads a room, so a look at the answer in another reveals nothing."""
    room = owned_room()
    return room if room and room.leader == session.work().tab else None


@contextmanager
def leading(room: Room) -> Iterator[str]:
    """Gives the presenter's key. Phones are then redrawn, if what they show has changed."""
    before = room.ballot()
    try:
        yield identity.known_key() or ""
    finally:
        if room.ballot() != before:
            followers.wake(room.code)


def lead() -> None:
    if key := identity.key():
        room = ROOMS.open(key)
        visit = session.kept(_Visit)
        room.leader, visit.code, visit.arriving = session.work().tab, room.code, True
        _remember([room.code, time.time()])


def just_led() -> bool:
    """True once, after this tab has taken the lead."""
    visit = session.kept(_Visit)
    arriving, visit.arriving = visit.arriving, False
    return arriving


def _remember(room: list[object] | None) -> None:
    """In the browser, since a server that restarts forgets that there ever was a room."""
    storage.store(identity.STORE).put("room", room)


def _remembered() -> str:
    match storage.store(identity.STORE).get("room"):
        case [str(code), float(opened)] if time.time() - opened < HOURS * 3600:
            return code
    return ""


def go_on_alone() -> None:
    """The talk goes on without its room, so a reload need not speak of that again."""
    if session.kept(_Visit).mourned == _remembered():
        _remember(None)


def _ask(closing: bool) -> None:
    session.kept(_Visit).closing = closing


def _close(room: Room) -> None:
    ROOMS.close(room, identity.known_key() or "")
    session.kept(_Visit).code, session.kept(_Visit).closing = "", False
    _remember(None)
    followers.wake(room.code)


def menu() -> None:
    t, room, visit = session.text(), owned_room(), session.kept(_Visit)
    if room:
        visit.code = room.code
    elif (code := visit.code or _remembered()) not in ("", visit.mourned):
        key = "votes.error.gone" if visit.code else "votes.error.restarted"
        session.tell(UserError(key, code=code, hours=HOURS))
        visit.code, visit.mourned = "", code
        st.rerun()
    box = st.popover(t("votes.menu"), key="votes", on_change="rerun")  # a new label would close it
    if not box.open:
        visit.closing = False
        return
    with box, st.container(key="room"):
        if room is None:
            st.html(f"<p>{plain(t('votes.about'))}</p>")
            _reach(share.link("vote", {}))
            early = identity.key() is None
            controls.button("room-open", t("votes.open"), lead, type="primary", disabled=early)
        elif room is not led_room():
            st.html(f"<p>{plain(t('votes.elsewhere', code=room.code))}</p>")
            controls.button("room-lead", t("votes.lead"), lead, type="primary")
        else:
            _invitation(room)
            _ending(room, visit.closing)


def _reach(address: str | None) -> None:
    if address is None:
        layout.message(session.text()("votes.unreachable"))


def _invitation(room: Room) -> None:
    t, address = session.text(), share.link("vote", {})
    _reach(address)
    image = share.qr_image(f"{address}?room={room.code}") if address else ""
    way = plain(t("votes.way_in", address=address or share.here("vote")))
    stuck = f"<small>{plain(t('votes.stuck'))}</small>" if address else ""
    st.html(f'<div class="invitation">{image}<p>{way}<b>{room.code}</b>{stuck}</p></div>')


def _ending(room: Room, closing: bool) -> None:
    t = session.text()
    if closing:
        layout.message(t("votes.sure"))
    with st.container(horizontal=True):
        st.download_button(
            t("votes.download"),
            lambda: to_csv(room.tallies(t)),
            f"votes-{room.code}.csv",
            "text/csv",
            key="room-tallies",
            on_click="ignore",
        )
        if closing:
            controls.button("room-keep", t("votes.keep"), partial(_ask, False))
            controls.button("room-end", t("votes.end"), partial(_close, room), type="primary")
        else:
            controls.button("room-close", t("votes.close"), partial(_ask, True))
