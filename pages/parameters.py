"""Where do the parameters go?"""

from explorer.ui.entry import enter

enter()

import streamlit as st

from explorer.course.views import VIEWS, counted
from explorer.models import counts
from explorer.ui import layout, live, session, widgets
from explorer.ui.figure import show

views = VIEWS["parameters"]
tab, status = layout.header("parameters", list(views))
now = live.viewing(status, views[tab])
session.state().shown = counted(now.dataset, now.settings)

with status:
    widgets.toggle("criteo")
show(views[tab].draw(now))
own = sum(now.dataset.sizes)
with st.container(width=320):
    widgets.written("values", placeholder=now.t("parameters.own_values", values=own))

layout.footer(["parameter", "embedding", "linear", "head", "sharing", "criteo", "plus"], counts)
