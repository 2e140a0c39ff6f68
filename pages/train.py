"""Which model wins, is the gap real, and what does a setting buy?"""

from explorer.app.entry import enter

enter()

import streamlit as st

from explorer.analysis import verdict
from explorer.app import export, layout, lessons, live, session
from explorer.app.clicks import values_of
from explorer.app.compare import compare
from explorer.app.figure import show
from explorer.draw.pen import Action
from explorer.topics import VIEWS, tab_of, tabs_of
from explorer.topics.train import examples
from explorer.topics.train.views import charts
from explorer.training import loop


def act(action: Action) -> None:
    """A point leads to the very model that it shows."""
    if action.get("lesson") in examples.EXAMPLES:
        lessons.begin(action["lesson"])
    elif "detour" in action:
        asked = session.settings().replace(**values_of(action, session.settings()), tab="")
        session.detour("train", action["page"], asked)
    else:
        session.act(action)


t, settings = session.text(), session.settings()
tab, drawings = tab_of("train", settings), charts(t, settings)
_, status = layout.header("train", tabs_of("train", settings), usual=tab)
view = VIEWS["train"][tab]
if tab in drawings:
    comparison = compare(status, view, drawings[tab], act)
    if tab != examples.TAB:  # whose points may each have other data
        export.offer(comparison.dataset, list(comparison.finished.values()), settings)
else:
    now = live.viewing(status, view)
    with st.container():  # as deep as a chart's fragment, so that the one figure replaces the other
        show(view.draw(now))

terms = ["auc", "seed", "split", "ceiling", "verdict", "loss", "lr", "fm", "mlp"]
layout.footer(terms, loop, verdict)
