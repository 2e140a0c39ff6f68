"""Other choices, for a page whose data is not there."""

from functools import partial

import streamlit as st

from explorer.app import controls, session
from explorer.data import coupons
from explorer.settings import DataSettings
from explorer.text import UserError


def offer_other_data(error: UserError) -> None:
    t, no_table = session.text(), error.key == "errors.no_upload"
    if not no_table and not error.key.startswith("coupons.error."):
        return
    with st.container(horizontal=True):
        if no_table:
            upload = partial(session.go_to, "data")
            controls.button("way-upload", t("data.way.upload"), upload, type="primary")
        else:
            controls.button("way-again", t("data.way.again"), coupons.failures.clear)
        for name in ("flights", DataSettings().data):
            label = t("data.way.use", name=t(f"options.data.{name}"))
            controls.button(f"way-{name}", label, partial(session.change, data=name))
