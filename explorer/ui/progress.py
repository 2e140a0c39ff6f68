"""Training in progress: how far it is, how long is left, and a way to stop it."""

import math
from collections.abc import Sequence
from functools import partial

import streamlit as st

from explorer.draw.lettering import plain
from explorer.host.visitor import Job
from explorer.models.names import model_name
from explorer.training.request import Request
from explorer.ui import controls, session

POLL = 0.4  # seconds between a page's looks at its training, on a quiet server
LOOKS = 12  # each second, by all pages together, on a busy one
AUTO = "auto"  # the purpose of a run that nobody asked for. Any other replaces it.


def purpose_of(requests: Sequence[Request]) -> str:
    """Each thing that a visitor asks for has a purpose of its own, so none cancels another."""
    return f"asked{hash(tuple(request.key for request in requests))}"


def train_button(name: str, requests: Sequence[Request], seconds: float) -> None:
    def ask() -> None:
        stop(AUTO)
        session.trainer().want(session.work().visitor, purpose_of(requests), requests, asked=True)

    label = session.text()("live.train", seconds=math.ceil(seconds))
    controls.button(name, label, ask, type="primary")


def jobs_for(purpose: str) -> list[Job]:
    """Empty once all have succeeded: their runs are then in the cache, or have to be asked for."""
    jobs = session.work().visitor.jobs.get(purpose, [])
    return [] if all(job.finished and not job.error for job in jobs) else jobs


def stop(purpose: str) -> None:
    session.trainer().want(session.work().visitor, purpose, [], asked=False)


def badge(text: str, kind: str, done: float | None = None) -> None:
    """`kind` is a class of app.css: trained, untrained or failed."""
    style = "" if done is None else f' style="--done:{done:.0%}"'
    st.html(f'<div class="badge {kind}" role="status"{style}>{plain(text)}</div>', width="content")


def report(purpose: str, prefix: str = "") -> None:
    t, jobs = session.text(), jobs_for(purpose)
    waiting = [job for job in jobs if not job.finished]
    if not waiting:
        return
    done = sum(job.done * job.seconds for job in jobs) / sum(job.seconds for job in jobs)
    if place := session.trainer().place(session.work().visitor, waiting[0]):
        said = t("live.busy") if purpose == AUTO else t("live.queued", place=place)
    else:
        said = t("live.training", seconds=math.ceil(sum(job.seconds_left for job in waiting)))
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        badge(prefix + said, "untrained", done)
        if purpose != AUTO:
            controls.button(f"stop-{purpose}", t("live.stop"), partial(stop, purpose))


def finished(purpose: str) -> bool:
    return all(job.finished for job in jobs_for(purpose))


def pause(weight: int = 1) -> float:
    """Seconds until the next look. One that redraws a figure weighs as much as several."""
    return max(POLL, weight * session.trainer().visitors_waiting() / LOOKS)


def watch(purpose: str, prefix: str = "") -> None:
    """Report until the training ends or the crowd changes much, then redraw the page."""
    every = pause()
    session.state().watched.add(purpose)

    @st.fragment(run_every=every)
    def look() -> None:
        if finished(purpose) or not every / 3 < pause() < every * 3:
            st.rerun()
        report(purpose, prefix)

    look()


def elsewhere() -> None:
    """What the visitor asked for on another page, or under other settings, goes on."""
    t = session.text()
    for purpose, jobs in list(session.work().visitor.jobs.items()):
        if purpose not in (AUTO, *session.state().watched) and not finished(purpose):
            models = t("live.models", count=len(jobs))
            watch(purpose, f"{models if jobs[1:] else model_name(t, jobs[0].key.model)} · ")
