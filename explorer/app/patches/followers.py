"""Pages that are redrawn when something changes elsewhere, so that they need not keep asking."""

import asyncio
from threading import Lock
from typing import cast
from weakref import WeakKeyDictionary

from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.session_manager import SessionManager

from explorer.app.patches import require_call, require_use, rerun
from explorer.app.patches.inbox import Inbox

# Seconds. Whoever made the change is drawn first, and their next one does not wait behind a crowd.
HEAD_START, SPACING = 0.2, 0.008

_lock = Lock()
# What each tab follows, with the tab's session and the page that does so
_followers: WeakKeyDictionary[Inbox, tuple[str, str, str]] = WeakKeyDictionary()


def follow(inbox: Inbox, topic: str) -> None:
    """For as long as this tab stays on this page."""
    with _lock:
        _followers[inbox] = topic, rerun.session_id(), inbox.page or ""


def wake(topic: str) -> None:
    runtime = Runtime.instance()
    loop = cast(asyncio.Future, runtime.stopped).get_loop()  # only its thread may ask for a rerun

    def redraw(session_id: str, page: str) -> None:
        # A tab that is away redraws by itself when it returns: see connections.py.
        if info := runtime._session_mgr.get_active_session_info(session_id):
            last = info.session._client_state
            asked = ClientState(
                query_string=last.query_string,
                context_info=last.context_info,
                page_script_hash=page,
                is_auto_rerun=True,  # the inbox drops it if the tab has moved to another page
            )
            info.session.request_rerun(asked)

    with _lock:
        tabs = [(tab, page) for followed, tab, page in _followers.values() if followed == topic]

    def in_turn() -> None:
        for n, (tab, page) in enumerate(tabs):
            loop.call_later(HEAD_START + n * SPACING, redraw, tab, page)

    loop.call_soon_threadsafe(in_turn)


require_use(Runtime.is_active_session, "_session_mgr")
require_use(AppSession.__init__, "_client_state")
require_call(SessionManager.get_active_session_info, "self", "session_id")
