"""The textbook's table, repeated on our `textbook` world, and the runs that break its tie."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.analysis.comparison import Comparison, requests_of
from explorer.analysis.pairs import strongest, true_strengths
from explorer.data import textbook
from explorer.data.auc import auc
from explorer.data.dataset import Dataset, Pair, all_pairs
from explorer.settings import Settings
from explorer.training.options import defaults
from explorer.training.request import Request
from explorer.training.run import Scores


class Published(NamedTuple):
    parameters: int
    auc: float


# §15.5 of github.com/jhljx/RecSys-Industrial-Book, at d = 4 with 32 hidden units
BOOK = {
    "mlp": Published(4_025, 0.7187),
    "fibinet.all": Published(14_396, 0.7186),
    "fibinet.each": Published(14_540, 0.7183),
}
TABLE = defaults(textbook.NAME, "classroom").replace(
    lineup=(*BOOK, "fm", "lr"), dim=4, hidden=(32,)
)
_RACE, _ROWS, _STEPS = TABLE.replace(lineup=("fm", "lr"), seeds=3), 200_000, 4_000
LADDER = {
    "steps": _RACE.replace(steps=_STEPS),
    "rows": _RACE.replace(rows=_ROWS),
    "both": _RACE.replace(rows=_ROWS, steps=_STEPS),
    "dim": _RACE.replace(rows=_ROWS, steps=_STEPS, dim=8),
}


def requests() -> list[Request]:
    """Every run that the page shows. Their scores ship with the app."""
    return list({r.key: r for one in (TABLE, *LADDER.values()) for r in requests_of(one)}.values())


def comparison(settings: Settings, runs: Sequence[Scores]) -> Comparison:
    """Of TABLE or of a rung of LADDER, from the runs of `requests`."""
    found, wanted = {run.key: run for run in runs}, requests_of(settings)
    return Comparison.of(wanted[0].dataset, [found[request.key] for request in wanted])


def match_alone(dataset: Dataset) -> float:
    """The test AUC of ranking rows by that one field."""
    return auc(dataset.test.x[textbook.MATCH].astype(float), dataset.test.y)


class Scarcity(NamedTuple):
    pair: Pair  # the rule's strongest
    cells: int  # its combinations of values
    unseen: float  # the share of test rows whose combination is in no training row


def scarcity(dataset: Dataset) -> Scarcity:
    assert dataset.truth is not None
    count = len(dataset.fields)
    i, j = all_pairs(count)[strongest(true_strengths(dataset.truth, count))[0]]
    seen = np.zeros((len(dataset.fields[i].values), len(dataset.fields[j].values)), bool)
    seen[dataset.train.x[i], dataset.train.x[j]] = True
    return Scarcity((i, j), seen.size, float(1 - seen[dataset.test.x[i], dataset.test.x[j]].mean()))
