"""A Run: the immutable result of training, named by all that decides it."""

import hashlib
import json
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from explorer.data.dataset import Dataset
from explorer.layers.base import Model
from explorer.layers.stacked import Weights
from explorer.layers.versions import Versions
from explorer.models import MODELS, build, essential
from explorer.settings import ModelSettings, TrainSettings
from explorer.training.automatic import filled

TEST_SCORES = ("test_auc", "test_log_loss", "calibration")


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
        card = MODELS[self.model.model]
        model = card.options(self.model)
        model |= {"revision": revision} if (revision := card.revision(self.model)) else {}
        train = {name: value for name, value in asdict(self.train).items() if value is not None}
        if self.train.checkpoint == "auc":  # the rule of a run whose name gives none
            del train["checkpoint"]
        if self.train.non_clicks == 1:
            del train["non_clicks"], train["correct"]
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

    @property
    def peak_auc(self) -> np.ndarray:
        """[seed] The highest validation AUC that training reached."""
        return self.valid_auc[:, 1:].max(axis=1)

    def first(self, seeds: int) -> "Curves":
        return Curves(self.steps, *(line[:seeds] for line in self[1:]))


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One seed part-way through its run. It is only drawn: never scored, kept or exported."""

    step: int
    steps: int  # of the run, or of this trial where the steps are open
    weights: Weights

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.weights.values())


@dataclass(frozen=True, eq=False)
class Scores:
    """How a run went. A comparison also needs its test rows, as a Run or a Digest holds them."""

    key: RunKey
    curves: Curves
    best: np.ndarray  # [seed] the checkpoint that is kept: see checkpoints.py
    test_auc: np.ndarray  # [seed] scored once, at that checkpoint, as are the next two
    test_log_loss: np.ndarray
    calibration: np.ndarray  # the mean chance, over the click rate
    cut_short: bool = False  # the host's limit ended it before validation had stopped improving
    chosen_l2: float | None = None  # by training, where the key leaves it open

    def __post_init__(self) -> None:
        for array in self._arrays:
            array.setflags(write=False)

    @property
    def _arrays(self) -> list[np.ndarray]:
        return [*self.curves, self.best, *(getattr(self, name) for name in TEST_SCORES)]

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self._arrays)

    @property
    def steps(self) -> int:
        return int(self.curves.steps[-1])

    @property
    def l2(self) -> float:
        return (self.key.train.l2 or 0.0) if self.chosen_l2 is None else self.chosen_l2

    @property
    def best_steps(self) -> np.ndarray:
        return self.curves.steps[self.best]


@dataclass(frozen=True, eq=False, kw_only=True)
class Digest(Scores):
    """What ships of a run whose weights are never drawn: see analysis/verdict.py."""

    influence: np.ndarray  # [row] on the mean test AUC, times the rows, in half precision
    first_error: float  # the standard error of the first seed's test AUC

    @property
    def _arrays(self) -> list[np.ndarray]:
        return [*super()._arrays, self.influence]


@dataclass(frozen=True, eq=False, kw_only=True)
class Run(Scores):
    test_logits: np.ndarray  # [seed, row], in half precision: for intervals only
    sizes: tuple[int, ...]  # ids per field
    weights: Weights  # the plain model's, for every seed at its kept checkpoint
    history_steps: np.ndarray  # [frame] checkpoints of the first seed, before the kept one
    history: Weights  # their weights, in half precision, with frames on the seed axis

    @property
    def _arrays(self) -> list[np.ndarray]:
        weights = [*self.weights.values(), *self.history.values()]
        return [*super()._arrays, self.test_logits, self.history_steps, *weights]

    def models(self) -> Versions[Model]:
        """A fresh copy of the trained model, with a version for each seed."""
        return Versions(build(self.sizes, self.key.model), self.weights)

    def replay(self) -> tuple[Versions[Model], list[int]]:
        """The first seed as it trained, with a version for each frame, and the step of each frame.

        The last frame is the trained model.
        """
        last = {name: array[:1] for name, array in self.weights.items()}
        steps = [*self.history_steps.tolist(), int(self.best_steps[0])]
        return Versions(build(self.sizes, self.key.model), self.history, last), steps

    def joined(self, later: "Run") -> "Run":
        """With the seeds of a run that took the same steps, after its own."""

        def both(a: np.ndarray, b: np.ndarray) -> np.ndarray:
            return np.concatenate([a, b])

        scores: dict[str, Any] = {
            name: both(getattr(self, name), getattr(later, name)) for name in TEST_SCORES
        }
        return replace(
            self,
            curves=Curves(self.curves.steps, *map(both, self.curves[1:], later.curves[1:])),
            best=both(self.best, later.best),
            weights={
                name: both(earlier, later.weights[name]) for name, earlier in self.weights.items()
            },
            test_logits=both(self.test_logits, later.test_logits),
            **scores,
        )

    @cached_property
    def first_seed(self) -> "Run":
        """What training the first seed alone gives."""
        return replace(
            self,
            key=self.key._replace(train=replace(self.key.train, seeds=1)),
            curves=self.curves.first(1),
            best=self.best[:1],
            weights={name: array[:1] for name, array in self.weights.items()},
            test_logits=self.test_logits[:1],
            **{name: getattr(self, name)[:1] for name in TEST_SCORES},
        )
