"""The boxes in which a beat is worded. What is typed stays there, even if it cannot be used."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import streamlit as st

from explorer.app import controls, session
from explorer.course.decks import BuiltIn, Entry, UserBeat, Wording
from explorer.course.decks.entries import LETTERS
from explorer.course.decks.file import LONGEST, Mistake, entry_of, table_of
from explorer.text import Text, UserError

TALL = ("text", "choices", "explanation", "notes")
WORDED = ("title", "text", "explanation", "notes")
ON = "on"  # what a switch holds, in place of nothing
LIMITS = LONGEST | {"choices": None, "minutes": 3, "answer": 1}


def boxes_of(entry: Entry, t: Text) -> dict[str, str]:
    common = {"minutes": str(entry.minutes), "notes": entry.notes_in(t)}
    if isinstance(entry, BuiltIn):
        return common
    return {
        "title": entry.title(t),
        "text": entry.text(t),
        "link": str(entry.link or ""),
        "choices": "\n".join(entry.options(t)),
        "answer": "" if entry.answer is None else LETTERS[entry.answer],
        "explanation": entry.explanation(t),
        "withhold": ON * entry.withhold,
    } | common


def reworded(entry: Entry, boxes: dict[str, str], t: Text) -> Entry:
    """As the boxes have it, if a deck file could. Words in other languages are kept."""
    before = boxes_of(entry, t)
    changed = {key: typed.strip() for key, typed in boxes.items() if typed.strip() != before[key]}
    words = {key: getattr(entry, key).reworded(t, changed[key]) for key in changed.keys() & WORDED}
    entry = replace(entry, **words)
    if "choices" in changed and isinstance(entry, UserBeat):
        lines = [line.strip() for line in changed["choices"].splitlines() if line.strip()]
        olds = entry.choices if len(lines) == len(entry.choices) else [Wording()] * len(lines)
        choices = tuple(old.reworded(t, line) for old, line in zip(olds, lines, strict=True))
        entry = replace(entry, choices=choices)
    table = table_of(entry) | {key: changed[key] for key in changed.keys() & ("link", "answer")}
    if "withhold" in changed:
        table["withhold"] = changed["withhold"] == ON
    if "minutes" in changed:
        table["minutes"] = int(changed["minutes"]) if changed["minutes"].isdecimal() else ""
    try:
        return entry_of(table)
    except Mistake as mistake:
        raise mistake.problem from None


def finished(entry: Entry, boxes: dict[str, str], t: Text) -> tuple[Entry, dict[str, UserError]]:
    """With every box that can be used, and the problem with each of the others."""
    problems: dict[str, UserError] = {}
    for name in [*boxes] * 2:  # twice, since the choices and the answer must fit each other
        try:
            entry = reworded(entry, {name: boxes[name]}, t)
            problems.pop(name, None)
        except UserError as problem:
            problems[name] = problem.with_traceback(None)
    return entry, problems


@dataclass
class Draft:
    boxes: dict[str, str] = field(default_factory=dict)
    problem: UserError | None = None

    def box(self, name: str, changed: Callable[[], None], placeholder: str = "") -> None:
        t, value = session.text(), self.boxes.get(name, "")

        def store(typed: str) -> None:
            self.boxes[name] = typed
            changed()

        if name == "withhold":
            said = t("decks.box.withhold")
            controls.toggle("worded-withhold", said, value == ON, lambda on: store(ON * on))
            return
        widget = partial(st.text_area, height=92) if name in TALL else st.text_input
        key = session.state().inbox.widget(f"worded-{name}", value, store, id(self))
        widget(
            t(f"decks.box.{name}"),
            value,
            key=key,
            max_chars=LIMITS.get(name),
            placeholder=placeholder,
        )
