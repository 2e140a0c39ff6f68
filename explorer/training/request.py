"""A run that someone wants: the data and the settings to train it from."""

from typing import NamedTuple

from explorer.data.dataset import Dataset
from explorer.settings import ModelSettings, TrainSettings
from explorer.training.run import RunKey


class Request(NamedTuple):
    dataset: Dataset
    model: ModelSettings
    train: TrainSettings

    @property
    def key(self) -> RunKey:
        return RunKey.of(*self)
