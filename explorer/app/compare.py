"""The Train page's controls, and its figure as the runs grow."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.analysis.comparison import Comparison, repeated_values
from explorer.app import controls, layout, live, progress, session, widgets
from explorer.app.figure import show
from explorer.draw.figure import Figure
from explorer.draw.pen import Action
from explorer.models import MODELS
from explorer.models.identity import in_use
from explorer.models.names import model_name
from explorer.settings import KIND, SYMBOLS, Settings
from explorer.text import UserError
from explorer.topics.view import Needs, View
from explorer.training import baked
from explorer.training.options import entry_settings, mode_words, variants_of
from explorer.training.request import Request

ROWS = (500, 2_000, 8_000, 28_000, 80_000, 200_000)  # that the menu offers to sweep


def _entry_name(entry: str) -> str:
    model, *variants = entry.split(".")
    words = ", ".join(session.text()(f"options.variant.{variant}") for variant in variants)
    return f"{MODELS[model].title} {words}".strip()


def _entries() -> list[str]:
    """Each model in each of its modes, and then each of those with each other variant."""
    plain, varied = [], []
    for model in MODELS:
        modes = mode_words(model)
        for base in [f"{model}.{mode}" for mode in modes] or [model]:
            plain.append(base)
            varied += [f"{base}.{word}" for word in variants_of(model) if word not in modes]
    return plain + varied


def _add(model: str) -> None:
    session.change(lineup=(*session.settings().view.lineup, model))


def _offer_missing() -> None:
    """One's own models, and the model that the other pages show if the usual line-up lacks it."""
    chosen, lineup = session.settings().model.model, session.settings().view.lineup
    present = {entry.partition(".")[0] for entry in lineup}
    for model, card in MODELS.items():
        wanted = card.file or (model == chosen and lineup == Settings().view.lineup)
        if wanted and model not in present and len(lineup) < KIND["lineup"].most:
            said = session.text()("train.add", model=card.title)
            controls.button(f"lineup-add-{model}", said, partial(_add, model))


def _working(requests: list[Request]) -> tuple[list[Request], list[UserError]]:
    """A mistake in one's own model leaves the others to be compared."""
    working, mistakes = [], []
    for request in requests:
        try:
            MODELS[request.model.model].check(request.dataset.sizes, request.model)
            working.append(request)
        except UserError as mistake:
            mistakes.append(mistake)
    return working, mistakes


def _controls(implied: bool = False) -> None:
    """While the view shows an `implied` sweep, the line-up is not yet the visitor's to change."""
    t, view = session.text(), session.settings().view
    if not implied:
        _offer_missing()
    with st.popover(t("train.lineup"), key="lineup-menu"):  # a new label would close it
        if implied:
            widgets.choice("sweep")
            return
        entries = dict.fromkeys([*_entries(), *view.lineup])
        widgets.several("lineup", {entry: _entry_name(entry) for entry in entries})
        widgets.slider("seeds")
        widgets.choice("sweep")
        if view.sweep == "rows":
            widgets.several("sweep_rows", {n: str(n) for n in sorted({*ROWS, *view.sweep_rows})})
        elif view.sweep != "none":
            models = (entry_settings(entry, session.settings().model) for entry in view.lineup)
            if view.sweep in SYMBOLS and not any(view.sweep in in_use(model) for model in models):
                st.caption(t("train.no_sweep", label=t(f"options.label.{view.sweep}")))
            widgets.several(
                "sweep_values", {n + 1: str(n + 1) for n in range(KIND[view.sweep].high)}
            )


def _name_repeats() -> None:
    t, dataset, settings = session.text(), session.dataset(), session.settings()
    if repeats := repeated_values(dataset, settings):
        symbol, comma = SYMBOLS[settings.view.sweep], t("list.comma")
        sets = [t("train.same", symbol=symbol, values=comma.join(map(str, one))) for one in repeats]
        said = t("list.semicolon").join(sets)
        layout.aside(t("train.repeats", fields=len(dataset.fields), sets=said))


def _so_far(requests: list[Request]) -> Comparison:
    found = zip(requests, live.so_far(requests), strict=True)
    runs = [run or baked.find_scores(request.key) for request, run in found]
    jobs = progress.jobs_for(progress.purpose_of(requests))
    growing = {job.key: job.progress.curves for job in jobs if job.progress}
    curves = [
        run.curves if run else growing.get(r.key) for r, run in zip(requests, runs, strict=True)
    ]
    failed = {job.key: job.error for job in jobs if job.error}
    errors = {n: failed[r.key] for n, r in enumerate(requests) if r.key in failed}
    first, models = requests[0], [request.model for request in requests]
    datasets = [request.dataset for request in requests]
    return Comparison(first.dataset, models, first.train, curves, runs, errors, datasets)


def compare(
    status: DeltaGenerator,
    view: View,
    draw: Callable[[Comparison], Figure],
    act: Callable[[Action], None],
) -> Comparison:
    """Nothing trains here until the visitor asks."""
    t, dataset, settings = session.text(), session.dataset(), session.settings()
    try:
        requests, mistakes = _working(view.needs(dataset, settings))
    except UserError as refusal:
        requests, mistakes = [], [refusal]
    if not requests:
        with status:
            _controls()
        raise mistakes[0]
    purpose = progress.purpose_of(requests)
    jobs, training = progress.jobs_for(purpose), not progress.finished(purpose)
    so_far = _so_far(requests)  # only now, so that it has a run that ended just before

    @st.fragment(run_every=progress.pause(weight=2))
    def growing() -> None:
        if progress.finished(purpose):
            st.rerun()
        show(draw(_so_far(requests)), on_act=act)

    if mistakes:
        layout.aside(mistakes[0].say(t))
    _name_repeats()
    with status:
        _controls(implied=view.settled(settings) != settings)
        if training:
            progress.watch(purpose)
        elif so_far.complete:
            progress.badge(t("live.trained"), "trained")
        else:
            if error := next((job.error for job in jobs if job.error), None):
                layout.aside(error.say(t))
            missing = [r for r, run in zip(requests, so_far.runs, strict=True) if run is None]
            _button(missing, requests, view.needs)
    if training:
        growing()
    else:  # Streamlit would keep a fragment, and so its data. The container takes its place.
        with st.container():
            show(draw(so_far), on_act=act)
    return so_far


def _button(missing: list[Request], requests: list[Request], needs: Needs) -> None:
    t = session.text()
    for request in missing:
        try:
            session.trainer().seconds(request)
        except UserError as refusal:
            name = model_name(t, request.model, [one.model for one in requests])
            layout.aside(t("train.refused", model=name, why=refusal.say(t)))
            return
    wanted = progress.requests_for(lambda *given: _working(needs(*given))[0])
    progress.train_button("train-all", wanted, session.trainer().seconds(*missing))
