"""Going on from a report that was downloaded earlier."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import streamlit as st

from explorer.app import controls, layout, session
from explorer.app.lab.store import answers, place, store
from explorer.app.patches import rerun
from explorer.course import lab
from explorer.course.lab import report
from explorer.course.lab.resuming import Resumed, require_author, resume
from explorer.course.lab.task import Answer
from explorer.settings.limits import MB
from explorer.text import UserError

# The reader's own words are for the lecturer.
REWORDED = {f"lab.problem.{key}": "lab.resume.no_report" for key in ("large", "foreign", "damaged")}


@dataclass
class _Opening:
    count: int = 0  # an uploader is emptied by giving it a new key
    student: str = ""  # who is told the outcome. Nobody, on the first screen.
    outcome: Resumed | UserError | None = None


def offer(student: str = "") -> None:
    t, state = session.text(), session.kept(_Opening)
    file = st.file_uploader(
        t("lab.resume.open"),
        key=f"lab-report-{state.count}",
        max_upload_size=report.MOST_BYTES // MB,
        width=600,
    )
    if file is not None:
        state.count += 1
        try:
            state.student, state.outcome = _open(report.read(file.getvalue()), student)
        except UserError as problem:
            plain = UserError(REWORDED[problem.key]) if problem.key in REWORDED else problem
            state.student, state.outcome = student, plain.with_traceback(None)
        rerun.release(file)
        st.rerun()
    if isinstance(state.outcome, UserError) and state.student == student:
        layout.message(state.outcome.say(t))


def _open(handed: report.Handed, student: str) -> tuple[str, Resumed]:
    require_author(handed, student)
    student, seed = student or handed.student, lab.seed_of(handed.student)
    resumed = resume(handed, answers(seed))
    _keep(seed, resumed.missing)
    store().put("student", student)
    if not session.settings().view.tasks and handed.tasks != lab.USUAL:
        session.change(tasks=lab.numbers(handed.tasks))
    session.change(tab="report")  # which marks them all again
    return student, resumed


def _keep(seed: int, given: Mapping[str, Answer]) -> None:
    """Boxes that hold unchecked work stay as they are."""
    for name, answer in given.items():
        key = place(seed, name)
        if store().get(f"{key}/draft") in (None, store().get(f"{key}/answer")):
            store().put(f"{key}/draft", answer)
        store().put(f"{key}/answer", answer)
        store().put(f"{key}/mark", None)


def forget() -> None:
    session.kept(_Opening).outcome = None


def tell(student: str) -> None:
    """What came of the report that was just opened."""
    t, state = session.text(), session.kept(_Opening)
    if not (isinstance(resumed := state.outcome, Resumed) and state.student == student):
        return

    def said(key: str, names: Iterable[str]) -> str:
        tasks = ", ".join(t(f"lab.tab.{name}.name") for name in names)
        return t(f"lab.resume.{key}", tasks=tasks) if tasks else ""

    def prefer_report() -> None:
        _keep(lab.seed_of(student), resumed.differing)
        state.outcome = Resumed(resumed.missing | resumed.differing, {}, resumed.unusable)

    parts = " ".join(filter(None, map(said, resumed._fields, resumed)))
    layout.message(parts or t("lab.resume.nothing"), "note")
    if resumed.differing:
        controls.button("prefer-report", t("lab.resume.prefer"), prefer_report)
