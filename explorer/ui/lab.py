"""The lab: who the student is, the task that is open, and the report."""

import re

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.course import lab
from explorer.course.lab import LONGEST_NAME, TASKS, report
from explorer.figures.lettering import plain, shorten
from explorer.ui import lab_task, layout, live, progress, session, sidebar
from explorer.ui.figure import web_file
from explorer.ui.lab_store import store, sync


def page() -> None:
    st.html(f"<style>{web_file('lab.css')}</style>")
    keeper, held = st.container(), store().get("student")
    student = lab.tidy(held)[:LONGEST_NAME] if isinstance(held, str) else ""
    try:
        if student:
            _lab(student)
        else:
            _welcome()
    finally:  # last, so that it carries every change
        with keeper:
            sync()


def _text(text: str) -> None:
    st.html(f'<p class="lab-text">{plain(text)}</p>')


def _welcome() -> None:
    t = session.text()
    with layout.header("lab").status:
        sidebar.language_switch("lab-")
    if store().items is None:
        return

    def start() -> None:
        store().put("student", lab.tidy(st.session_state["lab-name"]) or None)

    with st.form("lab-start", width=480):
        st.text_input(t("lab.name"), max_chars=LONGEST_NAME, key="lab-name", autocomplete="off")
        st.form_submit_button(t("lab.start"), type="primary", on_click=start)
    _text(t("lab.forbidden" if store().forbidden else "lab.kept"))
    _text(t("lab.no_exam"))


def _lab(student: str) -> None:
    t, seed = session.text(), lab.seed_of(student)
    tab, status = layout.header("lab", [*TASKS, "report"])
    training = status.container(horizontal=True, vertical_alignment="center", width="content")
    if tab in TASKS:
        lab_task.work(lab.task_of(tab, seed), seed, training)
    else:
        _report(student, seed, training)
    right = sum(store().get(f"{seed}/{name}/mark") == "right" for name in TASKS)
    with status:
        progress.badge(shorten(student, 130, 14), "student")
        progress.badge(t("lab.score", right=right, count=len(TASKS)), "score")
        sidebar.language_switch("lab-")
    if tab in TASKS:
        layout.footer(TASKS[tab].terms, about_data=False)


def _report(student: str, seed: int, status: DeltaGenerator) -> None:
    t = session.text()
    work = lab.answered(seed, {name: store().get(f"{seed}/{name}/answer") for name in TASKS})
    requests = [request for task, answer in work if answer for request in task.requests(answer)]
    runs = live.runs(status, requests) if requests else []
    st.html(f'<p class="lab-text"><b>{plain(t("lab.report.title", student=student))}</b></p>')
    if runs is None:
        _text(t("lab.report.waiting"))
    else:
        found = {run.key: run for run in runs}
        marked = [lab.grade(*one, lambda request: found[request.key]) for one in work]
        rows = ""
        for one in marked:
            store().put(f"{seed}/{one.task.name}/mark", one.mark)
            cells = t(f"lab.tab.{one.task.name}.name"), t(f"lab.mark.{one.mark}")
            rows += "<tr><td>{}</td><td>{}</td></tr>".format(*map(plain, cells))
        st.html(f'<table class="lab-marks">{rows}</table>')
        st.download_button(
            t("lab.report.download"),
            report.write(t, student, marked),
            "lab-" + re.sub(r"\W+", "-", student).strip("-") + ".html",
            "text/html",
            type="primary",
            on_click="ignore",
        )
    _text(t("lab.no_exam"))
    _text(t("lab.forbidden" if store().forbidden else "lab.report.leaving"))

    def leave(erase: bool) -> None:
        store().put("student", None)
        session.change(tab="")
        if erase:
            store().erase(f"{seed}/")

    with st.container(horizontal=True):
        st.button(t("lab.report.leave"), on_click=leave, args=[False])
        with st.popover(t("lab.report.erase")):
            st.button(t("lab.report.erase_sure"), on_click=leave, args=[True])
