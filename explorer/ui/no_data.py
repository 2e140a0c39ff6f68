"""Ways on, for a page whose data is not there."""

import streamlit as st

from explorer.data import coupons
from explorer.settings import DataSettings
from explorer.text import UserError
from explorer.ui import session


def ways_on(error: UserError) -> None:
    t, no_table = session.text(), error.key == "errors.no_upload"
    if not no_table and not error.key.startswith("coupons.error."):
        return
    with st.container(horizontal=True):
        if no_table:
            st.button(
                t("data.way.upload"), type="primary", on_click=session.act, args=[{"page": "data"}]
            )
        else:
            st.button(t("data.way.again"), on_click=coupons.failures.clear)
        for name in ("flights", DataSettings().data):
            label = t("data.way.use", name=t(f"options.data.{name}"))
            st.button(label, on_click=session.change, kwargs={"data": name})
