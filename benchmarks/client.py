"""A tab without a browser: Streamlit's own messages over a websocket, to a server on loopback."""

import asyncio
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

PATIENCE = 60  # seconds


class Drawn(NamedTuple):
    """A whole page that has arrived."""

    when: float
    query: str
    badges: str


class Tab:
    def __init__(self, socket: ClientConnection, url: str, page: str, query: str) -> None:
        self.socket, self.url, self.page, self.query = socket, url, page, query
        self.session_id, self.page_hash = "", ""
        self.widgets: dict[str, Element] = {}  # those on the page, by id
        self._stale: dict[str, Element] = {}  # a browser keeps these until the rerun has finished
        self.html: list[str] = []  # the badges and messages among the rest
        self.drawn: list[Drawn] = []
        self.exceptions = 0
        self.headers: dict[str, str] = {}
        self.polls: dict[str, asyncio.Task] = {}  # the fragments that rerun by themselves
        self._held: dict[str, WidgetState] = {}
        self._awaited, self._reply = "", asyncio.get_running_loop().create_future()
        self._begun = True  # the rerun that was asked for has started

    def widget(self, key: str):
        """The widget whose key this is, or None."""
        for identity, element in [*self.widgets.items(), *self._stale.items()]:
            if identity.rsplit("--", 1)[0].endswith(f"-{key}"):
                return getattr(element, element.WhichOneof("type"))
        return None

    def shows(self, markup: str) -> bool:
        return any(markup in html for html in self.html)

    async def redraw(self, *states: WidgetState) -> float:
        """Seconds until the whole page has arrived."""
        start, self._begun = time.perf_counter(), False
        await self._ask(self._rerun(*states), "script_finished")
        return time.perf_counter() - start

    async def slide(self, name: str, value: int) -> float:
        state = WidgetState(id=self.widget(name).id)
        state.double_array_value.data.append(value)
        return await self.redraw(state)

    async def pick(self, name: str, index: int) -> float:
        """One of a row of segments."""
        state = WidgetState(id=self.widget(name).id)
        state.string_array_value.data.append(self.widget(name).options[index].content)
        return await self.redraw(state)

    async def press(self, key: str) -> float:
        return await self.redraw(WidgetState(id=self.widget(key).id, trigger_value=True))

    async def tell(self, component: str, event: str, value: object) -> float:
        """As a component's script does."""
        said = json.dumps([{"event": event, "value": value}])
        identity = f"$$STREAMLIT_INTERNAL_KEY_{component}__events"
        return await self.redraw(WidgetState(id=identity, json_trigger_value=said))

    async def open(self, page: str) -> float:
        """As the navigation bar does: the query goes, and the session keeps its settings."""
        self.page, self.page_hash, self.query = page, "", ""
        self._held.clear()
        return await self.redraw()

    async def upload(self, name: str, content: bytes) -> float:
        """To the page's first uploader, through the endpoint that a browser uses."""
        uploader = next(
            e.file_uploader for e in self.widgets.values() if e.HasField("file_uploader")
        )
        asking = {"request_id": name, "file_names": [name], "session_id": self.session_id}
        reply = await self._ask(BackMsg(file_urls_request=asking), "file_urls_response")
        [urls] = reply.file_urls_response.file_urls
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        state = self._held[uploader.id] = WidgetState(id=uploader.id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        return await self.redraw()

    def _put(self, path: str, name: str, content: bytes) -> None:
        with requests.Session() as http:
            http.trust_env = False  # no proxy
            token = http.get(f"{self.url}/_stcore/health", timeout=PATIENCE).cookies[
                "_streamlit_xsrf"
            ]
            cookies = filter(None, [self.headers.get("Cookie"), f"_streamlit_xsrf={token}"])
            http.put(
                self.url + path,
                files={name: (name, content)},
                headers=self.headers | {"X-Xsrftoken": token, "Cookie": "; ".join(cookies)},
                timeout=PATIENCE,
            ).raise_for_status()

    def _rerun(self, *states: WidgetState, fragment: str = "") -> BackMsg:
        return BackMsg(
            rerun_script={
                "query_string": self.query,
                "page_name": self.page,
                "page_script_hash": self.page_hash,
                "widget_states": {"widgets": [*self._held.values(), *states]},
                "fragment_id": fragment,
                "is_auto_rerun": bool(fragment),
            }
        )

    async def _ask(self, message: BackMsg, kind: str) -> ForwardMsg:
        self._awaited, self._reply = kind, asyncio.get_running_loop().create_future()
        await self.socket.send(message.SerializeToString())
        return await asyncio.wait_for(self._reply, PATIENCE)

    async def _poll(self, fragment: str, interval: float) -> None:
        with suppress(ConnectionClosed):
            while True:
                await asyncio.sleep(interval)
                await self.socket.send(self._rerun(fragment=fragment).SerializeToString())

    def stop_polls(self, *fragments: str) -> None:
        for fragment in self.polls.keys() & fragments:
            self.polls.pop(fragment).cancel()

    async def listen(self) -> None:
        with suppress(ConnectionClosed):
            async for data in self.socket:
                self._take(ForwardMsg.FromString(data))

    def _take(self, message: ForwardMsg) -> None:
        partial = bool(message.metadata.run.fragment_ids)
        match kind := message.WhichOneof("type"):
            case "new_session" if partial:
                return
            case "new_session":
                self.session_id, self._begun = message.new_session.initialize.session_id, True
                self._stale, self.widgets, self.html = self._stale | self.widgets, {}, []
                self.stop_polls(*self.polls)
            case "navigation":
                self.page_hash = message.navigation.page_script_hash
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "auto_rerun":
                fragment, interval = message.auto_rerun.fragment_id, message.auto_rerun.interval
                self.stop_polls(fragment)
                self.polls[fragment] = asyncio.create_task(self._poll(fragment, interval))
            case "stop_auto_rerun":
                self.stop_polls(*message.stop_auto_rerun.fragment_ids)
            case "delta" if message.delta.HasField("new_element"):
                self._draw(message.delta.new_element)
            case "script_finished" if message.script_finished != ForwardMsg.FINISHED_SUCCESSFULLY:
                return
            case "script_finished":
                self._stale = {}
                badges = "".join(html for html in self.html if 'class="badge' in html)
                self.drawn.append(Drawn(time.monotonic(), self.query, badges))
        if kind == self._awaited and self._begun and not self._reply.done():
            self._reply.set_result(message)

    def _draw(self, element: Element) -> None:
        kind = element.WhichOneof("type")
        self.exceptions += kind == "exception"
        if kind == "html":
            self.html.append(element.html.body)
        elif identity := getattr(getattr(element, kind), "id", ""):
            self.widgets[identity] = element


@asynccontextmanager
async def visit(
    url: str, page: str = "", query: str = "", headers: dict[str, str] | None = None
) -> AsyncIterator[Tab]:
    """The tab, once its first page has arrived. A proxy would add `headers` to each request."""
    address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
    options = {"max_size": None, "ping_interval": None, "open_timeout": PATIENCE, "proxy": None}
    async with connect(
        address, subprotocols=["streamlit"], additional_headers=headers, **options
    ) as socket:
        tab = Tab(socket, url, page, query)
        tab.headers = headers or {}
        listening = asyncio.create_task(tab.listen())
        try:
            await tab.redraw()
            yield tab
        finally:
            tab.stop_polls(*tab.polls)
            listening.cancel()
