"""Which model wins, and is the gap real?"""

from collections.abc import Callable
from functools import partial

from explorer.analysis.comparison import Comparison, lineup
from explorer.data.dataset import Dataset
from explorer.draw.figure import Figure
from explorer.settings import Settings
from explorer.text import Text, UserError
from explorer.topics.train import book_runs
from explorer.topics.train.book import book
from explorer.topics.train.charts import curves, losses, sizes
from explorer.topics.view import View, Viewing
from explorer.training.baked import baked_scores
from explorer.training.request import Request


def _lineup(dataset: Dataset, settings: Settings) -> list[Request]:
    if not (requests := lineup(dataset, settings)):
        raise UserError("train.no_values" if settings.view.lineup else "train.empty")
    return requests


def charts(t: Text, sweep: str) -> dict[str, Callable[[Comparison], Figure]]:
    """Train's tabs. The page also draws them while the runs grow."""
    return {
        "curves": partial(curves, t),
        "losses": partial(losses, t),
        "sizes": partial(sizes, t, sweep=sweep),
    }


def _chart(tab: str, now: Viewing) -> Figure:
    return charts(now.t, now.settings.view.sweep)[tab](Comparison.of(now.dataset, now.complete))


_BOOK = View(
    lambda *_: [],
    lambda now: book(now.t, baked_scores(book_runs.requests())),
    only_on=book_runs.TABLE.data.data,
)
VIEWS = {tab: View(_lineup, partial(_chart, tab)) for tab in charts(Text(), "none")} | {
    "book": _BOOK
}
