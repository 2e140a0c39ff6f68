"""Writing to the terminal. A user's text is never taken for markup or a control code."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

    from explorer.training.pool import Report


def one_line(text: object) -> str:
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", str(text))


def say(*lines: object) -> None:
    for line in lines:
        print(one_line(line))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], align: str) -> None:
    """`align` has an l or an r for each column."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for heading, side in zip(headings, align, strict=True):
        table.add_column(heading, justify="right" if side == "r" else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(one_line, row))
    Console(markup=False, emoji=False, highlight=False).print(table)


@contextmanager
def progress_bars() -> Iterator["Progress"]:
    """On stderr, and only for a terminal."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        yield progress


def bar_for_each(bars: "Progress", names: Iterable[str]) -> "Report":
    """A bar for each run of a pool."""
    tasks = [bars.add_task(name, total=1) for name in names]
    return lambda n, progress: bars.update(tasks[n], completed=progress.done)
