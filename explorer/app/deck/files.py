"""Taking my deck away, as a file or a link, and bringing a file back."""

from dataclasses import dataclass

import streamlit as st

from explorer.app import layout, session, share
from explorer.app.deck import handing_out, mine
from explorer.app.patches import rerun
from explorer.course.decks import Deck, read_deck
from explorer.draw.lettering import plain
from explorer.text import UserError


@dataclass
class _Uploads:
    count: int = 0  # an uploader is emptied by giving it a new key
    problem: UserError | None = None  # with the last file
    against: str = ""  # my deck at that time. The problem is shown until that changes.


def offer(deck: Deck) -> None:
    t, source = session.text(), mine.source()
    st.html(f'<h2>{plain(t("decks.keep"))}</h2><p class="quiet">{plain(t("decks.kept"))}</p>')
    with st.container(horizontal=True):
        st.download_button(
            t("decks.download"),
            lambda: source,
            "deck.toml",
            "application/toml",
            key="deck-download",
            on_click="ignore",
            disabled=not source,
        )
        ready = handing_out.button("mine", deck, t("decks.download_handout"))
    if deck.entries:
        said = t("decks.about_handout" if ready else "decks.train_first")
        st.html(f'<p class="quiet">{plain(said)}</p>')
    if deck.entries and (query := mine.as_query()):
        st.html(f'<p class="quiet">{plain(t("decks.link"))}</p>')
        st.code(share.link("lecture", query) or share.here("lecture", query), None, wrap_lines=True)
    _upload()


def _upload() -> None:
    t, state = session.text(), session.kept(_Uploads)
    file = st.file_uploader(t("decks.upload"), key=f"deck-file-{state.count}", max_upload_size=1)
    if file is not None:
        state.count, state.problem, state.against = state.count + 1, None, mine.source()
        try:
            mine.save(read_deck(file.getvalue()))
        except UserError as problem:
            state.problem = problem.with_traceback(None)
        rerun.release(file)
        st.rerun()
    if state.problem and state.against == mine.source():
        layout.message(state.problem.say(t))
