"""A page's messages go to the server's thread in a few batches.

Left to itself, Streamlit wakes that thread for each element, and it then visits every open tab.
"""

from asyncio import AbstractEventLoop
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunnerEvent

from explorer.app.patches import require_use

LONGEST_WAIT = 0.05  # seconds, for a message of a page that is still being drawn
_MORE_FOLLOWS = (ScriptRunnerEvent.SCRIPT_STARTED, ScriptRunnerEvent.ENQUEUE_FORWARD_MSG)

_waiting: deque[Callable[[], None]] = deque()  # of all tabs, in order
_loop: AbstractEventLoop | None = None
_timed = False  # a delivery is due within LONGEST_WAIT


def _deliver(loop: AbstractEventLoop) -> None:
    global _timed
    _timed = False  # first, so that a message that comes now is either taken or timed
    while _waiting:
        loop.call_soon(_waiting.popleft())


def _deliver_in(seconds: float) -> None:
    with suppress(RuntimeError):  # the server has stopped
        if _loop:
            _loop.call_soon_threadsafe(_loop.call_later, seconds, _deliver, _loop)


def send_now() -> None:
    """What has been drawn so far."""
    _deliver_in(0)


def _gather(session: AppSession, sender: Any, event: ScriptRunnerEvent, **details: Any) -> None:
    global _loop, _timed
    _loop, handle = session._event_loop, session._handle_scriptrunner_event_on_event_loop
    _waiting.append(partial(handle, sender, event, **details))
    if event not in _MORE_FOLLOWS:
        send_now()
    elif not _timed:
        _timed = True
        _deliver_in(LONGEST_WAIT)


_replaced = AppSession._on_scriptrunner_event  # reruns that have begun hold it only weakly
require_use(_replaced, "_call_soon_on_event_loop")
require_use(AppSession._create_scriptrunner, "_on_scriptrunner_event")
require_use(AppSession._call_soon_on_event_loop, "_event_loop")
require_use(AppSession._handle_scriptrunner_event_on_event_loop, "ENQUEUE_FORWARD_MSG")
AppSession._on_scriptrunner_event = _gather  # type: ignore[method-assign, assignment]
