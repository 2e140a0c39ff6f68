"""The lab's progress. It lives in the browser's storage, so no link carries it."""

import json
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from explorer.course.lab import TASKS
from explorer.ui import session
from explorer.ui.entry import web_file

_component = st.components.v2.component("lab_store", js=web_file("lab.js"))


@dataclass
class Store:
    """What the browser last said that it holds, under the writes that it had not yet made."""

    opened: bool = False  # the visitor has been to the lab
    held: dict[str, Any] | None = None  # None until the browser has answered
    writes: dict[str, tuple[int, str | None]] = field(default_factory=dict)  # each with its number
    written: int = 0
    forbidden: bool = False

    def get(self, key: str) -> Any:
        text = self.writes[key][1] if key in self.writes else (self.held or {}).get(key)
        try:
            return json.loads(text or "")
        except (TypeError, ValueError):
            return None

    def put(self, key: str, value: object) -> None:
        """None removes it."""
        if self.held is not None and value != self.get(key):
            self.written += 1
            self.writes[key] = self.written, None if value is None else json.dumps(value)

    def erase(self, prefix: str) -> None:
        for key in [*(self.held or {}), *self.writes]:
            if key.startswith(prefix):
                self.put(key, None)

    def receive(self, event: str, said: dict[str, Any]) -> None:
        """The browser speaks when the lab opens, and whenever another tab changes something."""
        self.forbidden, self.held = said["items"] is None, said["items"] or {}
        self.writes = {k: write for k, write in self.writes.items() if write[0] > said["written"]}


def place(seed: int, task: str) -> str:
    """The start of the keys for one student's work on one task."""
    return f"{seed}/{task}{TASKS[task].edition}"


def store() -> Store:
    return session.kept(Store)


def sync() -> None:
    """On every page, so that an answer is kept though the student leaves the lab as they type."""
    own, state = store(), session.state()
    if own.opened:
        data = {"visit": state.token, "loaded": own.held is not None, "writes": own.writes}
        key = state.inbox.trigger("lab-store", own.receive, automatic="held")
        _component(key=key, data=json.dumps(data))
