"""A room of phones votes on one server, with the limits of a shared host.

    python -m benchmarks.votes [--phones 100] [--seconds 10]

It prints the table of docs/decks.md. The projector is Chromium. Each phone is a websocket session
with a key of its own, on loopback, and one in five changes its vote.
"""

import argparse
import asyncio
import json
import re
import secrets
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from random import Random

import numpy as np

from benchmarks.client import PATIENCE, Tab, visit
from tests.browser.harness import chromium, serving, tab

CHOICES = 3


async def join(stack: AsyncExitStack, url: str, code: str, wait: float) -> Tab:
    await asyncio.sleep(wait)
    phone = await stack.enter_async_context(visit(url, "vote", f"room={code}"))
    held = {"written": 0, "items": {"key": json.dumps(secrets.token_urlsafe(24))}}
    await phone.tell(phone.widget("store-votes.1").id, "held", held)
    return phone


async def tap(phone: Tab, when: float, choices: list[int]) -> tuple[float, float]:
    """When its last tap was sent, and how long that took to be confirmed."""
    await asyncio.sleep(when)
    [round_id] = set(re.findall(r'data-press="vote (\w+)', "".join(phone.html)))
    for choice in choices:
        sent = time.time()
        took = await phone.tell(
            phone.widget("presses-vote").id, "press", f"vote {round_id} {choice}"
        )
    assert phone.shows(f"Your vote for {'ABC'[choice]} is counted") and not phone.exceptions
    return sent, took


async def until_all_show(phones: list[Tab], markup: str) -> float:
    async with asyncio.timeout(PATIENCE):
        while not all(phone.shows(markup) for phone in phones):
            await asyncio.sleep(0.02)
    return time.time()


def lesson(url: str, count: int, seconds: float) -> str:
    rng, loop, stack = Random(0), asyncio.new_event_loop(), AsyncExitStack()
    picks = [rng.choices(range(CHOICES), k=1 + (n % 5 == 0)) for n in range(count)]

    async def everyone(jobs):
        return await asyncio.gather(*jobs)

    with chromium() as browser, tab(browser) as page, ThreadPoolExecutor(1) as thread:

        def start(work):
            return asyncio.run_coroutine_threadsafe(work, loop)

        thread.submit(loop.run_forever)  # Playwright has this thread's event loop
        try:
            page.goto(f"{url}/lecture")
            for name in ("Votes", "Open a room"):
                page.get_by_role("button", name=name, exact=True).click()
            code = page.locator(".invitation b").inner_text()
            page.keyboard.press("Escape")
            arrivals = [join(stack, url, code, rng.uniform(0, 10)) for _ in range(count)]
            phones = start(everyone(arrivals)).result()

            taps = [
                tap(*one) for one in zip(phones, np.linspace(0, seconds, count), picks, strict=True)
            ]
            voting = start(everyone(taps))
            counted = (
                f"document.querySelector('.heard b')?.textContent == '{count} of {count} voted'"
            )
            page.wait_for_function(counted, polling=20)
            shown, (sent, took) = time.time(), np.transpose(voting.result())

            page.keyboard.press("ArrowRight")
            page.locator(".bars").first.wait_for()
            tally = [int(one) for one in page.locator(".bars data").all_text_contents()]
            cast = Counter(own[-1] for own in picks)
            start(until_all_show(phones, "Voting has ended")).result()
            following, pressed = start(until_all_show(phones, "The answer is")), time.time()
            page.keyboard.press("ArrowRight")
            page.locator(".ask .right").wait_for()
            revealed, followed = time.time(), following.result()
            start(stack.aclose()).result()
        finally:
            loop.call_soon_threadsafe(loop.stop)
    cells = [
        *(count, f"{sent.max() - sent.min():.1f} s"),
        "exact" if tally == [cast[n] for n in range(CHOICES)] else f"WRONG: {tally}",
        *(f"{one:.2f} s" for one in (shown - sent.max(), np.percentile(took, 95))),
        *(f"{one - pressed:.2f} s" for one in (revealed, followed)),
    ]
    return "| " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phones", type=int, nargs="+", default=[100])
    parser.add_argument("--seconds", type=float, nargs="+", default=[9.5, 2])
    given = parser.parse_args()
    print(
        "| Phones | Vote within | Tally | Last vote to projector | Confirmed, 95th percentile "
        "| Reveal to projector | Reveal to last phone |\n|" + " ---: |" * 7
    )
    for phones in given.phones:
        for seconds in given.seconds:
            with serving() as server:
                print(lesson(server.url, phones, seconds), flush=True)


if __name__ == "__main__":
    main()
