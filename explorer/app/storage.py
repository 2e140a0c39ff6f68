"""What the browser keeps in its own storage. It outlives the server, and no link carries it."""

import json
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from explorer.app import outbox, session
from explorer.draw.web import web_text

_component = st.components.v2.component("storage", js=web_text("storage.js"))


@dataclass
class Store:
    """What the browser last said that it holds, under the writes that it had not yet made."""

    opened: bool = False  # a page has asked for it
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
        """The browser speaks when the store opens, and whenever another tab changes something."""
        self.forbidden, self.held = said["items"] is None, said["items"] or {}
        self.writes = {k: write for k, write in self.writes.items() if write[0] > said["written"]}


class _Stores(dict[str, Store]):
    pass


def store(name: str) -> Store:
    """The items whose keys begin `ctr-explorer.<name>/`."""
    return session.kept(_Stores).setdefault(name, Store())


def opened(name: str) -> Store:
    store(name).opened = True
    return store(name)


def sync() -> None:
    """On every page, so that a change is kept though its visitor leaves the page at once."""
    state = session.state()
    stores = {name: store for name, store in session.kept(_Stores).items() if store.opened}
    for name, store in stores.items():
        data = {"name": name, "visit": state.token, "loaded": store.held is not None}
        key = state.inbox.trigger(f"store-{name}", store.receive, automatic="held")
        _component(key=key, data=json.dumps(data | {"writes": store.writes}))
    outbox.mount(ready=all(store.held is not None for store in stores.values()))
