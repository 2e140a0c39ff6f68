"""The lab: who the student is, the task that is open, and the report."""

import re
from dataclasses import dataclass
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.app import controls, entry, layout, live, progress, session, sidebar
from explorer.app.lab import choice, resuming
from explorer.app.lab.store import answers, place, store
from explorer.app.lab.task import draw_task
from explorer.course import lab
from explorer.course.lab import LONGEST_NAME, TASKS, report
from explorer.draw.lettering import plain, shorten
from explorer.draw.web import web_text
from explorer.text import UserError

_enter_key = st.components.v2.component("lab_enter", js=web_text("lab.js"))


@dataclass
class _Welcome:
    name: str = ""


def page() -> None:
    entry.style("lab.css")
    _enter_key(key="lab-enter")
    held = store().get("student")
    if student := lab.tidy(held)[:LONGEST_NAME] if isinstance(held, str) else "":
        _lab(student)
    else:
        _welcome()


def _text(text: str) -> None:
    st.html(f'<p class="lab-text">{plain(text)}</p>')


def _welcome() -> None:
    t = session.text()
    with layout.header("lab").status:
        sidebar.language_switch()
    if store().held is None:
        return
    typed = session.kept(_Welcome)

    def start() -> None:
        if not lab.tidy(typed.name):
            raise UserError("lab.no_name")
        store().put("student", lab.tidy(typed.name))
        typed.name = ""

    with st.container(horizontal=True, gap="medium"):
        with st.container(width=480, gap="xsmall"):
            _text(choice.size())
            with st.container(key="lab-form"):
                keep = partial(setattr, typed, "name")
                controls.text("student", t("lab.name"), typed.name, keep, max_chars=LONGEST_NAME)
                controls.button("start", t("lab.start"), start, type="primary")
            _text(t("lab.forbidden" if store().forbidden else "lab.kept"))
            _text(t("lab.no_exam"))
        with st.container(width=600):
            resuming.offer()
            choice.chooser()


def _lab(student: str) -> None:
    t, seed = session.text(), lab.seed_of(student)
    tasks = choice.tasks()
    tab, status = layout.header("lab", [*tasks, "report"])
    training = status.container(horizontal=True, vertical_alignment="center", width="content")
    if tab in TASKS:
        resuming.forget()
        draw_task(lab.task_of(tab, seed), seed, training)
    else:
        _report(student, seed, training)
    answered = [name for name in answers(seed) if name in tasks]
    right = sum(store().get(f"{place(seed, name)}/mark") == "right" for name in answered)
    with status:
        progress.badge(shorten(student, 130, 14), "student")
        progress.badge(t("lab.score", right=right, count=len(tasks)), "score")
        sidebar.language_switch()
    if tab in TASKS:
        layout.footer(TASKS[tab].terms, about_data=False)


def _marks(student: str, seed: int, status: DeltaGenerator) -> None:
    t, held, tasks = session.text(), answers(seed), choice.tasks()
    work = lab.answered(seed, held, tasks)
    requests = [request for task, answer in work if answer for request in task.requests(answer)]
    runs = live.runs(status, requests) if requests else []
    st.html(f'<p class="lab-text"><b>{plain(t("lab.report.title", student=student))}</b></p>')
    if runs is None:
        _text(t("lab.report.waiting"))
        return
    found = {run.key: run for run in runs}
    marked = [lab.grade(*one, lambda request: found[request.key]) for one in work]
    rows = ""
    for one in marked:
        store().put(f"{place(seed, one.task.name)}/mark", one.mark if one.answer else None)
        cells = t(f"lab.tab.{one.task.name}.name"), t(f"lab.mark.{one.mark}")
        rows += "<tr><td>{}</td><td>{}</td></tr>".format(*map(plain, cells))
    st.html(f'<table class="lab-marks">{rows}</table>')
    if others := [t(f"lab.tab.{name}.name") for name in held if name not in tasks]:
        layout.message(t("lab.report.others", tasks=", ".join(others)), "note")
    st.download_button(
        t("lab.report.download"),
        report.write(t, student, marked),
        "lab-" + re.sub(r"\W+", "-", student).strip("-") + ".html",
        "text/html",
        type="primary",
        on_click="ignore",
    )


def _report(student: str, seed: int, status: DeltaGenerator) -> None:
    t = session.text()
    with st.container(gap="xsmall"):  # so that the chooser below keeps its place
        resuming.tell(student)
        _marks(student, seed, status)
    _text(t("lab.no_exam"))
    _text(t("lab.forbidden" if store().forbidden else "lab.report.leaving"))

    def leave(erase: bool) -> None:
        store().put("student", None)
        session.change(tab="")
        resuming.forget()
        if erase:
            store().erase(f"{seed}/")

    with st.container(horizontal=True):
        controls.button("leave", t("lab.report.leave"), partial(leave, False))
        with st.popover(t("lab.report.erase")):
            controls.button("erase", t("lab.report.erase_sure"), partial(leave, True))
    resuming.offer(student)
    choice.chooser()
