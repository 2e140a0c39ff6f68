"""The training settings that follow from the data, where the user leaves them open."""

from dataclasses import replace
from math import ceil

from explorer.data import UPLOAD
from explorer.data.dataset import Dataset
from explorer.settings import ModelSettings, TrainSettings
from explorer.training.rates import fair_rate

STEPS = 600  # on built-in data, and the fewest on a table
MOST_L2 = 30.0
CLICKS_PER_L2 = 100  # with little evidence, a strong penalty would flatten every embedding


def filled(dataset: Dataset, model: ModelSettings, train: TrainSettings) -> TrainSettings:
    """A table's steps stay open, because only training can tell. Built-in data has no penalty."""
    train = replace(train, rate=train.rate or fair_rate(dataset.name, model))
    if dataset.name != UPLOAD:
        return replace(train, steps=train.steps or STEPS)
    if train.l2 is None:
        return replace(train, l2=min(MOST_L2, dataset.train.scarcer / CLICKS_PER_L2))
    return train


def first_length(dataset: Dataset, train: TrainSettings) -> int:
    """The fewest steps that a run takes. On a table, they see every training row."""
    one_pass = ceil(len(dataset.train.y) / train.batch) if dataset.name == UPLOAD else 0
    return train.steps or max(STEPS, one_pass)
