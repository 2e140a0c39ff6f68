"""The Train page's controls, and its figure as the runs grow."""

import math
from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.analysis.comparison import Comparison, lineup
from explorer.figures.canvas import Figure
from explorer.models import MODELS
from explorer.options import variants_of
from explorer.settings import KIND, SHARING
from explorer.text import UserError
from explorer.training.trainer import Request
from explorer.ui import layout, live, progress, session, widgets
from explorer.ui.figure import show
from explorer.ui.progress import COMPARE
from explorer.ui.session import TRAINER


def _entry_name(entry: str) -> str:
    model, *variants = entry.split(".")
    words = ", ".join(session.text()(f"options.variant.{variant}") for variant in variants)
    return f"{MODELS[model].title} {words}".strip()


def _entries() -> list[str]:
    """Each model in each sharing mode, plain and with each other variant."""
    entries = []
    for model in MODELS:
        variants = variants_of(model)
        for base in [f"{model}.{v}" for v in variants if v in SHARING] or [model]:
            entries += [base, *(f"{base}.{v}" for v in variants if v not in SHARING)]
    return entries


def _several(name: str, options: list, most: int, **more: Any) -> None:
    chosen = list(session.settings().get(name))
    st.multiselect(
        session.text()(f"options.label.{name}"),
        list(dict.fromkeys([*options, *chosen])),
        max_selections=most,
        select_all=False,
        placeholder="",
        **widgets.bound(
            name, chosen, lambda new: session.change(**{name: tuple(new) or tuple(chosen)})
        ),
        **more,
    )


def _controls() -> None:
    t, settings = session.text(), session.settings()
    label = t("train.lineup", count=len(settings.view.lineup), seeds=settings.train.seeds)
    with st.popover(label, key="lineup-menu"):
        _several("lineup", _entries(), KIND["lineup"].most, format_func=_entry_name)
        widgets.slider("seeds")
        widgets.choice("sweep")
        if (sweep := settings.view.sweep) != "none":
            _several(
                "sweep_values", list(range(1, KIND[sweep].high + 1)), KIND["sweep_values"].most
            )


def _so_far(requests: list[Request]) -> Comparison:
    runs = [TRAINER.find(session.state().visitor, request) for request in requests]
    growing = {job.key: job.progress.curves for job in progress.jobs_for(COMPARE) if job.progress}
    curves = [
        run.curves if run else growing.get(r.key) for r, run in zip(requests, runs, strict=True)
    ]
    failed = {job.key: job.error for job in progress.jobs_for(COMPARE) if job.error}
    errors = {n: failed[r.key] for n, r in enumerate(requests) if r.key in failed}
    first, models = requests[0], [request.model for request in requests]
    return Comparison(first.dataset, models, first.train, curves, runs, errors)


def compare(status: DeltaGenerator, draw: Callable[[Comparison], Figure]) -> Comparison:
    """Nothing trains here until the visitor asks."""
    t, requests = session.text(), lineup(session.dataset(), session.settings())
    if not requests:
        with status:
            _controls()
        raise UserError("train.empty")
    jobs = progress.jobs_for(COMPARE)
    ours = [job.key for job in jobs] == [request.key for request in requests]
    training = ours and not progress.finished(COMPARE)
    so_far = _so_far(requests)  # only now, so that it has a run that ended just before

    @st.fragment(run_every=progress.pause(weight=3) if training else None)
    def figure() -> None:
        if training and progress.finished(COMPARE):
            st.rerun()
        show(draw(_so_far(requests)))

    with status:
        _controls()
        if training:
            session.state().watched.add(COMPARE)
            progress.watch(COMPARE)
        elif so_far.complete:
            progress.badge(t("live.trained"), "trained")
        else:
            if error := next((job.error for job in jobs if ours and job.error), None):
                layout.aside(error.say(t))
            _button(
                [r for r, run in zip(requests, so_far.runs, strict=True) if run is None], requests
            )
    figure()
    return so_far


def _button(missing: list[Request], requests: list[Request]) -> None:
    t = session.text()
    try:
        label = t("live.train", seconds=math.ceil(sum(map(TRAINER.seconds, missing))))
    except UserError as refusal:
        layout.aside(refusal.say(t))
    else:
        st.button(
            label, type="primary", key="train-all", on_click=live.ask, args=[COMPARE, requests]
        )
