"""The Probe page's tabs: the runs that each needs, and progress while they are analysed."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.analysis.pictures import importance, truth
from explorer.analysis.pictures.family import family
from explorer.analysis.pictures.interventions import EDITABLE, interventions
from explorer.analysis.pictures.pair_table import opened
from explorer.analysis.scoring import Report
from explorer.draw.figure import Figure
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.models.tfnet.card import CARD as TFNET
from explorer.settings import KIND
from explorer.text import UserError
from explorer.training.request import Request
from explorer.ui import live, progress, session
from explorer.ui.figure import show

PATIENCE, EVERY = 0.7, 0.2  # seconds before progress is shown, and between its updates
HEIGHT = 520
Drawing = Callable[[Report], Figure]


def pairs(status: DeltaGenerator) -> Drawing:
    t, settings, dataset = session.text(), session.settings(), session.dataset()
    chosen = FIBINET.id if settings.model.model == TFNET.id else settings.model.model
    models = [replace(settings.model, model=model) for model in (chosen, TFNET.id)]
    train = replace(settings.train, seeds=1)
    requests = [Request(dataset, model, train) for model in models]
    runs = live.runs(status, requests) or live.so_far(requests)
    entries = [run or model for run, model in zip(runs, models, strict=True)]
    return partial(truth.pairs, t, settings, dataset, entries, True, opens=True)


def table(status: DeltaGenerator) -> Drawing:
    return partial(opened, live.scene(status, session.settings().model.model, replay=False))


def gates(status: DeltaGenerator) -> Drawing:
    t, settings, dataset = session.text(), session.settings(), session.dataset()
    if not settings.model.senet:
        raise UserError("probe.gates.no_senet")
    models = [replace(settings.model, model=FIBINET.id, gate=gate) for gate in KIND["gate"].options]
    runs = live.runs(status, [Request(dataset, model, settings.train) for model in models])
    return partial(importance.gates, t, dataset, runs or [], height=HEIGHT)


def intervene(status: DeltaGenerator) -> Drawing:
    model = session.settings().model.model
    scene = live.scene(status, model if model in EDITABLE else EDITABLE[0], replay=False)
    return partial(interventions, scene)


def one_family(status: DeltaGenerator) -> Drawing:
    scene = live.scene(status, FIBINET.id, replay=False)
    return lambda report: family(scene, scene.settings.view.stop)


TABS = {
    "pairs": pairs,
    "table": table,
    "gates": gates,
    "intervene": intervene,
    "family": one_family,
}


def analyse_and_show(draw: Drawing) -> None:
    """In a long analysis, progress takes the place of the last figure, which is out of date."""
    due, place = time.monotonic() + PATIENCE, cache(st.empty)

    def report(done: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + EVERY
            with place():
                progress.badge(session.text()("probe.analysing", done=done), "untrained", done)

    figure = draw(report)
    with place():
        show(figure)
