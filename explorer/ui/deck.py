"""The lecture's slides on screen, and the steps between them."""

from functools import lru_cache, partial

import streamlit as st

from explorer.course.lecture import BEATS, Slide
from explorer.draw.lettering import html_maths
from explorer.draw.pen import Action
from explorer.settings import Settings
from explorer.text import Text
from explorer.ui import controls, session, share, sidebar
from explorer.ui.clicks import values_of
from explorer.ui.figure import show

STEPS = [(beat, reveal) for beat in range(1, len(BEATS) + 1) for reveal in (False, True)]
MOVES = {
    **dict.fromkeys(["ArrowRight", "ArrowDown", "PageDown"], 1),
    **dict.fromkeys(["ArrowLeft", "ArrowUp", "PageUp"], -1),
    "Home": -len(STEPS),
    "End": len(STEPS),
}


class _Edits(dict[tuple[int, bool], tuple[float, ...]]):
    """What the lecturer has typed over a step's own numbers. The next move clears it."""


def _step(offset: int = 0) -> tuple[int, bool]:
    view = session.settings().view
    return STEPS[min(max(STEPS.index((view.beat, view.reveal)) + offset, 0), len(STEPS) - 1)]


def _move(offset: int) -> None:
    beat, reveal = _step(offset)
    session.change(beat=beat, reveal=reveal)
    session.kept(_Edits).clear()


def _shown() -> Settings:
    own = BEATS[_step()[0] - 1].settings
    return own.replace(typed=session.kept(_Edits).get(_step(), own.view.typed))


def _act(action: Action) -> None:
    if "move" in action:
        _move(int(action["move"]))
    elif typed := values_of(action, _shown()).get("typed"):
        session.kept(_Edits)[_step()] = typed


@lru_cache(maxsize=len(STEPS) * 3)
def _slide(t: Text, beat: int, reveal: bool) -> Slide:
    return BEATS[beat - 1].slide(t, reveal)


def present() -> None:
    t, (beat, reveal), typed = session.text(), _step(), session.kept(_Edits).get(_step())
    words = f"lecture.{BEATS[beat - 1].name}"
    editable = BEATS[beat - 1].editable and reveal
    slide = (
        BEATS[beat - 1].slide(t, reveal, typed) if editable and typed else _slide(t, beat, reveal)
    )

    choices = ""
    for n, choice in enumerate(t.items(f"{words}.choices")):
        look = "" if not reveal else "right" if n == slide.answer else "wrong"
        mark = "✓" if look == "right" else "ABC"[n]
        choices += f'<li class="{look}"><b>{mark}</b> {html_maths(choice)}</li>'
    st.html(f'<div class="ask"><h1>{html_maths(t(f"{words}.ask"))}</h1><ul>{choices}</ul></div>')
    keys = {key: {"move": str(offset)} for key, offset in MOVES.items()}
    show(slide.figure, "slide", tools=False, keys=keys, still=not editable, on_act=_act)
    said = t(f"{words}.found", **slide.facts) if reveal else t(f"{words}.given")
    st.html(f'<p class="said{" found" * reveal}" role="status">{html_maths(said)}</p>')


def bar() -> None:
    t, (beat, reveal) = session.text(), _step()
    with st.container(horizontal=True, vertical_alignment="center", key="deck"):
        st.html(f'<p class="place">{beat} / {len(BEATS)}</p>', width="content")
        first, last = _step(-1) == _step(), _step(1) == _step()
        controls.button("back", t("lecture.back"), partial(_move, -1), disabled=first)
        label = t("lecture.next" if reveal else "lecture.reveal")
        controls.button("next", label, partial(_move, 1), type="primary", disabled=last)
        st.space("stretch")
        controls.button("explore", t("lecture.explore"), _explore)
        share.qr_button({"beat": str(beat)} | ({"reveal": "on"} if reveal else {}))
        sidebar.language_switch()
    _slide(t, *_step(1))  # ready before the next click


def _explore() -> None:
    now, shown = session.settings().view, _shown()
    page = BEATS[now.beat - 1].page
    kept = ["lang", "beat", "reveal"]  # and what the beat's page does not show
    kept += ["lineup", "sweep", "sweep_values"] * (page != "train")
    kept += ["typed"] * (shown.view.tab != "calculator")
    kept += ["criteo", "values"] * (page != "parameters")
    session.work().chosen.open(shown.replace(**{name: getattr(now, name) for name in kept}))
    session.go_to(page)
