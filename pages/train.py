"""Which model wins, and is the gap real?"""

from explorer.app.entry import enter

enter()

import streamlit as st

from explorer.analysis import verdict
from explorer.app import export, layout, live, session
from explorer.app.compare import compare
from explorer.app.figure import show
from explorer.topics import VIEWS, tabs_of
from explorer.topics.train.views import charts
from explorer.training import loop

drawings = charts(session.text(), session.settings().view.sweep)
tab, status = layout.header("train", tabs_of("train", session.settings()))
if tab in drawings:
    comparison = compare(status, drawings[tab])
    export.offer(comparison.dataset, list(comparison.finished.values()), session.settings())
else:
    now = live.viewing(status, VIEWS["train"][tab])
    with st.container():  # as deep as a chart's fragment, so that the one figure replaces the other
        show(VIEWS["train"][tab].draw(now))

terms = ["auc", "seed", "split", "ceiling", "verdict", "loss", "lr", "fm", "mlp"]
layout.footer(terms, loop, verdict)
