"""Plant a secret: the controls that build a world."""

from functools import partial

import streamlit as st

from explorer.analysis.pairs import all_pairs
from explorer.data.dataset import Pair, Truth
from explorer.figures.names import Names
from explorer.settings import KIND
from explorer.ui import session, widgets

NEW_STRENGTH = 1.0


def plant() -> None:
    """Only made-up worlds have these controls, so no label holds a visitor's text."""
    t, dataset, data = session.text(), session.dataset(), session.settings().data
    if dataset.truth is None or dataset.private:
        return
    secret = data.data == "secret-pairs"
    with st.popover(t("probe.plant.open" if secret else "probe.plant.world"), key="plant-menu"):
        if secret:
            _pairs(Names(dataset, t), _planted(dataset.truth))
        left, right = st.columns(2)
        with left:
            widgets.slider("noise", step=0.25, help=t("probe.plant.noise"))
        with right:
            widgets.number("rows", step=2_000)
        with st.container(horizontal=True):
            seed = (data.data_seed + 1) % (KIND["data_seed"].high + 1)
            st.button(t("probe.plant.new"), on_click=partial(session.change, data_seed=seed))
            if secret and data.plant is not None:
                st.button(t("probe.plant.reset"), on_click=partial(session.change, plant=None))


def _planted(truth: Truth) -> dict[Pair, float]:
    """What the visitor planted, or else what the seed did."""
    data = session.settings().data
    if data.plant is not None:
        return {(i, j): strength for i, j, strength in data.plant}
    return {pair: round(float(table.std()) * data.noise, 2) for pair, table in truth.tables.items()}


def _store(planted: dict[Pair, float]) -> None:
    session.change(plant=tuple((*pair, round(value, 2)) for pair, value in planted.items()))


def _pairs(names: Names, planted: dict[Pair, float]) -> None:
    def choose(pairs: list[Pair]) -> None:
        _store({pair: planted.get(pair, NEW_STRENGTH) for pair in pairs})

    def strengthen(pair: Pair, value: float) -> None:
        _store(planted | {pair: value})

    st.multiselect(
        names.t("probe.plant.pairs"),
        all_pairs(len(names.dataset.fields)),
        format_func=names.pair,
        max_selections=KIND["plant"].most,
        select_all=False,
        placeholder=names.t("probe.plant.none"),
        **widgets.bound("plant", list(planted), choose),
    )
    columns, strength = st.columns(2), KIND["plant"].item.parts[-1]
    for n, (pair, value) in enumerate(planted.items()):
        columns[n % 2].slider(
            names.t("probe.plant.strength", pair=names.pair(pair)),
            strength.low,
            strength.high,
            step=0.1,
            format="%g",
            **widgets.bound(f"plant-{pair[0]}-{pair[1]}", value, partial(strengthen, pair)),
        )
