"""One task of the lab: its figure, its inputs, and its mark or hint."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.course.lab import Marked
from explorer.course.lab.task import LONGEST, Input, Sight, Task
from explorer.figures.lettering import html_maths, plain
from explorer.settings import KIND, ViewSettings
from explorer.ui import live, session, widgets
from explorer.ui.figure import show
from explorer.ui.lab_store import store

LOOKS = ("row", "change", "sort", "pair")  # what a click in a task's figure may set


def work(task: Task, seed: int, status: DeltaGenerator) -> None:
    """The draft is what the inputs hold. Check makes it the answer."""
    t, key = session.text(), f"{seed}/{task.name}"
    draft, answer = _draft(task, key), store().get(f"{key}/answer")
    requests = task.requests(draft)
    runs = live.runs(status, requests) if requests else []
    marked = None
    if draft == answer and task.complete(draft) and runs is not None:
        marked = Marked(task, draft, runs, task.fault(draft, runs))
        store().put(f"{key}/mark", marked.mark)

    view = st.session_state.get(f"{key}/view", ViewSettings())

    def look(action: dict[str, str]) -> None:
        values = {name: KIND[name].read(action[name]) for name in LOOKS if name in action}
        fresh: dict[str, Any] = {"change": ()} if "row" in values else {}
        st.session_state[f"{key}/view"] = replace(view, **fresh | values)

    with st.container(key="lab-task"):
        solved = marked is not None and marked.mark == "right"
        show(task.figure(Sight(t, draft, runs or [], solved, view)), on_act=look)
        with st.container(key="lab-form"):
            st.html(f'<p class="question">{html_maths(task.say(t, "question"))}</p>')
            with st.container(horizontal=True, gap="xsmall"):
                for one in task.inputs:
                    _input(task, one, key, draft.get(one.name, ""))
            st.button(
                t("lab.check"), type="primary", key="check", on_click=_check, args=[task, key]
            )
            if st.session_state.pop("lab-incomplete", False):
                _tell("problem", "", t("lab.incomplete"))
            elif marked is not None:
                _tell("right" if solved else "problem", marked.mark, marked.remark(t))
            elif answer is not None and draft != answer:
                _tell("note", "", t("lab.changed"))


def _draft(task: Task, key: str) -> dict[str, str]:
    return task.started(task.clean(store().get(f"{key}/draft")))


def _check(task: Task, key: str) -> None:
    if not task.complete(draft := _draft(task, key)):
        st.session_state["lab-incomplete"] = True
    elif draft != store().get(f"{key}/answer"):
        store().put(f"{key}/answer", draft)
        store().put(f"{key}/mark", None)


def _tell(kind: str, mark: str, text: str) -> None:
    lead = f"<b>{plain(session.text()(f'lab.said.{mark}'))}</b> " if mark else ""
    st.html(f'<div class="message {kind}" role="status">{lead}{html_maths(text)}</div>')


def _input(task: Task, one: Input, key: str, entry: str) -> None:
    t = session.text()

    def keep(new: str | list[str] | None) -> None:
        written = ",".join(new) if isinstance(new, list) else new
        store().put(f"{key}/draft", _draft(task, key) | {one.name: written})

    label, bound = task.say(t, f"input.{one.name}"), partial(widgets.bound, one.name, place=key)
    choices: dict[str, Any] = {
        "options": one.options,
        "format_func": partial(task.option, t, one.name),
    }
    if not one.options:
        st.text_input(label, max_chars=LONGEST, autocomplete="off", **bound(entry, keep))
    elif one.several:
        chosen = bound(entry.split(",") if entry else [], keep)
        st.multiselect(label, placeholder="", select_all=False, wrap=True, **choices, **chosen)
    elif one.start:
        half = len(task.inputs) > 2
        st.selectbox(label, width=118 if half else 246, **choices, **bound(entry, keep))
    else:
        st.radio(label, index=None, width=246, **choices, **bound(entry or None, keep))
