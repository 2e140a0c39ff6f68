"""Before a talk: train the runs that a lecturer's own views need."""

from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from explorer.app import controls, entry, layout, live, progress, session
from explorer.app.deck import choosing
from explorer.course.decks import Deck, UserBeat
from explorer.draw.lettering import plain
from explorer.settings.limits import limits
from explorer.text import UserError
from explorer.training import baked, cost
from explorer.training.request import Request

PURPOSE = "deck"


@dataclass
class _Preparation:
    asked: Deck | None = None  # its lecturer has said to train it
    anyway: Deck | None = None  # or to present it with the pictures that it has
    begun: bool = False  # a run has been asked for since
    failed: dict[UserBeat, UserError] = field(default_factory=dict)


def ask(deck: Deck | None) -> None:
    state = session.kept(_Preparation)
    state.asked, state.anyway, state.failed = deck, None, {}
    state.begun = False
    progress.stop(PURPOSE)


def _go_on(deck: Deck) -> None:
    session.kept(_Preparation).anyway = deck


def _missing(view: UserBeat) -> list[Request]:
    requests = view.requests()
    return [r for r, run in zip(requests, live.so_far(requests), strict=True) if run is None]


def ready(deck: Deck) -> bool:
    """If it is not, this shows why. Looking for its runs also keeps them fresh in the cache."""
    state = session.kept(_Preparation)
    views = {
        n: one for n, one in enumerate(deck.entries, 1) if isinstance(one, UserBeat) and one.link
    }
    jobs = progress.jobs_for(PURPOSE)
    errors = {job.key: job.error for job in jobs if job.error}
    missing: dict[int, list[Request]] = {}
    for n, view in views.items():
        try:
            missing[n] = _missing(view)
            if error := next((errors[r.key] for r in missing[n] if r.key in errors), None):
                raise error
            session.trainer().seconds(*missing[n])  # it refuses what is past the limits
        except UserError as problem:
            state.failed[view] = problem.with_traceback(None)
    if state.anyway == deck or not any(missing.get(n, True) for n in views):
        return bool(deck.entries)
    waiting = [needed for n, needed in missing.items() if needed and views[n] not in state.failed]
    seconds = session.trainer().seconds(*{r.key: r for some in waiting for r in some}.values())
    _screen(deck, views, missing, waiting, seconds)
    return False


def _require_room(views: dict[int, UserBeat]) -> None:
    """Otherwise the last runs would push out the first, without end."""
    sound = [view for view in views.values() if view not in session.kept(_Preparation).failed]
    runs = {r.key: r for view in sound for r in view.requests() if not baked.find(r.key)}
    size = sum(cost.kept_bytes(*request) for request in runs.values())
    cost.require_room_to_keep(size, limits().cache_bytes)


def _screen(
    deck: Deck,
    views: dict[int, UserBeat],
    missing: dict[int, list[Request]],
    waiting: list[list[Request]],
    seconds: float,
) -> None:
    t, state = session.text(), session.kept(_Preparation)
    entry.style("deck.css")
    lines = ""
    for n, view in views.items():
        said = t("decks.prepare.waiting" if missing.get(n) else "live.trained")
        said = state.failed[view].say(t) if view in state.failed else said
        look = "failed" if view in state.failed else ""
        lines += f'<li value="{n}">{plain(view.heading(t))}<p class="{look}">{plain(said)}</p></li>'
    with st.container(key="preparing"):
        lead = f'<p class="lead">{plain(t("decks.prepare.lead"))}</p>'
        st.html(f"<h1>{plain(t('decks.prepare.title'))}</h1>{lead}")
        with st.container(horizontal=True, vertical_alignment="center"):
            try:
                _require_room(views)
                if not waiting:
                    raise UserError("decks.prepare.failed")
                _train(deck, waiting, seconds)
            except UserError as refusal:
                layout.message(refusal.say(t))
                controls.button("deck-retry", t("decks.prepare.retry"), partial(ask, deck))
                controls.button("deck-anyway", t("decks.prepare.anyway"), partial(_go_on, deck))
            controls.button("decks", t("decks.open"), choosing.edit)
        st.html(f"<ol>{lines}</ol>")


def _train(deck: Deck, waiting: list[list[Request]], seconds: float) -> None:
    """A beat at a time, which keeps a long deck within one visitor's share of the queue."""
    t, state = session.text(), session.kept(_Preparation)
    stopped = state.begun and session.work().visitor.jobs.get(PURPOSE) == []
    if stopped or (state.asked != deck and seconds > live.AUTOMATIC):
        label = progress.train_label(seconds)
        controls.button("deck-train", label, partial(ask, deck), type="primary")
        return
    if progress.finished(PURPOSE):
        session.trainer().want(session.work().visitor, PURPOSE, waiting[0], asked=True)
        state.begun = True
    progress.watch(PURPOSE, t("decks.prepare.left", count=len(waiting)) + " · ")
