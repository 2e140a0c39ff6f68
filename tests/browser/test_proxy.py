"""`ctr-explorer` listens on loopback, but a proxy may bring it the public."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from streamlit import config

from benchmarks.client import visit
from explorer.host.requests import limits_for
from explorer.limits import OWN, SHARED, VARIABLE
from tests.browser.harness import free_port, serving


@pytest.fixture
def on_loopback():
    before = config.get_option("server.address")
    config.set_option("server.address", "127.0.0.1")
    yield
    config.set_option("server.address", before)


@pytest.mark.parametrize(
    ("said", "headers", "granted"),
    [
        ("local", {"Host": "localhost:8501"}, OWN),
        ("local", {"Host": "[::1]:8501", "Origin": "http://127.0.0.1:8501"}, OWN),
        ("local", {"Host": "class.example"}, SHARED),
        ("local", {"Host": "127.0.0.1", "Origin": "https://class.example"}, SHARED),
        ("local", {"Host": "localhost", "X-Forwarded-For": "203.0.113.9"}, SHARED),
        ("local", {"Host": "localhost", "Forwarded": "for=203.0.113.9"}, SHARED),
        ("local", {}, SHARED),
        ("", {"Host": "localhost"}, SHARED),
        ("own", {"Host": "class.example", "X-Forwarded-For": "203.0.113.9"}, OWN),
    ],
)
def test_only_the_owner_or_a_direct_request_lifts_the_limits(
    on_loopback, monkeypatch, said, headers, granted
):
    monkeypatch.setenv(VARIABLE, said)
    assert limits_for(headers) is granted


def test_the_command_gives_a_forwarded_visitor_a_shared_hosts_limits():
    async def look(url, headers):
        async with visit(url, "data", headers=headers) as tab:
            stated = next(n for n in (10, 500) if tab.shows(f"Limits here: {n} MB"))
            try:
                await tab.upload("large.csv", b"\0" * 40_000_000)
            except requests.RequestException:
                return stated, "refused"
            return stated, "taken"

    port = free_port()
    with (
        serving(
            [sys.executable, "-m", "explorer", f"--port={port}"], port, BROWSER="true"
        ) as server,
        ThreadPoolExecutor(1) as thread,
    ):  # Playwright may have this thread's event loop
        forwarded, direct = (
            thread.submit(asyncio.run, look(server.url, headers)).result()
            for headers in ({"X-Forwarded-For": "203.0.113.9"}, {})
        )
    assert (forwarded, direct) == ((10, "refused"), (500, "taken"))
