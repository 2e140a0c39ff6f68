"""The training settings that follow from the data, where the user leaves them open."""

from dataclasses import replace
from math import ceil

from explorer.data import UPLOAD
from explorer.data.dataset import Dataset
from explorer.settings import ModelSettings, TrainSettings
from explorer.training.rates import fair_rate

STEPS = 600  # on built-in data, and the fewest on a table
BATCHES = (256, 512, 1024, 2048)  # built-in data takes the first
# The first is drawn while it trains, and serves alone where a host has no time for trials.
PENALTIES = (3.0, 10.0, 30.0, 1.0, 0.0)
OPEN_ROUNDS, FINALISTS = 2, 2  # after so many rounds of trials, only so many penalties go on


def filled(dataset: Dataset, model: ModelSettings, train: TrainSettings) -> TrainSettings:
    """A table's steps and penalty stay open, because only training can tell."""
    rate = train.rate or fair_rate(dataset.name, model)
    train = replace(train, rate=rate, batch=batch_rows(dataset, train))
    return train if dataset.name == UPLOAD else replace(train, steps=train.steps or STEPS)


def penalties(dataset: Dataset, train: TrainSettings) -> tuple[float, ...]:
    """Those that a run chooses from. Built-in data has none unless it is given."""
    return PENALTIES if train.l2 is None and dataset.name == UPLOAD else (train.l2 or 0.0,)


def batch_rows(dataset: Dataset, train: TrainSettings) -> int:
    """A large table gets large batches: with less noise in each step, it needs fewer passes."""
    enough = (batch for batch in BATCHES if batch * STEPS >= _must_see(dataset))
    return train.batch or next(enough, BATCHES[-1])


def first_length(dataset: Dataset, train: TrainSettings) -> int:
    """The fewest steps that a run takes."""
    return train.steps or max(STEPS, ceil(_must_see(dataset) / batch_rows(dataset, train)))


def _must_see(dataset: Dataset) -> int:
    """Training sees every row of a table."""
    return len(dataset.train.y) if dataset.name == UPLOAD else 0
