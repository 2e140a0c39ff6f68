"""Where do the parameters go?"""

from explorer.app.entry import enter

enter()

import streamlit as st

from explorer.app import layout, live, session, widgets
from explorer.app.figure import show
from explorer.models import counts
from explorer.topics import VIEWS
from explorer.topics.parameters.views import counted

views = VIEWS["parameters"]
tab, status = layout.header("parameters", list(views))
now = live.viewing(status, views[tab])
session.state().shown = counted(now.dataset, now.settings)

with status:
    widgets.toggle("criteo")
show(views[tab].draw(now))
values = sum(now.dataset.sizes)
with st.container(width=320):
    widgets.written("values", placeholder=now.t("parameters.own_values", values=values))

layout.footer(
    ["parameter", "multiply_add", "embedding", "linear", "head", "sharing", "criteo", "plus"],
    counts,
)
