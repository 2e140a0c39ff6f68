"""Redraw the page when a model file is edited."""

import streamlit as st

from explorer.layers.user_model.source import Source
from explorer.models import MODELS

EVERY = 1.5  # seconds


def as_they_are() -> list[Source]:
    return [Source.read(card.file) for card in MODELS.values() if card.file]


def follow(drawn_from: list[Source]) -> None:
    """`drawn_from` is how they were before the page was drawn."""

    @st.fragment(run_every=EVERY)
    def look() -> None:
        if as_they_are() != drawn_from:
            st.rerun()

    if drawn_from:
        look()
