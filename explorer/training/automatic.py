"""The training settings that follow from the data, where the user leaves them open."""

from dataclasses import replace
from math import ceil

from explorer.data import UPLOAD, market
from explorer.data.dataset import Dataset
from explorer.settings import ModelSettings, TrainSettings
from explorer.training.rates import fair_rate
from explorer.training.thinning import rows_kept

STEPS = 600  # on built-in data, and the fewest on a table
FEWEST = 0.4  # of those, however few rows thinning leaves
BATCHES = (256, 512, 1024, 2048)  # built-in data takes the first
# The first is drawn while it trains, and serves alone where a host has no time for trials.
PENALTIES = (3.0, 10.0, 30.0, 1.0, 0.0)
OPEN_ROUNDS, FINALISTS = 2, 2  # after so many rounds of trials, only so many penalties go on
# Built-in data with few clicks and rare ids, which needs a larger batch and a penalty
BATCH, PENALTY = {market.NAME: 512}, {market.NAME: 30.0}
THINNED_PENALTY = 2  # times that, since a thinned run passes through its rows more often


def filled(dataset: Dataset, model: ModelSettings, train: TrainSettings) -> TrainSettings:
    """A table's steps and penalty stay open, because only training can tell."""
    rate = train.rate or fair_rate(dataset.name, model)
    train = replace(train, rate=rate, batch=batch_rows(dataset, train))
    train = replace(train, correct=train.correct or train.non_clicks == 1)  # nothing to correct
    if dataset.name == UPLOAD:
        return train
    l2 = (penalties(dataset, train)[0] or None) if train.l2 is None else train.l2
    return replace(train, steps=first_length(dataset, train), l2=l2)


def penalties(dataset: Dataset, train: TrainSettings) -> tuple[float, ...]:
    """Those that a run chooses from. Most built-in data has none unless it is given."""
    if train.l2 is not None:
        return (train.l2,)
    usual = PENALTY.get(dataset.name, 0.0) * (THINNED_PENALTY if train.non_clicks < 1 else 1)
    return PENALTIES if dataset.name == UPLOAD else (usual,)


def batch_rows(dataset: Dataset, train: TrainSettings) -> int:
    """A large table gets large batches: with less noise in each step, it needs fewer passes."""
    enough = (batch for batch in BATCHES if batch * STEPS >= _must_see(dataset, train))
    return train.batch or BATCH.get(dataset.name) or next(enough, BATCHES[-1])


def first_length(dataset: Dataset, train: TrainSettings) -> int:
    """The fewest steps that a run takes. Built-in data that is thinned needs fewer."""
    if dataset.name != UPLOAD:
        share = rows_kept(dataset, train.non_clicks) / len(dataset.train.y)
        return train.steps or round(STEPS * max(share, FEWEST))
    return train.steps or max(STEPS, ceil(_must_see(dataset, train) / batch_rows(dataset, train)))


def _must_see(dataset: Dataset, train: TrainSettings) -> int:
    """Training sees every row of a table."""
    return rows_kept(dataset, train.non_clicks) if dataset.name == UPLOAD else 0
