"""A lecturer chooses the lab's tasks, and gets the link that sets them."""

from functools import partial

import streamlit as st

from explorer.app import controls, session, share
from explorer.course import lab
from explorer.draw.lettering import plain
from explorer.settings import KIND
from explorer.text import UserError


def tasks() -> tuple[str, ...]:
    return lab.chosen(session.settings().view.tasks)


def size() -> str:
    minutes = sum(lab.TASKS[name].minutes for name in tasks())
    key = "lab.choice.size" if len(tasks()) > 1 else "lab.choice.size_one"
    return session.text()(key, count=len(tasks()), minutes=minutes)


def _set(name: str, wanted: bool) -> None:
    numbers = lab.numbers({*tasks(), name} if wanted else {*tasks()} - {name})
    if not numbers:
        raise UserError("lab.choice.none")
    session.change(tasks=None if lab.chosen(numbers) == lab.USUAL else numbers)


def chooser() -> None:
    t, numbers = session.text(), session.settings().view.tasks
    box = st.expander(t("lab.choice.title"), key="lab-chooser", on_change="rerun", width=600)
    if not box.open:
        return
    with box, st.container(key="lab-choice"):
        for name, task in lab.TASKS.items():
            words = {part: t(f"lab.tab.{name}.{part}") for part in ("name", "about")}
            said = t("lab.choice.task", **words, minutes=task.minutes)
            controls.toggle(f"task-{name}", said, name in tasks(), partial(_set, name))
        query = {"tasks": KIND["tasks"].write(lab.numbers(tasks()))} if numbers else {}
        public = share.link("lab", query)
        advice = t("lab.choice.send" if public else "lab.choice.only_here")
        st.html(f'<p class="lab-text"><b>{plain(size())}</b> {plain(advice)}</p>')
        st.code(public or share.here("lab", query), language=None, wrap_lines=True)
        share.qr_button(query)
