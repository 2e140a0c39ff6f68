"""The list of my deck's beats, the list of built-in ones, and what a press in either does."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from explorer.app import controls, layout, presses, session
from explorer.app.deck import mine
from explorer.app.deck.form import Draft, boxes_of, finished
from explorer.course.decks import Deck, Entry, UserBeat, Wording
from explorer.course.decks.shipped import built_in
from explorer.course.lecture import NUMBERED
from explorer.draw.lettering import html_maths, plain
from explorer.text import Text, UserError


@dataclass
class _Editing:
    """The beat whose boxes are open."""

    place: int = 0
    entry: Entry | None = None
    draft: Draft | None = None
    lang: str = ""
    unfinished: dict[str, UserError] = field(default_factory=dict)  # by box


def _find(place: int, mark: int) -> int | None:
    """The list may have changed since it was drawn, so a beat is also known by its hash."""
    same = [n for n, entry in enumerate(mine.deck().entries) if hash(entry) == mark]
    return min(same, key=lambda n: abs(n - place), default=None)


def _move(by: int, n: int) -> None:
    entries = list(mine.deck().entries)
    entries.insert(max(0, n + by), entries.pop(n))
    mine.arrange(entries)


def _remove(n: int) -> None:
    mine.arrange(entry for k, entry in enumerate(mine.deck().entries) if k != n)


def _edit(n: int) -> None:
    state, entry, t = session.kept(_Editing), mine.deck().entries[n], session.text()
    if _open_place() == n:
        _close()
    else:
        state.place, state.entry, state.lang = n, entry, t.lang
        state.draft, state.unfinished = Draft(boxes_of(entry, t)), {}


def _close() -> None:
    session.kept(_Editing).entry = None


def _open_place() -> int | None:
    state = session.kept(_Editing)
    return _find(state.place, hash(state.entry)) if state.entry else None


def _apply() -> None:
    state, n = session.kept(_Editing), _open_place()
    if n is None or state.entry is None or state.draft is None:
        return
    try:
        entries = list(mine.deck().entries)
        entries[n], state.unfinished = finished(state.entry, state.draft.boxes, Text(state.lang))
        mine.arrange(entries)
        state.entry, state.draft.problem = entries[n], None
    except UserError as problem:
        state.draft.problem = problem.with_traceback(None)


def _done() -> None:
    state = session.kept(_Editing)
    if state.draft and not (state.draft.problem or state.unfinished):
        _close()


def write_a_beat() -> None:
    mine.append(UserBeat(Wording.of(session.text()("decks.new_title"))))
    _edit(len(mine.deck().entries) - 1)


def _on_a_beat(do: Callable[[int], None], place: str, mark: str) -> None:
    if (n := _find(int(place), int(mark))) is not None:
        do(n)


_DEEDS: dict[str, Callable[[int], None]] = {
    "up": partial(_move, -1),
    "down": partial(_move, 1),
    "edit": _edit,
    "remove": _remove,
}
VERBS: dict[str, Callable[..., None]] = {
    "add": lambda number: mine.append(built_in(int(number))),
    **{verb: partial(_on_a_beat, do) for verb, do in _DEEDS.items()},
}
SIGNS = {"up": "↑", "down": "↓", "edit": "✎", "remove": "✕"}


def _line(t: Text, number: int, entry: Entry, buttons: str, look: str = "") -> str:
    title = (plain if isinstance(entry, UserBeat) else html_maths)(entry.heading(t))
    minutes = plain(t("decks.minutes", minutes=entry.minutes))
    return (
        f'<li class="{look}"><i>{number}</i><span class="name">{title}</span>'
        f'<small>{minutes}</small><span class="tools">{buttons}</span></li>'
    )


def beats(deck: Deck) -> None:
    t, opened, lines = session.text(), _open_place(), []
    for n, entry in enumerate(deck.entries):
        stuck = {"up": n == 0, "down": n == len(deck.entries) - 1}
        buttons = "".join(
            presses.button(
                sign,
                verb,
                n,
                hash(entry),
                aria_label=t(f"decks.tool.{verb}", title=entry.heading(t)),
                title=t(f"decks.tool.{verb}", title=entry.heading(t)),
                disabled=stuck.get(verb, False),
                data_focus=f"{verb}-{hash(entry)}",
            )
            for verb, sign in SIGNS.items()
        )
        lines.append(_line(t, n + 1, entry, buttons, "open" * (n == opened)))
    cut = len(lines) if opened is None else opened + 1
    st.html(f'<ol class="beats mine">{"".join(lines[:cut])}</ol>')
    with st.container(key="boxes"):
        if opened is not None:
            _boxes()
    if lines[cut:]:
        st.html(f'<ol class="beats mine">{"".join(lines[cut:])}</ol>')


def _boxes() -> None:
    t, state = session.text(), session.kept(_Editing)
    assert state.draft is not None

    def say(problem: UserError | None) -> None:
        if problem:
            layout.message(t("decks.not_kept", problem=problem.say(t)))

    for name in state.draft.boxes:
        with st.container(gap="xsmall"):  # so that a message moves no box from its place
            state.draft.box(name, _apply)
            say(state.unfinished.get(name))
    say(state.draft.problem)
    controls.button("beat-done", t("decks.done"), _done)


def catalogue(deck: Deck) -> None:
    t, lines = session.text(), ""
    taken = {entry.number for entry in deck.entries if not isinstance(entry, UserBeat)}
    for number in sorted(NUMBERED):
        entry = built_in(number)
        said = t("decks.tool.add", title=entry.heading(t))
        button = presses.button("+", "add", number, aria_label=said, data_focus=f"add-{number}")
        lines += _line(t, number, entry, button, "taken" * (number in taken))
    st.html(f'<ol class="beats built-in">{lines}</ol>')
