"""The lecture's slides on screen, and the steps between them."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from explorer.course.lecture import BEATS, Slide
from explorer.figures.lettering import html_maths
from explorer.figures.scene import action
from explorer.settings import Settings
from explorer.text import Text
from explorer.ui import session, share, sidebar
from explorer.ui.figure import show

STEPS = [(beat, reveal) for beat in range(1, len(BEATS) + 1) for reveal in (False, True)]
EDITED = "lecture-edited"


def _step(offset: int = 0) -> tuple[int, bool]:
    view = session.settings().view
    return STEPS[min(max(STEPS.index((view.beat, view.reveal)) + offset, 0), len(STEPS) - 1)]


def _go(step: tuple[int, bool]) -> dict[str, str]:
    return dict(action(beat=step[0], reveal=step[1]))


def _act(asked: dict[str, str]) -> None:
    """A beat shows its own numbers until the lecturer edits them, and again after any step."""
    st.session_state[EDITED] = "typed" in asked
    session.act(asked)


@lru_cache(maxsize=len(STEPS) * 3)
def _slide(t: Text, beat: int, reveal: bool) -> Slide:
    return BEATS[beat - 1].slide(t, reveal)


def present() -> None:
    t, (beat, reveal), typed = session.text(), _step(), session.settings().view.typed
    words = f"lecture.{BEATS[beat - 1].name}"
    editable = BEATS[beat - 1].editable and reveal
    edited = editable and st.session_state.get(EDITED)
    slide = BEATS[beat - 1].slide(t, reveal, typed) if edited else _slide(t, beat, reveal)

    choices = ""
    for n, choice in enumerate(t.items(f"{words}.choices")):
        look = "" if not reveal else "right" if n == slide.answer else "wrong"
        mark = "✓" if look == "right" else "ABC"[n]
        choices += f'<li class="{look}"><b>{mark}</b> {html_maths(choice)}</li>'
    st.html(f'<div class="ask"><h1>{html_maths(t(f"{words}.ask"))}</h1><ul>{choices}</ul></div>')
    keys = {
        **dict.fromkeys(["ArrowRight", "ArrowDown", "PageDown"], _go(_step(1))),
        **dict.fromkeys(["ArrowLeft", "ArrowUp", "PageUp"], _go(_step(-1))),
        "Home": _go(STEPS[0]),
        "End": _go(STEPS[-1]),
    }
    show(slide.figure, tools=False, keys=keys, still=not editable, on_act=_act)
    said = t(f"{words}.found", **slide.facts) if reveal else t(f"{words}.given")
    st.html(f'<p class="said{" found" * reveal}" role="status">{html_maths(said)}</p>')


def controls() -> None:
    t, (beat, reveal) = session.text(), _step()
    with st.container(horizontal=True, vertical_alignment="center", key="deck"):
        st.html(f'<p class="place">{beat} / {len(BEATS)}</p>', width="content")
        st.button(t("lecture.back"), key="back", on_click=_act, args=[_go(_step(-1))])
        label, last = t("lecture.next" if reveal else "lecture.reveal"), _step(1) == _step()
        onward = [_go(_step(1))]
        st.button(label, key="next", type="primary", on_click=_act, args=onward, disabled=last)
        st.space("stretch")
        st.button(t("lecture.explore"), key="explore", on_click=_explore)
        share.qr_button({"beat": str(beat)} | ({"reveal": "on"} if reveal else {}))
        sidebar.language_switch("lecture-")
    _slide(t, *_step(1))  # ready before the next click


def _explore() -> None:
    state = session.state()
    now = state.settings.view
    beat = BEATS[now.beat - 1]
    lineup = beat.settings.view.lineup if beat.page == "train" else Settings().view.lineup
    view = replace(beat.settings.view, lang=now.lang, beat=now.beat, lineup=lineup)
    state.settings, state.next_page = replace(beat.settings, view=view), beat.page
