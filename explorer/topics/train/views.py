"""Which model wins, is the gap real, and what does a setting buy?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from explorer.analysis.comparison import Comparison, lineup
from explorer.analysis.sweep import Sweep, sweep_requests
from explorer.data.dataset import Dataset
from explorer.draw.figure import Figure
from explorer.settings import Settings
from explorer.text import Text, UserError
from explorer.topics.train import book_runs, examples
from explorer.topics.train.book import book
from explorer.topics.train.charts import curves, losses
from explorer.topics.train.knobs import knobs
from explorer.topics.train.sizes import sizes
from explorer.topics.view import Needs, View, Viewing
from explorer.training.baked import baked_scores
from explorer.training.request import Request


def _lineup(needs: Needs, dataset: Dataset, settings: Settings) -> list[Request]:
    if not (requests := needs(dataset, settings)):
        raise UserError("train.no_values" if settings.view.lineup else "train.empty")
    return requests


def _swept(dataset: Dataset, settings: Settings) -> list[Request]:
    return sweep_requests(dataset, examples.settled(settings))


def charts(t: Text, settings: Settings) -> dict[str, Callable[[Comparison], Figure]]:
    """Train's tabs. The page also draws them while the runs grow."""
    swept = examples.settled(settings)
    return {
        "curves": partial(curves, t),
        "losses": partial(losses, t),
        "sizes": partial(sizes, t, sweep=settings.view.sweep, cost=settings.view.against),
        "knobs": lambda c: knobs(t, Sweep(c, swept.view.sweep), examples.example_shown(swept)),
    }


def _chart(tab: str, now: Viewing) -> Figure:
    datasets = [request.dataset for request in now.requests]
    c = replace(Comparison.of(now.dataset, now.complete), datasets=datasets)
    return charts(now.t, now.settings)[tab](c)


VIEWS = {
    **{
        tab: View(partial(_lineup, lineup), partial(_chart, tab), scores_only=True)
        for tab in ("curves", "losses", "sizes")
    },
    "knobs": View(
        partial(_lineup, _swept),
        partial(_chart, "knobs"),
        scores_only=True,
        settled=examples.settled,
        opens=lambda settings: settings.view.sweep != "none",
    ),
    "book": View(
        lambda *_: [],
        lambda now: book(now.t, baked_scores(book_runs.requests())),
        only_on=book_runs.TABLE.data.data,
    ),
}
