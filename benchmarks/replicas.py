"""A class on two replicas behind HAProxy, set up as docs/guides/host.md prints it.

    python -m benchmarks.replicas [--students 40] [--seconds 30]

It needs `haproxy` (on Debian: apt-get install haproxy). Only the configuration's addresses are
changed, to free ports on loopback. It prints a table, and exits with 1 if a check fails.

Students are websocket sessions that keep the proxy's cookie. They move a slider, one in four
uploads a table, and then all of them vote, in a room on each replica in turn. The projectors are
Chromium, and so is one more phone, which uploads a table and then types the room's code.
"""

import argparse
import asyncio
import json
import os
import re
import secrets
import shutil
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, contextmanager
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import requests

from benchmarks.client import PATIENCE, Tab, visit
from benchmarks.votes import CHOICES, tap
from explorer.settings.limits import MB
from explorer.text import Text
from tests.browser.harness import ROOT, chromium, free_port, serving, settle, tab

GUIDE = ROOT / "docs" / "guides" / "host.md"
HAPROXY = shutil.which("haproxy") or shutil.which("haproxy", path="/usr/sbin")


@contextmanager
def behind_haproxy():
    """Yields the proxy's address. The replicas' commands come from the guide too."""
    guide = GUIDE.read_text(encoding="utf-8")
    [config] = re.findall(r"```haproxy\n(.*?)```", guide, re.DOTALL)
    commands = re.findall(r"^(\S+=.*) ctr-explorer --port (\d+)", guide, re.MULTILINE)
    with ExitStack() as stack:
        moved = {}
        for variables, printed in commands:
            port = free_port()
            moved[f"127.0.0.1:{printed}"] = f"127.0.0.1:{port}"
            environment = dict(one.split("=") for one in variables.split())
            command = [sys.executable, "-m", "explorer", "--port", str(port)]
            stack.enter_context(
                serving(command, port, STREAMLIT_SERVER_HEADLESS="true", **environment)
            )
        port = free_port()
        moved[":8080"] = f"127.0.0.1:{port}"
        path = Path(stack.enter_context(TemporaryDirectory()), "haproxy.cfg")
        path.write_text(re.sub(r"[\d.]*:\d+", lambda address: moved[address[0]], config))
        yield stack.enter_context(serving([HAPROXY, "-db", "-f", os.fspath(path)], port)).url


def load_page(url: str, replica: str = "") -> str:
    """The replica in a browser's cookie once it has asked for this page, with that cookie."""
    with requests.Session() as http:
        http.trust_env = False  # no proxy but ours
        reply = http.get(url, headers=cookie(replica), timeout=PATIENCE)
    reply.raise_for_status()
    return reply.cookies.get("replica", replica)


def cookie(replica: str) -> dict[str, str]:
    return {"Cookie": f"replica={replica}"} if replica else {}


