"""`ctr-explorer` listens on loopback, but a proxy may bring it the public."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor

import requests

from benchmarks.client import visit
from tests.browser.harness import free_port, serving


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
