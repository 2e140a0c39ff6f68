"""Where do the parameters go?"""

from explorer.ui.entry import enter

enter()

import streamlit as st

from explorer.figures.parameters import growth, parts
from explorer.models import counts
from explorer.settings import CRITEO, Settings
from explorer.ui import layout, session, widgets
from explorer.ui.figure import show

tab, status = layout.header("parameters", ["parts", "growth"])
t, settings, sizes = session.text(), session.settings(), session.dataset().sizes
shape = session.state().shown = len(sizes), settings.view.values or sum(sizes), settings.model

if all(settings.get(name) == value for name, value in CRITEO.items()):
    classroom = {name: Settings().get(name) for name in CRITEO}
    status.button(t("parameters.classroom"), on_click=session.change, kwargs=classroom)
else:
    status.button(t("parameters.criteo"), on_click=session.change, kwargs=CRITEO)

show(parts(t, *shape) if tab == "parts" else growth(t, *shape))
with st.container(width=320):
    widgets.number("values", value=None, placeholder=t("parameters.own_values", values=sum(sizes)))

layout.footer(["parameter", "embedding", "linear", "head", "sharing", "criteo", "plus"], counts)
