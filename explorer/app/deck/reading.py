"""Start here: a deck for one reader. Each step fits one screen."""

from functools import partial

import streamlit as st

from explorer.app import controls, entry, layout, session, sidebar
from explorer.app.deck import handing_out
from explorer.app.deck.player import Player
from explorer.course.decks import SHIPPED
from explorer.draw.lettering import plain

PLAYER = Player(SHIPPED["start"], "step")
WIDEST = 360  # of a picture, before it is enlarged


class _Visit:
    started = False


def invitation() -> None:
    """For a visitor who has not been to Start here."""
    if not session.kept(_Visit).started and session.settings().view.detour != "start":
        controls.button(
            "to-start",
            session.text()("start.invite"),
            partial(session.go_to, "start"),
            type="primary",
        )


def read() -> None:
    t, screen, at, count = session.text(), PLAYER.screen(), PLAYER.index, len(PLAYER.steps)
    last = PLAYER.stuck(1)
    session.kept(_Visit).started = True
    entry.style("start.css")
    with st.container(key="start"):
        with st.container(horizontal=True, vertical_alignment="center", key="start-top"):
            marks = "".join(f'<i class="{"done" * (n <= at)}"></i>' for n in range(count))
            said = plain(t("start.place", n=at + 1, count=count))
            st.html(f'<div class="steps" role="img" aria-label="{said}">{marks}</div>')
            handing_out.button("start", PLAYER.deck, t("decks.handout"), type="tertiary")
            sidebar.language_switch()
        told = layout.explained(screen.text)
        st.html(f'<div class="told"><h1>{plain(screen.title)}</h1><p>{told}</p></div>')
        PLAYER.show(screen, still=False, widest=WIDEST)
        onward = f"<span>{plain(t('start.onward'))}</span>" * last
        with st.container(key="start-result"):
            result = layout.explained(screen.result)
            st.html(f'<p class="result" role="status">{result}{onward}</p>')
            if last:  # not in Next's place, where a second tap would skip this step
                controls.button(
                    "to-lab", t("start.lab"), partial(session.go_to, "lab"), width="stretch"
                )
        with st.container(horizontal=True, vertical_alignment="center", key="start-bar"):
            PLAYER.button("back", t("lecture.back"), -1)
            st.space("stretch")
            controls.button("explore", t("start.explore"), PLAYER.explore, type="tertiary")
            PLAYER.button("next", t("lecture.next"), 1, type="primary")
    PLAYER.prepare_next()
