"""Live views: find the run for the settings on screen, or see that it gets trained."""

from collections.abc import Sequence

from streamlit.delta_generator import DeltaGenerator

from explorer.course.views import View, Viewing
from explorer.host.visitor import Job
from explorer.models import MODELS
from explorer.text import UserError
from explorer.training.request import Request
from explorer.training.run import Run, RunKey
from explorer.ui import layout, progress, session
from explorer.ui.progress import AUTO

AUTOMATIC = 5.0  # seconds. A longer run waits for a click.


def viewing(status: DeltaGenerator, view: View) -> Viewing:
    """What the view draws from now: each model trained if its run exists, else as it starts."""
    settings, dataset = session.settings(), session.dataset()
    requests = view.needs(dataset, settings)
    if len(requests) == 1:
        session.state().shown = len(dataset.sizes), sum(dataset.sizes), requests[0].model
    found = (requests and runs(status, requests)) or so_far(requests)
    return Viewing(session.text(), settings, dataset, requests, found, view.replay, live=True)


def so_far(requests: Sequence[Request]) -> list[Run | None]:
    return [session.trainer().find(session.work().visitor, request) for request in requests]


def runs(status: DeltaGenerator, requests: Sequence[Request]) -> list[Run] | None:
    """All these runs, or None while any is missing. `status` says which, and why."""
    t, found = session.text(), [run for run in so_far(requests) if run]
    with status:
        if len(found) == len(requests):
            progress.stop(AUTO)
            steps = t(
                "live.trained_one", step=int(found[0].best_steps[0]), auc=found[0].test_auc[0]
            )
            progress.badge(
                steps if len(found) * len(found[0].best) == 1 else t("live.trained"), "trained"
            )
            return found
        try:
            for dataset, model, _ in requests:
                MODELS[model.model].check(dataset.sizes, model)
            _obtain(requests)
        except UserError as refusal:
            progress.badge(t("live.untrained"), "untrained")
            layout.aside(refusal.say(t))
    return None


def _in_hand(jobs: list[Job], keys: list[RunKey]) -> bool:
    """They are training, or have failed. A finished run that the cache let go is wanted anew."""
    return [job.key for job in jobs] == keys and any(job.error or not job.finished for job in jobs)


def _obtain(requests: Sequence[Request]) -> None:
    t, visitor, keys = session.text(), session.work().visitor, [r.key for r in requests]
    purposes = progress.purpose_of(requests), AUTO
    purpose = next((p for p in purposes if _in_hand(progress.jobs_for(p), keys)), None)
    if purpose != AUTO:
        progress.stop(AUTO)
    seconds = sum(
        session.trainer().seconds(r) for r in requests if not session.trainer().find(visitor, r)
    )
    if purpose is None and seconds <= AUTOMATIC:
        try:
            session.trainer().want(visitor, AUTO, requests, asked=False)
            purpose = AUTO
        except UserError as refusal:  # the button below still works
            layout.aside(refusal.say(t))
    error = next((job.error for job in progress.jobs_for(purpose or "") if job.error), None)
    if purpose is not None and error is None:
        progress.watch(purpose, t("live.untrained") + " · ")
        return
    if error is not None:
        layout.aside(error.say(t))
    progress.badge(t("live.untrained"), "untrained")
    progress.train_button("train-live", requests, seconds)
