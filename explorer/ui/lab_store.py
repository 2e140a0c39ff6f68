"""The lab's progress. It lives in the browser's storage, so no link carries it."""

import json
import secrets
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from explorer.ui.figure import web_file

_component = st.components.v2.component("lab_store", js=web_file("lab.js"))


@dataclass
class Store:
    """This visit's copy of what the browser holds."""

    items: dict[str, Any] | None = None  # None until the browser has answered
    changes: dict[str, str | None] = field(default_factory=dict)
    forbidden: bool = False
    visit: str = field(default_factory=lambda: secrets.token_hex(4))

    def get(self, key: str) -> Any:
        return _parsed((self.items or {}).get(key))

    def put(self, key: str, value: object) -> None:
        """None removes it."""
        if self.items is not None and value != self.get(key):
            self.items[key] = self.changes[key] = None if value is None else json.dumps(value)

    def erase(self, prefix: str) -> None:
        for key in list(self.items or {}):
            if key.startswith(prefix):
                self.put(key, None)


def _parsed(text: Any) -> Any:
    try:
        return json.loads(text)
    except (TypeError, ValueError):
        return None


def store() -> Store:
    return st.session_state.setdefault("lab", Store())


def sync() -> None:
    """Ask the browser for its items, or hand it the changes."""
    own = store()

    def receive() -> None:
        held = _parsed(st.session_state["lab-store"]["held"])
        if own.items is None:
            own.forbidden = not isinstance(held, dict)
            own.items = {} if own.forbidden else held

    data = {"visit": own.visit, "loaded": own.items is not None, "changes": own.changes}
    _component(key="lab-store", data=json.dumps(data), on_held_change=receive)