def table(seed: int, size: int = MB) -> bytes:
    """About this many bytes, in rows of 200."""
    x = np.random.default_rng(seed).integers(6, size=(size // 200, 4))
    lines = (f"{a:s>191},b{b},c{c},{int((a + b) % 2 and d < 4)}" for a, b, c, d in x.tolist())
    return "\n".join(["site,app,hour,click", *lines]).encode()


async def study(url: str, number: int, seconds: float, redraws: list[float]) -> tuple[str, Counter]:
    """The student's replica, and what became of their work."""
    rng, done = Random(number), Counter()
    await asyncio.sleep(rng.uniform(0, seconds / 6))
    replica, end = await asyncio.to_thread(load_page, url), time.monotonic() + seconds
    async with visit(url, "senet", headers=cookie(replica)) as page:
        while time.monotonic() < end:
            await asyncio.sleep(rng.uniform(seconds / 6, seconds / 3))
            redraws.append(await page.slide("dim", rng.randint(2, 8)))
        if number % 4 == 0:
            await page.open("data")
            await page.upload("clicks.csv", table(number))
            done["tables"] += await comes_true(lambda: "data=upload" in page.query)
        done["errors"] += page.exceptions
    return replica, done


async def comes_true(condition) -> bool:
    end = time.monotonic() + PATIENCE
    while not condition() and time.monotonic() < end:
        await asyncio.sleep(0.05)
    return condition()


async def fate_of_table(url: str, replica: str, size: int) -> str:
    """Sent as a script would, since a browser stops at the limit that the page states."""
    refusal = Text()("table.error.too_large", most=10)
    async with visit(url, "data", headers=cookie(replica)) as page:
        try:
            await page.upload("large.csv", table(0, size))
        except requests.HTTPError as error:
            return f"HTTP {error.response.status_code}"
        await comes_true(lambda: "data=upload" in page.query or page.shows(refusal))
        return "read" if "data=upload" in page.query else "refused" * page.shows(refusal)


async def join(stack: AsyncExitStack, url: str, code: str, replica: str) -> Tab:
    """By the QR code, from whichever replica the student was on. The websocket has no query."""
    replica = await asyncio.to_thread(load_page, f"{url}/vote?room={code}", replica)
    phone = await stack.enter_async_context(visit(url, "vote", f"room={code}", cookie(replica)))
    held = {"written": 0, "items": {"key": json.dumps(secrets.token_urlsafe(24))}}
    await phone.tell(phone.widget("store-votes.1").id, "held", held)
    return phone


async def vote(url: str, code: str, replicas: list[str]) -> int:
    """How many found the room. Phone n votes for choice n, modulo the number of choices."""
    async with AsyncExitStack() as stack:
        phones = await asyncio.gather(*(join(stack, url, code, one) for one in replicas))
        inside = [(n, one) for n, one in enumerate(phones) if one.shows('data-press="vote ')]
        await asyncio.gather(*(tap(one, n / 10, [n % CHOICES]) for n, one in inside))
    return len(inside)


@contextmanager
def tab_on(browser, url: str, replica: str, **size):
    with tab(browser, **size) as page:
        page.context.add_cookies([{"name": "replica", "value": replica, "url": url}])
        yield page


def vote_by_typing(page, url: str, code: str) -> None:
    page.goto(f"{url}/data")
    settle(page)
    file = {"name": "clicks.csv", "mimeType": "text/csv", "buffer": table(0)}
    page.locator("input[type=file]").first.set_input_files(file)
    page.wait_for_url(re.compile("data=upload"))
    page.goto(f"{url}/vote")
    page.get_by_role("textbox").fill(code.lower())
    page.keyboard.press("Enter")
    page.locator('[data-press^="vote "]').first.click()
    page.get_by_text("Your vote for A is counted").wait_for()


def lesson(url: str, students: int, seconds: float):
    """Yields each check's name, what was seen, and whether it holds."""
    redraws: list[float] = []

    async def everyone():
        return await asyncio.gather(*(study(url, n, seconds, redraws) for n in range(students)))

    async def warm(replica):
        async with visit(url, "senet", headers=cookie(replica)):
            pass

    with chromium() as browser, ThreadPoolExecutor(1) as thread:

        def run(work):  # Playwright has this thread's event loop
            return thread.submit(asyncio.run, work).result()

        for replica in "ab":
            run(warm(replica))
        replicas, work = zip(*run(everyone()), strict=True)
        split, done = Counter(replicas), sum(work, Counter())
        even = min(split["a"], split["b"]) >= students // 3
        yield "Students on A and on B", f"{split['a']} and {split['b']}", even
        median, slow = 1000 * np.percentile(redraws, [50, 95])
        seen = f"{len(redraws)}, median {median:,.0f} ms, 95th percentile {slow:,.0f} ms"
        yield "Redraws", f"{seen}, {done['errors']} errors", not done["errors"]
        sent = len(range(0, students, 4))
        yield "Tables read", f"{done['tables']} of {sent}", done["tables"] == sent

        for replica, other in ("ab", "ba"):
            name = replica.upper()
            # A saved run may have 26 MB, so a table up to that size arrives before it is refused.
            fates = [run(fate_of_table(url, replica, n * MB)) for n in (9, 11, 30)]
            right = fates == ["read", "refused", "HTTP 413"]
            yield f"Tables of 9, 11 and 30 MB on {name}", ", ".join(fates), right
            with tab_on(browser, url, replica) as projector:
                projector.goto(f"{url}/lecture")
                for label in ("Votes", "Open a room"):
                    projector.get_by_role("button", name=label, exact=True).click()
                code = projector.locator(".invitation b").inner_text()
                projector.keyboard.press("Escape")
                found = run(vote(url, code, list(replicas)))
                seen = f"{found} of {students}, {split[other]} of them from {other.upper()}"
                yield f"Phones in the room on {name}", seen, found == students and code[0] == name
                with tab_on(browser, url, other, width=390, height=844) as phone:
                    vote_by_typing(phone, url, code)
                projector.keyboard.press("ArrowRight")
                projector.locator(".bars").first.wait_for()
                tally = [int(one) for one in projector.locator(".bars data").all_text_contents()]
            cast = [len(range(n, students, CHOICES)) + (n == 0) for n in range(CHOICES)]
            yield f"Tally on {name}, with one typed code", str(tally), tally == cast


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=40)
    parser.add_argument("--seconds", type=float, default=30)
    given = parser.parse_args()
    if not HAPROXY:
        sys.exit("This needs HAProxy. On Debian: sudo apt-get install haproxy")
    print("| Check | Seen | Holds |\n| --- | --- | --- |")
    failed = False
    with behind_haproxy() as url:
        for name, seen, holds in lesson(url, given.students, given.seconds):
            print(f"| {name} | {seen} | {'yes' if holds else 'NO'} |", flush=True)
            failed |= not holds
    sys.exit(failed)


if __name__ == "__main__":
    main()
