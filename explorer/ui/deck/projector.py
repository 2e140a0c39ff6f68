"""The lecture: each beat asks the room to choose, and then reveals what its run found."""

from functools import partial

import streamlit as st

from explorer.course.lecture import BEATS
from explorer.draw.lettering import html_maths
from explorer.ui import controls, entry, layout, session, share, sidebar
from explorer.ui.deck.player import Player, Step

PLAYER = Player(
    [
        Step(beat, reveal, {"beat": n, "reveal": reveal})
        for n, beat in enumerate(BEATS, 1)
        for reveal in (False, True)
    ]
)


def present() -> None:
    t, (beat, reveal, _), slide = session.text(), PLAYER.step(), PLAYER.slide()
    words, choices = f"lecture.{beat.name}", ""
    for n, choice in enumerate(t.items(f"{words}.choices")):
        look = "" if not reveal else "right" if n == slide.answer else "wrong"
        mark = "✓" if look == "right" else "ABC"[n]
        choices += f'<li class="{look}"><b>{mark}</b> {html_maths(choice)}</li>'
    st.html(f'<div class="ask"><h1>{html_maths(t(f"{words}.ask"))}</h1><ul>{choices}</ul></div>')
    PLAYER.show(slide, still=not (beat.editable and reveal), ArrowDown=1, ArrowUp=-1)
    said = t(f"{words}.found", **slide.facts) if reveal else t(f"{words}.given")
    st.html(f'<p class="said{" found" * reveal}" role="status">{layout.explained(said)}</p>')


def bar() -> None:
    t, (_, reveal, place) = session.text(), PLAYER.step()
    with st.container(horizontal=True, vertical_alignment="center", key="deck"):
        st.html(f'<p class="place">{place["beat"]} / {len(BEATS)}</p>', width="content")
        PLAYER.button("back", t("lecture.back"), -1)
        PLAYER.button("next", t("lecture.next" if reveal else "lecture.reveal"), 1, type="primary")
        st.space("stretch")
        controls.button("explore", t("lecture.explore"), PLAYER.explore)
        share.qr_button({"beat": str(place["beat"])} | ({"reveal": "on"} if reveal else {}))
        sidebar.language_switch()
        controls.button("to-front", t("lecture.leave"), partial(session.go_to, entry.FRONT))
    PLAYER.prepare_next()
