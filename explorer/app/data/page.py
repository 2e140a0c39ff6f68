"""The Your data page in each of its states: empty, with a table, or with a saved run."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.app import controls, entry, layout, session
from explorer.app.data import report, upload
from explorer.app.upload_state import Attempt
from explorer.data import UPLOAD
from explorer.export.saved import Saved
from explorer.models.names import model_name
from explorer.settings.limits import MB, limits


def page(status: DeltaGenerator) -> None:
    t, state = session.text(), session.work().upload
    entry.style("data.css")
    with st.container(horizontal=True, key="bring"):
        for kind in ("table", "run"):
            with st.container(key=f"bring-{kind}"):
                upload.uploader(kind)
    with st.container():
        _offer()
        _problem()
    shown = state.pending or state.loaded
    if state.loaded is not None and state.pending is None:  # they would lead to the other table
        with status:
            _next_steps()
    with st.container(key="reading"):
        if isinstance(shown, Attempt):
            _table(shown)
        elif shown is not None:
            _run(shown)
        else:
            _welcome()
    most = limits()
    sizes = {"rows": most.upload_rows, "columns": most.upload_columns}
    goes = t("data.goes.when_needed" if most.absent_bytes else "data.goes.soon")
    layout.message(f"{t('data.limits', most=most.upload_bytes // MB, **sizes)} {goes}", "note")


def _offer() -> None:
    t, state = session.text(), session.work().upload
    if state.offered is not None and isinstance(table := state.pending or state.loaded, Attempt):
        layout.message(t("data.replace.ask", file=report.short(table.name)))
        with st.container(horizontal=True):
            controls.button("replace", t("data.replace.yes"), upload.use_run, type="primary")
            controls.button("keep", t("data.replace.no"), partial(setattr, state, "offered", None))


def _problem() -> None:
    t, state = session.text(), session.work().upload
    pending, loaded = state.pending, state.loaded
    problem = state.refusal or (pending.problem if pending else None)
    if problem is None:
        if loaded is None and session.settings().data.data == UPLOAD:
            layout.message(t("data.no_table"))
        return
    said = problem.say(t)
    if pending is not None and state.refusal is None:  # a refusal is of another file
        said = t("data.problem", file=report.short(pending.name), problem=said)
    if loaded is not None:
        said += " " + t("data.stays")
    layout.message(said)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if pending is not None:
            from explorer.app.data.choices import answer  # loads pandas

            answer(pending)
        controls.button("discard", t("data.back" if loaded else "data.discard"), upload.discard)


def _next_steps() -> None:
    t = session.text()
    train, probe = (partial(upload.open_page, page) for page in ("train", "probe"))
    controls.button("to-train", t("data.to_train"), train, type="primary")
    controls.button("to-probe", t("data.to_probe"), probe)
    controls.button("forget", t("data.forget"), upload.forget)


def _table(attempt: Attempt) -> None:
    from explorer.app.data.choices import draw  # loads pandas

    t, found, chosen = session.text(), attempt.report, session.settings().data
    used, parts = len(found.fields) if found else 0, []
    if attempt.prepared is not None:
        used = chosen.fields if chosen.data == UPLOAD else attempt.fitting
    if found is not None:
        parts = [
            report.summary(t, attempt.name, found),
            report.no_room(t, found, used) if used == attempt.fitting else "",
            report.left_out(t, found),
            report.notes(t, found),
            report.fields(t, found, used),
        ]
    if attempt.table is not None:
        parts.append(report.first_rows(t, attempt.table))
    left, right = st.columns([7, 3])
    if parts:
        left.html("".join(parts))
    with right if parts else left:
        draw(attempt)


def _run(saved: Saved) -> None:
    t, run, data = session.text(), saved.run, saved.dataset
    rows = sum(len(part.y) for part in data.parts)
    source = report.short(saved.file) or t(f"options.data.{data.name}")
    st.html(
        report.facts(
            (model_name(t, run.key.model), t("data.run.model", steps=run.steps)),
            (f"{run.test_auc.mean():.3f}", t("data.run.auc", seeds=run.key.train.seeds)),
            (t("data.fact.rows", rows=rows), source),
        )
        + report.heading(t("data.run.title"))
        + report.bullets(t.items("data.run.points"))
    )


def _welcome() -> None:
    t = session.text()
    names, *rows = (line.split(",") for line in t.items("data.welcome.example"))
    left, right = st.columns(2)
    left.html(report.heading(t("data.welcome.table")) + report.cells(names, rows))
    right.html(
        report.heading(t("data.welcome.good")) + report.bullets(t.items("data.welcome.points"))
    )
    steps = zip(t.items("data.welcome.steps"), t.items("data.welcome.step_notes"), strict=True)
    st.html(report.facts(*steps))
