"""A view that may take a while to analyse, with progress meanwhile."""

import time
from dataclasses import replace
from functools import cache

import streamlit as st

from explorer.app import progress, session
from explorer.app.figure import show
from explorer.topics.view import View, Viewing

PATIENCE, EVERY = 0.7, 0.2  # seconds before progress is shown, and between its updates


def analyse_and_show(view: View, now: Viewing) -> None:
    """In a long analysis, progress takes the place of the last figure, which is out of date."""
    due, place = time.monotonic() + PATIENCE, cache(st.empty)

    def report(done: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            due = time.monotonic() + EVERY
            with place():
                progress.badge(session.text()("probe.analysing", done=done), "untrained", done)

    figure = view.draw(replace(now, report=report))
    with place():
        show(figure)
