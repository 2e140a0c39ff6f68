"""Which model wins, and is the gap real?"""

from explorer.ui.entry import enter

enter()

import streamlit as st

from explorer.analysis import verdict
from explorer.course.views import VIEWS, charts, tabs_of
from explorer.training import loop
from explorer.ui import export, layout, live, session
from explorer.ui.compare import compare
from explorer.ui.figure import show

drawings = charts(session.text(), session.settings().view.sweep)
tab, status = layout.header("train", tabs_of("train", session.settings()))
if tab in drawings:
    comparison = compare(status, drawings[tab])
    export.offer(comparison.dataset, list(comparison.finished.values()), session.settings())
elif (now := live.viewing(status, VIEWS["train"][tab])).complete:
    with st.container():  # as deep as a chart's fragment, so that the one figure replaces the other
        show(VIEWS["train"][tab].draw(now))

terms = ["auc", "seed", "split", "ceiling", "verdict", "loss", "lr", "fm", "mlp"]
layout.footer(terms, loop, verdict)
