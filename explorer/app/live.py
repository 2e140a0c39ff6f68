"""Live views: find the run for the settings on screen, or see that it gets trained."""

from collections.abc import Sequence

from streamlit.delta_generator import DeltaGenerator

from explorer.app import layout, progress, session
from explorer.app.progress import AUTO, Wanted
from explorer.app.server.visitor import Job
from explorer.draw.lettering import plain
from explorer.models import MODELS
from explorer.text import UserError
from explorer.topics.view import View, Viewing, stand_in
from explorer.training.request import Request
from explorer.training.run import Run, RunKey, Snapshot

AUTOMATIC = 5.0  # seconds. A longer run waits for a click.


def viewing(status: DeltaGenerator, view: View) -> Viewing:
    """What the view draws from now: each model trained if its run exists, else as far as it is."""
    t, settings, dataset = session.text(), session.settings(), session.dataset()
    requests = view.needs(dataset, settings)
    if len({request.model for request in requests}) in (1, 2):  # a model, perhaps beside a rival
        session.state().shown = len(dataset.sizes), sum(dataset.sizes), requests[0].model
    if other := stand_in(requests, settings):
        chosen = MODELS[settings.model.model].title
        said = t("live.stand_in", shown=MODELS[other].title, chosen=chosen)
        status.html(f'<p class="stand-in" role="note">{plain(said)}</p>', width="content")
    if requests:
        session.trainer().look_ahead(session.work().visitor, view, settings, dataset)
    found = so_far(requests)
    snapshot = None
    if not all(found):
        snapshot = _follow(status, requests, progress.requests_for(view.needs), found, view.early)
    elif requests:
        _finished(status, found, settings.view.frame if view.replay else None)
    return Viewing(t, settings, dataset, requests, found, view.replay, live=True, snapshot=snapshot)


def so_far(requests: Sequence[Request]) -> list[Run | None]:
    return [session.trainer().find(session.work().visitor, request) for request in requests]


def runs(status: DeltaGenerator, requests: Sequence[Request]) -> list[Run] | None:
    """All these runs, or None while any is missing. `status` says which, and why.

    Their data is held while the visitor stays, so it must be small.
    """
    if not all(found := so_far(requests)):
        _follow(status, requests, lambda: requests, found, early=False)
        return None
    return _finished(status, found)


def _finished(
    status: DeltaGenerator, found: list[Run | None], frame: int | None = None
) -> list[Run]:
    """Say that they are trained, unless the picture is of an earlier step."""
    t, done = session.text(), [run for run in found if run]
    first, kind = done[0], "trained"
    if frame is not None and frame < first.best_steps[0]:
        said, kind = "live.replay", "replay"
    elif len(done) * len(first.best) > 1:
        said = "live.trained"
    else:
        said = "live.cut_short" if first.cut_short else "live.trained_one"
    progress.stop(AUTO)
    with status:
        progress.badge(t(said, auc=first.test_auc[0]), kind)
    return done


def _follow(
    status: DeltaGenerator,
    requests: Sequence[Request],
    again: Wanted,
    found: list[Run | None],
    early: bool,
) -> Snapshot | None:
    """Say how far the runs are. For an early view, this returns the snapshot that it has named."""
    t = session.text()
    with status:
        try:
            for dataset, model, _ in requests:
                MODELS[model.model].check(dataset.sizes, model)
            if purpose := _obtain(requests, again, found):
                return _watch(purpose, found, early)
        except UserError as refusal:
            progress.badge(_unfinished(found), "untrained")
            layout.aside(refusal.say(t))
    return None


def _unfinished(found: list[Run | None]) -> str:
    t, done = session.text(), sum(map(bool, found))
    return t("live.partly", done=done, count=len(found)) if done else t("live.untrained")


def _in_hand(jobs: list[Job], keys: list[RunKey]) -> bool:
    """They are training, or have failed. A finished run that the cache let go is wanted anew."""
    return [job.key for job in jobs] == keys and any(job.error or not job.finished for job in jobs)


def _obtain(requests: Sequence[Request], again: Wanted, found: list[Run | None]) -> str | None:
    """The purpose under which they train. If they do not, there is a button."""
    t, visitor, keys = session.text(), session.work().visitor, [r.key for r in requests]
    purposes = progress.purpose_of(requests), AUTO
    purpose = next((p for p in purposes if _in_hand(progress.jobs_for(p), keys)), None)
    error = next((job.error for job in progress.jobs_for(purpose or "") if job.error), None)
    missing = (request for request, run in zip(requests, found, strict=True) if not run)
    seconds = sum(map(session.trainer().seconds, missing))
    if purpose != AUTO:
        progress.stop(AUTO)
    if purpose is None and seconds <= AUTOMATIC:
        try:
            session.trainer().want(visitor, AUTO, requests, asked=False)
            purpose = AUTO
        except UserError as refusal:  # the button below still works
            error = refusal
    if error is not None:
        layout.aside(error.say(t))
    elif purpose is not None:
        return purpose
    progress.badge(_unfinished(found), "untrained")
    progress.train_button("train-live", again, seconds)
    return None


def _watch(purpose: str, found: list[Run | None], early: bool) -> Snapshot | None:
    t, jobs = session.text(), progress.jobs_for(purpose)  # none, if they have just ended

    def latest() -> Snapshot | None:
        return jobs[0].snapshot if early and jobs else None

    def outdated() -> bool:
        """On a busy server, a view is redrawn only once it has learnt."""
        return latest() is not drawn and progress.quiet()

    drawn = latest()
    said = _unfinished(found)
    if drawn is not None:
        steps = jobs[0].key.train.steps
        said = t("live.step_of" if steps else "live.step", step=drawn.step, steps=steps)
    progress.watch(purpose, f"{said} · ", outdated)
    return drawn
