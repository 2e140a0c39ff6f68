"""A Run: the immutable result of training, named by all that decides it."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import torch

from explorer.data.dataset import Dataset
from explorer.models import MODELS, build, essential
from explorer.models.base import Model
from explorer.settings import ModelSettings, TrainSettings
from explorer.training.automatic import filled

Weights = dict[str, np.ndarray]  # a model's state: each array's first axis is the seed axis


class RunKey(NamedTuple):
    data: str  # the data's SHA-256
    model: ModelSettings
    train: TrainSettings

    @staticmethod
    def of(dataset: Dataset, model: ModelSettings, train: TrainSettings) -> "RunKey":
        model = essential(model)
        return RunKey(dataset.sha256, model, filled(dataset, model, train))

    @property
    def name(self) -> str:
        """A setting that the model does not read, or that is not in use, leaves it as it is."""
        model = {name: getattr(self.model, name) for name in MODELS[self.model.model].reads}
        train = {name: value for name, value in asdict(self.train).items() if value is not None}
        canonical = json.dumps([self.data, self.model.model, model, train], sort_keys=True)
        return hashlib.sha256(canonical.encode()).hexdigest()[:16]

    @property
    def seeds(self) -> range:
        return range(self.train.seed, self.train.seed + self.train.seeds)


class Curves(NamedTuple):
    steps: np.ndarray  # [checkpoint]
    valid_auc: np.ndarray  # [seed, checkpoint]
    valid_loss: np.ndarray
    train_loss: np.ndarray  # on a fixed sample of the train part, with dropout off


@dataclass(frozen=True, eq=False)
class Run:
    key: RunKey
    sizes: tuple[int, ...]  # ids per field
    curves: Curves
    best: np.ndarray  # [seed] the checkpoint with the highest validation AUC
    weights: Weights  # every seed at its best checkpoint
    test_auc: np.ndarray  # [seed] scored once, with those weights
    test_logits: np.ndarray  # [seed, row], in half precision: for intervals only
    history_steps: np.ndarray  # [frame] checkpoints of the first seed, before its best
    history: Weights  # their weights, in half precision, with frames on the seed axis
    cut_short: bool = False  # the host's limit ended it before validation had stopped improving

    def __post_init__(self) -> None:
        for array in self._arrays:
            array.setflags(write=False)

    @property
    def _arrays(self) -> list[np.ndarray]:
        own = [self.best, self.test_auc, self.test_logits, self.history_steps]
        return [*self.curves, *own, *self.weights.values(), *self.history.values()]

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self._arrays)

    @property
    def steps(self) -> int:
        return int(self.curves.steps[-1])

    @property
    def best_steps(self) -> np.ndarray:
        return self.curves.steps[self.best]

    def model(self) -> Model:
        """A fresh copy of the trained model, with every seed."""
        return model_with(self.sizes, self.key.model, self.weights)

    def replay(self) -> tuple[Model, list[int]]:
        """The first seed as it trained, with time on the seed axis, and the step of each frame.

        The last frame is the trained model.
        """
        frames = {
            name: np.concatenate([self.history[name], array[:1]])
            for name, array in self.weights.items()
        }
        steps = [*self.history_steps.tolist(), int(self.best_steps[0])]
        return model_with(self.sizes, self.key.model, frames), steps

    @cached_property
    def first_seed(self) -> "Run":
        """What training the first seed alone gives."""
        steps, *lines = self.curves
        return replace(
            self,
            key=self.key._replace(train=replace(self.key.train, seeds=1)),
            curves=Curves(steps, *(line[:1] for line in lines)),
            best=self.best[:1],
            weights={name: array[:1] for name, array in self.weights.items()},
            test_auc=self.test_auc[:1],
            test_logits=self.test_logits[:1],
        )


def model_with(sizes: tuple[int, ...], settings: ModelSettings, weights: Weights) -> Model:
    model = build(sizes, settings, range(len(next(iter(weights.values())))))
    model.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return model.requires_grad_(False)
