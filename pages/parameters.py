"""Where do the parameters go?"""

from explorer.ui.entry import enter

enter()

import streamlit as st

from explorer.analysis.pictures.parameters import growth, parts
from explorer.models import counts
from explorer.settings import CRITEO
from explorer.ui import layout, session, widgets
from explorer.ui.figure import show

tab, status = layout.header("parameters", ["parts", "growth"])
t, settings, sizes = session.text(), session.settings(), session.dataset().sizes
settings = settings.replace(fields=len(sizes), values=settings.view.values or sum(sizes))
if settings.view.criteo:
    settings = settings.replace(**CRITEO)
shape = session.state().shown = settings.data.fields, settings.get("values"), settings.model

with status:
    widgets.toggle("criteo")
show(parts(t, *shape) if tab == "parts" else growth(t, *shape))
with st.container(width=320):
    widgets.written("values", placeholder=t("parameters.own_values", values=sum(sizes)))

layout.footer(["parameter", "embedding", "linear", "head", "sharing", "criteo", "plus"], counts)
