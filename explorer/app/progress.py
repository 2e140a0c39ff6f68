"""Training in progress: how far it is, how long is left, and a way to stop it."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from explorer.app import controls, session
from explorer.app.server.visitor import Job, held_up
from explorer.draw.lettering import plain
from explorer.models.names import model_name
from explorer.topics.view import Needs
from explorer.training.request import Request

POLL = 0.25  # seconds between a page's looks at its training, on a quiet server
LOOKS = 12  # each second, by all pages together, on a busy one
QUIET = 2  # visitors who wait for training. With more, the server counts as busy.
AUTO = "auto"  # the purpose of a run that nobody asked for. Any other replaces it.
Wanted = Callable[[], Sequence[Request]]


def purpose_of(requests: Sequence[Request]) -> str:
    """Each thing that a visitor asks for has a purpose of its own, so none cancels another."""
    return f"asked{hash(tuple(request.key for request in requests))}"


def requests_for(needs: Needs) -> Wanted:
    """Under the settings as they are now.

    A button outlives its rerun. If it held the requests, it would hold their data, outside the
    memory budget, for as long as its visitor stays.
    """
    settings = session.settings()
    return lambda: needs(session.dataset(settings.data), settings)


def train_button(name: str, wanted: Wanted, seconds: float) -> None:
    def ask() -> None:
        stop(AUTO)
        requests = wanted()
        session.trainer().want(session.work().visitor, purpose_of(requests), requests, asked=True)

    controls.button(name, train_label(seconds), ask, type="primary")


def train_label(seconds: float) -> str:
    return session.text()(
        "live.train" if quiet() else "live.train_busy", seconds=math.ceil(seconds)
    )


def quiet() -> bool:
    return session.trainer().visitors_waiting() <= QUIET


def jobs_for(purpose: str) -> list[Job]:
    """Empty once all have succeeded: their runs are then in the cache, or have to be asked for."""
    jobs = session.work().visitor.jobs.get(purpose, [])
    return [] if all(job.finished and not job.error for job in jobs) else jobs


def stop(purpose: str) -> None:
    session.trainer().want(session.work().visitor, purpose, [], asked=False)


def badge(text: str, kind: str, done: float | None = None) -> None:
    """`kind` is a class of app.css: trained, untrained or replay."""
    style = "" if done is None else f' style="--done:{done:.0%}"'
    st.html(f'<div class="badge {kind}" role="status"{style}>{plain(text)}</div>', width="content")


def report(purpose: str, prefix: str = "") -> None:
    t, jobs = session.text(), jobs_for(purpose)
    waiting = [job for job in jobs if not job.finished]
    if not waiting:
        return
    seconds = sum(job.cost.seconds for job in jobs)
    done = sum(job.done * job.cost.seconds for job in jobs) / seconds
    if (starts := [job.started for job in jobs if job.started]) and done > 0.05:
        seconds = (time.monotonic() - min(starts)) / done  # others' turns count too
    by_themselves = _nobody_else_trains(purpose)
    if held_up(jobs) or not quiet() or (by_themselves and not starts):
        why = "own" if by_themselves else "busy"
        # A prefix may name the step that is drawn, which then lags behind the share.
        said = t(f"live.{why}") if prefix else t(f"live.{why}_share", done=min(done, 0.99))
    else:
        said = t("live.training", seconds=max(1, math.ceil(seconds * (1 - done))))
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        badge(prefix + said, "untrained", done)
        if purpose != AUTO:
            controls.button(f"stop-{purpose}", t("live.stop"), partial(stop, purpose))


def _nobody_else_trains(purpose: str) -> bool:
    """This visitor has other training, and nobody else has any."""
    others = session.work().visitor.jobs.keys() - {purpose}
    return session.trainer().visitors_waiting() == 1 and not all(map(finished, others))


def finished(purpose: str) -> bool:
    return all(job.finished for job in jobs_for(purpose))


def pause(weight: int = 1) -> float:
    """Seconds until the next look. One that redraws a figure weighs as much as several."""
    return weight * max(POLL, session.trainer().visitors_waiting() / LOOKS)


def watch(purpose: str, prefix: str = "", outdated: Callable[[], bool] = lambda: False) -> None:
    """Report until the training ends, the page is outdated or the crowd changes much; redraw."""
    every = pause()
    session.state().watched.add(purpose)

    @st.fragment(run_every=every)
    def look() -> None:
        if finished(purpose) or outdated() or not every / 4 < pause() < every * 4:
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
