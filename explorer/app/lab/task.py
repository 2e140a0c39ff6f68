"""One task of the lab: its figure, its inputs, and its mark or hint."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.app import controls, layout, live, session
from explorer.app.clicks import values_of
from explorer.app.figure import show
from explorer.app.lab.store import place, store
from explorer.app.visitor_settings import VisitorSettings
from explorer.course.lab import Marked
from explorer.course.lab.task import LONGEST, Attempt, Input, Task
from explorer.draw.lettering import html_maths, plain
from explorer.draw.pen import Action
from explorer.settings.fields import MOST_FIELDS

LOOKS = ("row", "change", "sort", "pair")  # what a click in a task's figure may set


@dataclass
class _Desk:
    looks: dict[str, VisitorSettings] = field(default_factory=dict)  # by task
    incomplete: str = ""  # the task whose Check was pressed too soon


def _looks(key: str) -> VisitorSettings:
    looks = session.kept(_Desk).looks
    if key not in looks:
        looks[key] = VisitorSettings()
        looks[key].change(fields=MOST_FIELDS)  # so that any field of the task's world fits
    return looks[key]


def _look(key: str, action: Action) -> None:
    values = values_of(action, _looks(key).settings)
    _looks(key).change(**{name: values[name] for name in LOOKS if name in values})


def draw_task(task: Task, seed: int, status: DeltaGenerator) -> None:
    """The draft is what the inputs hold. Check makes it the answer."""
    t, key = session.text(), place(seed, task.name)
    draft, answer = _draft(task, key), store().get(f"{key}/answer")
    requests = task.requests(draft)
    runs = live.runs(status, requests) if requests else []
    marked = None
    if draft == answer and task.complete(draft) and runs is not None:
        marked = Marked(task, draft, runs, task.fault(draft, runs))
        store().put(f"{key}/mark", marked.mark)

    view, look = _looks(key).settings.view, partial(_look, key)
    with st.container(key="lab-task"):
        solved = marked is not None and marked.mark == "right"
        show(task.figure(Attempt(t, draft, runs or [], solved, view)), on_act=look)
        with st.container(key="lab-form"):
            st.html(f'<p class="question">{layout.explained(task.say(t, "question"))}</p>')
            with st.container(horizontal=True, gap="xsmall"):
                for one in task.inputs:
                    _input(task, one, key, draft.get(one.name, ""))
            controls.button("check", t("lab.check"), partial(_check, task, key), type="primary")
            if session.kept(_Desk).incomplete == key and not task.complete(draft):
                _tell("problem", "", t("lab.incomplete"))
            elif marked is not None:
                _tell("right" if solved else "problem", marked.mark, marked.remark(t))
            elif answer is not None and draft != answer:
                _tell("note", "", t("lab.changed"))


def _draft(task: Task, key: str) -> dict[str, str]:
    return task.started(task.clean(store().get(f"{key}/draft")))


def _check(task: Task, key: str) -> None:
    if not task.complete(draft := _draft(task, key)):
        session.kept(_Desk).incomplete = key
    elif draft != store().get(f"{key}/answer"):
        store().put(f"{key}/answer", draft)
        store().put(f"{key}/mark", None)


def _tell(kind: str, mark: str, text: str) -> None:
    lead = f"<b>{plain(session.text()(f'lab.said.{mark}'))}</b> " if mark else ""
    st.html(f'<div class="message {kind}" role="status">{lead}{html_maths(text)}</div>')


def _input(task: Task, one: Input, key: str, entry: str) -> None:
    t = session.text()

    def keep(new: str | tuple[str, ...]) -> None:
        written = new if isinstance(new, str) else ",".join(new)
        store().put(f"{key}/draft", _draft(task, key) | {one.name: written})

    named = f"{key}/{one.name}".replace("/", "-"), task.say(t, f"input.{one.name}")
    options = {option: task.option(t, one.name, option) for option in one.options}
    if not options:
        controls.text(*named, entry, keep, max_chars=LONGEST)
    elif one.several:
        chosen = entry.split(",") if entry else []
        controls.several(*named, chosen, keep, options, placeholder="", wrap=True)
    elif one.start:
        controls.dropdown(*named, entry, keep, options, width=118 if task.inputs[2:] else 246)
    else:
        controls.radio(*named, entry, keep, options, width=246)
