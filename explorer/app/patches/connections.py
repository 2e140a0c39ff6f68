"""Tabs that go and come back. Streamlit itself neither frees the one nor redraws the other."""

import asyncio
from collections.abc import Callable
from typing import cast

import streamlit as st
from streamlit.runtime import Runtime

from explorer.app.patches import require, require_call, rerun
from explorer.app.server import process

CHECKS = 24  # of a tab's connection, within the time for which Streamlit lets it reconnect
CHECKS_UNTIL_ABSENT = CHECKS // 4  # in a row that find it away; then its visitor counts as absent

_collecting = False


@st.fragment(run_every=24 * 3600)
def rerun_on_return() -> None:
    """A page with a timer runs again as soon as it reconnects, and so sends its URL.

    Otherwise a new session's first request could be a move to another page, which has no query.
    """


def follow(absent: Callable[[], None], gone: Callable[[], None]) -> None:
    """Tell when this tab has been away a while, and when its session ends. Called once, by it."""
    runtime, session_id = Runtime.instance(), rerun.session_id()
    pause = st.get_option("server.disconnectedSessionTTL") / CHECKS
    loop = cast(asyncio.Future, runtime.stopped).get_loop()  # only its thread may close a session

    def check(away: int) -> None:
        away = 0 if runtime.is_active_session(session_id) else away + 1
        if away >= CHECKS_UNTIL_ABSENT:
            absent()
        if away < CHECKS - 1:
            loop.call_later(pause, check, away)
        else:
            gone()
            runtime.close_session(session_id)
            _collect_later(loop, CHECKS_UNTIL_ABSENT * pause)

    loop.call_soon_threadsafe(check, 0)


def _collect_later(loop: asyncio.AbstractEventLoop, seconds: float) -> None:
    """One collection serves all who leave until then, since it holds up every page for a moment."""
    global _collecting
    if not _collecting:
        _collecting = True
        loop.call_later(seconds, _collect)


def _collect() -> None:
    global _collecting
    _collecting = False
    process.collect_garbage()


require_call(Runtime.is_active_session, "self", "session_id")
require_call(Runtime.close_session, "self", "session_id")
require(isinstance(getattr(Runtime, "stopped", None), property), "Runtime.stopped")
