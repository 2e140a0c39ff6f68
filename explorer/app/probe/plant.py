"""Plant a secret: the controls that build a world."""

from functools import partial

import streamlit as st

from explorer.app import controls, session, widgets
from explorer.data.dataset import Pair, all_pairs
from explorer.data.names import Names
from explorer.draw.scene.actions import edit
from explorer.settings import KIND

NEW_STRENGTH = 1.0


def plant() -> None:
    """Only made-up worlds have these controls, so no label holds a visitor's text."""
    t, dataset, data = session.text(), session.dataset(), session.settings().data
    if dataset.truth is None or dataset.private:
        return
    secret = data.data == "secret-pairs"
    with st.popover(t("probe.plant.open" if secret else "probe.plant.world"), key="plant-menu"):
        if secret:
            _pairs(Names(dataset, t))
        left, right = st.columns(2)
        with left:
            widgets.by_kind("noise")
        with right:
            widgets.written("rows")
        with st.container(horizontal=True):
            anew = partial(session.act, edit("data_seed", "step", 1))
            controls.button("new-world", t("probe.plant.new"), anew)
            if secret and data.plant is not None:
                reset = partial(session.change, plant=None)
                controls.button("unplant", t("probe.plant.reset"), reset)


def _planted() -> dict[Pair, float]:
    """What the visitor planted, or else what the seed did."""
    data, truth = session.settings().data, session.dataset().truth
    if data.plant is not None or truth is None:
        return {(i, j): strength for i, j, strength in data.plant or ()}
    pairs = [(fields[0], fields[1]) for fields in truth.terms if len(fields) == 2]
    return {pair: round(truth.strength(*pair) * data.noise, 2) for pair in pairs}


def _store(planted: dict[Pair, float]) -> None:
    session.change(plant=tuple((*pair, value) for pair, value in planted.items()))


def _choose(pairs: tuple[Pair, ...]) -> None:
    _store({pair: _planted().get(pair, NEW_STRENGTH) for pair in pairs})


def _strengthen(pair: Pair, value: float) -> None:
    _store(_planted() | {pair: value})


def _pairs(names: Names) -> None:
    controls.several(
        "plant",
        names.t("probe.plant.pairs"),
        _planted(),
        _choose,
        {pair: names.pair(pair) for pair in all_pairs(len(names.dataset.fields))},
        max_selections=KIND["plant"].most,
        placeholder=names.t("probe.plant.none"),
    )
    columns, strength = st.columns(2), KIND["plant"].item.parts[-1]
    for n, (pair, value) in enumerate(_planted().items()):
        with columns[n % 2]:
            controls.slider(
                f"plant-{pair[0]}-{pair[1]}",
                names.t("probe.plant.strength", pair=names.pair(pair)),
                value,
                partial(_strengthen, pair),
                strength.low,
                strength.high,
                step=0.1,
                format="%g",
            )
