"""The presenter's notes, for a window of their own: see assets/web/projector.js."""

import json

import streamlit as st

from explorer.app import presses, session
from explorer.app.deck import private
from explorer.app.deck.player import Player, screen_of
from explorer.course.decks import UserBeat
from explorer.course.decks.entries import LETTERS
from explorer.draw.lettering import html_maths, plain
from explorer.draw.web import web_text
from explorer.text import Text

_component = st.components.v2.component("projector", js=web_text("projector.js"))


def button() -> None:
    said = plain(session.text()("decks.notes.open"))
    with st.container(width="content", key="notes"):
        st.html(presses.button(said, "notes", class_="plain", data_key="n"), width="content")


def offer(player: Player) -> None:
    t = session.text()
    data = {"title": t("decks.notes.title"), "lang": t.lang, "style": web_text("notes.css")}
    with st.container(key="unseen-projector"):
        _component(key="projector", data=json.dumps(data | {"html": _page(t, player)}))


def _page(t: Text, player: Player) -> str:
    (place, entry, _), deck = player.step(), player.deck
    end, withheld = screen_of(entry, True), private.withheld(deck)
    notes = private.with_notes(deck).entries[place - 1].notes_in(t)
    said = end.markup(notes if notes or withheld else t("decks.notes.none"))
    start = sum(one.minutes for one in deck.entries[: place - 1])
    plan = {"start": start, "end": start + entry.minutes, "minutes": deck.minutes}
    where = t("decks.notes.place", n=place, count=len(deck.entries), **plan)
    lines = [
        f'<p class="quiet">{plain(where)}</p><h1>{end.markup(end.title)}</h1>',
        f'<p class="notes">{said}</p>',
    ]
    if withheld:
        lines.append(f'<p class="quiet">{plain(t("decks.notes.withheld"))}</p>')
    if end.answer is not None:
        answer = t("decks.notes.answer", letter=LETTERS[end.answer], choice=end.choices[end.answer])
        lines.append(f"<p><b>{end.markup(answer)}</b></p>")
    if len(entry.steps) > 1:
        lines.append(f"<p>{end.markup(end.result)}</p>")
    for following in deck.entries[place : place + 1]:
        write = plain if isinstance(following, UserBeat) else html_maths
        lines.append(
            f'<p class="quiet">{write(t("decks.notes.next", title=following.heading(t)))}</p>'
        )
    keys = {"ArrowLeft": t("lecture.back"), "ArrowRight": t("lecture.next")}
    buttons = "".join(f'<button value="{key}">{plain(said)}</button>' for key, said in keys.items())
    return f"{''.join(lines)}<nav>{buttons}</nav>"
