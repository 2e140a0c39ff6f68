"""Training in progress: how far it is, how long is left, and a way to stop it."""

import math

import streamlit as st

from explorer.figures.lettering import plain
from explorer.training.trainer import Job
from explorer.ui import session
from explorer.ui.session import TRAINER

POLL = 0.4  # seconds between a page's looks at its training, on a quiet server
LOOKS = 12  # each second, by all pages together, on a busy one
AUTO, ASKED, COMPARE = "auto", "asked", "compare"  # why a visitor wants a run


def jobs_for(purpose: str) -> list[Job]:
    """Empty once all have succeeded: their runs are then in the cache, or have to be asked for."""
    jobs = session.state().visitor.jobs.get(purpose, [])
    return [] if all(job.finished and not job.error for job in jobs) else jobs


def stop(purpose: str) -> None:
    TRAINER.want(session.state().visitor, purpose, [], asked=False)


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
    if place := TRAINER.place(session.state().visitor, waiting[0]):
        said = t("live.busy") if purpose == AUTO else t("live.queued", place=place)
    else:
        said = t("live.training", seconds=math.ceil(sum(job.seconds_left for job in waiting)))
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        badge(prefix + said, "untrained", done)
        if purpose != AUTO:
            st.button(t("live.stop"), key=f"stop-{purpose}", on_click=stop, args=[purpose])


def finished(purpose: str) -> bool:
    return all(job.finished for job in jobs_for(purpose))


def pause(weight: int = 1) -> float:
    """Seconds until the next look. One that redraws a figure weighs as much as several."""
    return max(POLL, weight * TRAINER.crowd() / LOOKS)


def watch(purpose: str, prefix: str = "") -> None:
    """Report until the training ends or the crowd changes much, then redraw the page."""
    every = pause()

    @st.fragment(run_every=every)
    def look() -> None:
        if finished(purpose) or not every / 3 < pause() < every * 3:
            st.rerun()
        report(purpose, prefix)

    look()


def elsewhere() -> None:
    """What the visitor asked for on another page, or under other settings, goes on."""
    for purpose in (ASKED, COMPARE):
        if purpose not in session.state().watched and not finished(purpose):
            watch(purpose)
