"""A view that may take a while to analyse, with progress meanwhile."""

import time
from dataclasses import replace
from functools import cache

import streamlit as st

from explorer.course.views import View, Viewing
from explorer.ui import progress, session
from explorer.ui.figure import show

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
