"""One visitor's state. Their frozen Settings are the truth; the widgets and the link follow."""

import math
import secrets
import time
from dataclasses import dataclass, field
from functools import partial
from threading import Condition
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import cached

from explorer.app.clicks import values_of
from explorer.app.entry import language
from explorer.app.patches import connections, rerun
from explorer.app.patches.inbox import Inbox
from explorer.app.server import memory, page_queue, requests
from explorer.app.server.trainer import Trainer
from explorer.app.visitor_settings import Refused
from explorer.app.work import Absences, Work
from explorer.course.settings import OF_COURSE
from explorer.data import UPLOAD, load
from explorer.data.dataset import Dataset
from explorer.draw.figure import WIDTH
from explorer.draw.pen import Action
from explorer.settings import DataSettings, ModelSettings, Settings
from explorer.settings.limits import Limits, grant
from explorer.text import Text, UserError
from explorer.topics import VIEWS
from explorer.training import options

T = TypeVar("T")
READING = 2.0  # seconds. A click that comes sooner was made before its visitor saw the problem.


@dataclass(eq=False)
class Session:
    inbox: Inbox
    limits: Limits
    work: Work = field(default_factory=Work)
    token: str = field(default_factory=secrets.token_urlsafe)  # known only to its browser tab
    page: str | None = None
    next_page: str | None = None
    paused: Settings | None = None  # the lesson's view from which a detour set out
    width: int = WIDTH  # that its browser has for a figure
    shown: tuple[int, int, ModelSettings] | None = None  # F, V and the model on this page
    watched: set[str] = field(default_factory=set)  # the training whose progress this page shows
    problems: dict[UserError, float] = field(default_factory=dict)  # when each went on screen
    parts: dict[type, Any] = field(default_factory=dict)  # see `kept`


_sessions: WeakValueDictionary[str, Session] = WeakValueDictionary()  # by id, and by token


def state() -> Session:
    """Not through st.session_state: a rerun may be cut short at any use of that."""
    session_id = rerun.session_id()
    if (session := _sessions.get(session_id)) is None:
        grant(most := requests.limits_for(st.context.headers))
        session = st.session_state["session"] = Session(Inbox(session_id), most)
        _sessions[session_id] = _sessions[session.token] = session
        _open(rerun.query_string())
        absences = _absences(most)
        connections.follow(lambda: absences.away(session.work), partial(_end, session, absences))
    grant(session.limits)
    return session


def _end(session: Session, absences: Absences) -> None:
    absences.gone(session.token, session.work)
    session.work = Work()  # the session itself lingers until the next collection


def work() -> Work:
    return state().work


def kept(kind: type[T]) -> T:
    """This visitor's one object of a class, for what a page remembers and no link holds."""
    parts = state().parts
    return parts[kind] if kind in parts else parts.setdefault(kind, kind())


@cached({}, condition=Condition())
def _trainer(limits: Limits) -> Trainer:
    return Trainer(memory.budget(limits), page_queue.give_way)


@cached({}, condition=Condition())
def _absences(limits: Limits) -> Absences:
    return Absences(limits, memory.budget(limits), _trainer(limits))


def trainer() -> Trainer:
    """One for all the visitors who have the same limits."""
    return _trainer(state().limits)


def settings() -> Settings:
    return work().settings.settings


def text() -> Text:
    return Text(language(settings().view.lang))


def query() -> dict[str, str]:
    return options.write_settings(settings())


def dataset(chosen: DataSettings | None = None) -> Dataset:
    chosen, held = chosen or settings().data, work()
    if chosen.data != UPLOAD or held.uploaded is None:
        return load(chosen)
    if chosen.fields == len(held.uploaded.fields):
        return held.uploaded
    if held.first_fields is None or chosen.fields != len(held.first_fields.fields):
        held.first_fields = held.uploaded.first(chosen.fields)
    return held.first_fields


def most_fields() -> int:
    name, uploaded = settings().data.data, work().uploaded
    return (
        len(uploaded.fields)
        if name == UPLOAD and uploaded
        else options.kind_of("fields", name).high
    )


def change(**values: Any) -> None:
    work().settings.change(**values)
    if settings().data.fields > most_fields():
        work().settings.change(fields=most_fields())


def act(action: Action) -> None:
    """Do what a click in a figure asks: settings, and perhaps a page."""
    for key in action:
        withdraw_refusal(key.replace("-", "_").partition(" ")[0])
    change(**values_of(action, settings()))
    if "page" in action:
        go_to(action["page"])


def go_to(page: str) -> None:
    state().next_page = page


def detour(origin: str, page: str, view: Settings) -> None:
    """Open this view on its page. Coming back restores the visitor's own settings."""
    if not settings().view.detour:
        state().paused = settings() if settings().view.lesson else None
    course = {name: settings().get(name) for name in ("lang", *OF_COURSE)} | {"lesson": ""}
    work().settings.open(view.replace(**course | {"detour": course["detour"] or origin}))
    go_to(page)


def arrive(page: str) -> None:
    session = state()
    if session.next_page is None:  # else a click led here, to look at the very same model
        session.work.settings.follow_menu(page)
    session.work.settings.visit(page)
    returning = page == settings().view.detour
    if returning or page not in VIEWS:
        session.work.settings.come_back(to_origin=returning)
    if returning and session.paused and page in VIEWS:
        session.work.settings.open(session.paused.replace(lang=settings().view.lang))
        session.work.settings.visit(page)
    if page in VIEWS:
        session.work.settings.reach_first_view(page)
    session.page, session.next_page, session.shown, session.watched = page, None, None, set()


def catch_up() -> None:
    """Do all that the visitor has done since the last rerun. A problem stays until they go on."""
    session = state()
    for message in session.inbox.messages():
        if message.by_visitor:
            seen = time.monotonic() - READING
            session.problems = {one: at for one, at in session.problems.items() if at >= seen}
        for deed in message.deeds:
            try:
                deed()
            except UserError as refusal:
                tell(refusal.with_traceback(None))
        if message.link is not None:
            _open(message.link)
    session.work.visitor.absent = False
    while session.work.lost:
        tell(session.work.lost.pop())


def tell(*problems: UserError) -> None:
    state().problems |= dict.fromkeys(problems, math.inf)


def withdraw_refusal(name: str) -> None:
    """The setting has been typed again, so what was said of its last value no longer holds."""
    problems = state().problems
    for old in [one for one in problems if isinstance(one, Refused) and one.name == name]:
        del problems[old]


def mark_told() -> None:
    """The problems are now on screen."""
    session = state()
    session.problems = {one: min(at, time.monotonic()) for one, at in session.problems.items()}


def _open(query: str) -> None:
    view, problems = options.read_link(query)
    tell(*problems)
    state().next_page = None
    work().settings.open(view)
    change()


def resume(token: str) -> None:
    """After a reload or a long absence, take over the work of this tab's earlier session."""
    new, old, view = state(), _sessions.get(token), settings()
    earlier = _absences(new.limits).back(token)
    if (
        earlier is None
        and old
        and old is not new
        and (old.token, old.limits) == (token, new.limits)
    ):
        earlier, old.work = old.work, Work()
    if earlier is not None:
        trainer().stop(new.work.visitor)
        new.work = earlier
        earlier.settings.open(view)
        change()
