"""Which model wins, is the gap real, and what does a setting buy?"""

from explorer.app.entry import enter

enter()

import streamlit as st

from explorer.analysis import verdict
from explorer.app import export, layout, live, session, train
from explorer.app.compare import compare
from explorer.app.figure import show
from explorer.topics import VIEWS, tab_of, tabs_of
from explorer.topics.train import examples
from explorer.topics.train.views import charts
from explorer.training import loop

t, settings = session.text(), session.settings()
tab, drawings = tab_of("train", settings), charts(t, settings)
_, status = layout.header("train", tabs_of("train", settings), usual=tab)
view = VIEWS["train"][tab]
if tab in drawings:
    comparison = compare(status, view, drawings[tab], train.act)
    if tab != examples.TAB:  # whose points may each have other data
        export.offer(comparison.dataset, list(comparison.finished.values()), settings)
else:
    now = live.viewing(status, view)
    with st.container():  # as deep as a chart's fragment, so that the one figure replaces the other
        show(view.draw(now))

train.offer_published()
terms = ["auc", "seed", "split", "ceiling", "verdict", "loss", "lr", "fm", "mlp"]
layout.footer(terms, loop, verdict)
