"""A visitor who stays holds no data: only the memory budget's caches do."""

import asyncio
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack

from benchmarks.client import visit
from benchmarks.idle import VIEWS
from tests.browser.harness import tampered

COUNT_ON_A_SIGNAL = """
import gc, os, pathlib, signal
def count(*_):
    from explorer import data
    data.load.cache_clear()
    gc.unfreeze()
    gc.collect()
    held = [one.name for one in gc.get_objects() if type(one) is data.Dataset]
    pathlib.Path(os.environ["HELD"]).write_text(repr(held))
signal.signal(signal.SIGUSR1, count)
"""


def test_no_page_keeps_its_world_alive(tmp_path):
    answer = tmp_path / "held"

    async def stay(server):
        async with AsyncExitStack() as stack:
            for n, (page, query) in enumerate(VIEWS, 1):
                query += f"&steps=20000&rows=500&data-seed={n}"
                tab = await stack.enter_async_context(visit(server.url, page, query))
                assert not tab.exceptions
                assert page == "parameters" or tab.widget("train-live") or tab.widget("train-all")
            server.send_signal(signal.SIGUSR1)
            for _ in range(600):
                if answer.exists() and answer.read_text():
                    break
                time.sleep(0.1)

    with tampered(COUNT_ON_A_SIGNAL, HELD=str(answer)) as server, ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, stay(server)).result()  # Playwright may have this thread's loop
    assert answer.read_text() == "[]"
