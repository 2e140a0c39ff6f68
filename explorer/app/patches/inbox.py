"""What a visitor did, in the order in which they did it.

Left to itself, Streamlit merges the messages that arrive during a rerun, so that of two quick
clicks one is lost, and takes whatever a closed menu reports for a change. So each message is
queued here as it arrives, and a widget has changed only if it reports something other than it did
before. Nothing is ever written into a widget: one whose value changed elsewhere is made anew.

A message may never arrive, so the browser sends copies of what it did: see assets/web/outbox.js.
"""

import json
import re
import secrets
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from threading import Event
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from streamlit import config
from streamlit.proto.ClientState_pb2 import ClientState
from streamlit.proto.WidgetStates_pb2 import WidgetState
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.state.common import GENERATED_ELEMENT_ID_PREFIX

from explorer.app.patches import require, require_call, rerun

OUTBOX = "outbox"  # the key of the component that sends the copies
GRACE = 8  # redraws for which a control that has left the page still answers a slow browser
_KEY = re.compile(r"\$\$ID-[0-9a-f]+-(.+?)(?:__events)?$")


class Message(NamedTuple):
    deeds: list[Callable[[], None]]
    link: str | None  # the query that Back or Forward led to
    by_visitor: bool  # and not by a script of ours in their browser


class _Deed(NamedTuple):
    do: Callable[[], None]
    scripted: bool


@dataclass
class _Control:
    take: Callable[..., None]
    drawn: int
    value: Any = None  # as the browser last reported it
    shape: Any = None
    automatic: str = ""  # the event that a script sends by itself

    def pressed(self, *event: Any) -> _Deed:
        return _Deed(partial(self.take, *event), event[:1] == (self.automatic,))


class Inbox:
    def __init__(self, session_id: str) -> None:
        self._messages: deque[ClientState] = deque()
        self._widgets: dict[str, _Control] = {}  # by key, with the newest last
        self._triggers: dict[str, _Control] = {}
        self._redraws = 0
        self.page: str | None = None  # the hash of the page that is drawn; None while it changes
        # The page that the last message named. A rerun that a page asks for itself, as when its
        # training ends, takes the place of one that is waiting, and so would stay on the old page.
        self.wanted_page = ""
        self.unread = Event()
        self.visit = secrets.token_hex(4)
        self.heard = 0  # the number of the browser's last press that is done
        self.first_query = rerun.query_string()  # with whatever in it is no setting
        _inboxes[session_id] = self

    def widget(self, name: str, value: Any, take: Callable[[Any], None], shape: Any = None) -> str:
        """The key for a widget that shows `value`, written as the browser reports it."""
        keys = [key for key in self._widgets if key.rpartition("--")[0] == name]
        last = self._widgets[keys[-1]] if keys else None
        if last is None or (last.value, last.shape) != (value, shape):
            keys.append(f"{name}--{secrets.token_hex(4)}")
        self._widgets[keys[-1]] = _Control(take, self._redraws, value, shape)
        return keys[-1]

    def trigger(self, key: str, take: Callable[..., None], automatic: str = "") -> str:
        """A button's `take` gets nothing, and a component's gets the event's name and value."""
        self._triggers[key] = _Control(take, self._redraws, automatic=automatic)
        return key

    def redrawn(self) -> None:
        self._redraws += 1
        for controls in (self._widgets, self._triggers):
            for key in [k for k, one in controls.items() if one.drawn < self._redraws - GRACE]:
                del controls[key]

    def messages(self) -> Iterator[Message]:
        self.unread.clear()
        while self._messages:
            yield self._read(self._messages.popleft())

    def _read(self, message: ClientState) -> Message:
        """What was typed comes before the click that ended the typing."""
        changes: list[Callable[[], None]] = []
        lost: list[_Deed] = []
        clicks: list[_Deed] = []
        for state in message.widget_states.widgets:
            key, value = (found := _KEY.search(state.id)) and found[1], _value(state)
            if key == OUTBOX and value:
                lost += [deed for sent in json.loads(value) for deed in self._lost(**sent["value"])]
            elif (widget := self._widgets.get(key or "")) and value != widget.value:
                widget.value = value
                changes.append(partial(widget.take, value))
            elif (trigger := self._triggers.get(key or "")) and value:
                events = [()] if value is True else [*map(_event, json.loads(value))]
                clicks += [trigger.pressed(*event) for event in events]
        self.wanted_page = message.page_script_hash
        link = message.query_string if message.is_history_navigation else None
        deeds = lost + clicks
        scripted = deeds and all(deed.scripted for deed in deeds)
        return Message(changes + [deed.do for deed in deeds], link, bool(changes) or not scripted)

    def _lost(self, last: int, copies: list[dict[str, Any]], visit: str = "") -> list[_Deed]:
        """A press that was repeated because nothing happened counts once."""
        if visit != self.visit:
            return []
        heard, self.heard = self.heard, max(self.heard, last)
        repeats = groupby(copies, lambda copy: copy | {"number": 0})
        deeds = []
        for copy in (first for _, (first, *_) in repeats if first["number"] > heard):
            if "text" in copy:
                box = _named(self._widgets, copy["key"])
                if box and box.value != copy["text"]:
                    deeds.append(_Deed(partial(box.take, copy["text"]), scripted=False))
            elif trigger := _named(self._triggers, copy["key"]):
                deeds.append(trigger.pressed(*copy["event"]))
        return deeds


def _named(controls: dict[str, _Control], name: str) -> _Control | None:
    """The newest with this key, or with this name, spelled as in the class of its element."""
    for key in reversed(controls):
        spelled = re.sub(r"[^a-zA-Z0-9_-]", "-", key)
        if name in (spelled, spelled.rpartition("--")[0]):
            return controls[key]
    return None


def _value(state: WidgetState) -> Any:
    kind = state.WhichOneof("value")
    value = getattr(state, kind) if kind else None
    if kind == "double_array_value":  # a slider's steps add up inexactly
        return [round(number, 6) for number in state.double_array_value.data]
    return list(value.data) if kind and kind.endswith("array_value") and value else value


def _event(sent: dict[str, Any]) -> tuple[str, Any]:
    return sent["event"], sent["value"]


_inboxes: WeakValueDictionary[str, Inbox] = WeakValueDictionary()
_request_rerun = AppSession.request_rerun


def _queue_and_rerun(session: AppSession, message: ClientState | None) -> None:
    if message and (inbox := _inboxes.get(session.id)):
        if not message.is_auto_rerun:
            inbox._messages.append(message)
            inbox.unread.set()
            message.fragment_id = ""  # only a whole rerun reads the inbox
        elif message.page_script_hash != inbox.page:
            return  # the answer to a poll from the last page would make the browser clear this one
    _request_rerun(session, message)


require_call(_request_rerun, "self", "client_state")
for _field in ("is_auto_rerun", "is_history_navigation", "fragment_id", "page_script_hash"):
    require(_field in ClientState.DESCRIPTOR.fields_by_name, f"ClientState.{_field}")
require(GENERATED_ELEMENT_ID_PREFIX == "$$ID", "the form of a widget's id")
for _option in ("runner.fastReruns", "global.minCachedMessageSize"):
    require(_option in config.get_config_options(), f"the option {_option}")
AppSession.request_rerun = _queue_and_rerun  # type: ignore[method-assign, assignment]
# Else two threads could serve one visitor at once. A host may override config.toml.
config.set_option("runner.fastReruns", False)
# On a slow line, a browser may drop a cached message while a reference to it is on its way. That
# ends its connection for good, so every message is sent whole.
config.set_option("global.minCachedMessageSize", 10**12)
