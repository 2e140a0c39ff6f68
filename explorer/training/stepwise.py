"""Training that can be checked by hand: a tiny FM, one impression a step, and plain SGD.

The FM's linear term is held at zero, so a logit is one dot product, and all that learns is the
embeddings.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from explorer.data import worlds
from explorer.data.dataset import Dataset, Field
from explorer.layers.randomness import Rng
from explorer.layers.versions import as_ids
from explorer.models.fm.model import FM
from explorer.settings import DataSettings

WORLD = "chequerboard"
FIELDS, VALUES, DIM, STEPS = ("device", "topic"), 3, 2, 120
WEIGHT_SEED, DATA_SEED = 328, 11  # a plain first step, which pushes some numbers up and one down
CELLS = np.indices((VALUES, VALUES)).reshape(2, -1)  # every impression there can be, [field, cell]
WILD, JUMPY = 0.6, 0.25  # how far one late step moves a chance, in a run that thrashes or jitters
NEAR = 0.12  # a table whose chances are this far from the truth's, on average, has its shape
Outcome = Literal["thrashes", "jitters", "learns", "unfinished", "crawls"]


@dataclass(frozen=True, eq=False)
class Step:
    """What one impression did. The arrays are [field, dim], for the impression's two values."""

    ids: tuple[int, ...]  # [field]
    clicked: bool
    logit: float
    chance: float
    error: float  # the loss's gradient by the logit, which comes to chance − click
    old: np.ndarray
    gradient: np.ndarray
    new: np.ndarray

    @property
    def partners(self) -> np.ndarray:
        """What each number is multiplied by in the dot product."""
        return self.old[::-1]

    @property
    def push(self) -> np.ndarray:
        return self.new - self.old


@dataclass(frozen=True, eq=False)
class StepwiseRun:
    """Step n, counted from 1, is `steps[n - 1]`. It leads to `embeddings[n]` and `chances[n]`."""

    dataset: Dataset
    rate: float
    steps: list[Step]
    embeddings: np.ndarray  # [steps done, field, value, dim]
    chances: np.ndarray  # [steps done, value, value]
    truth: np.ndarray  # [value, value]

    @cached_property
    def gaps(self) -> np.ndarray:
        """How far a chance is from the true one, on average, [steps done]."""
        return np.abs(self.chances - self.truth).mean(axis=(1, 2))

    @property
    def late_jump(self) -> float:
        """The furthest that one step moves a chance, in the second half of the run."""
        return float(np.abs(np.diff(self.chances[len(self.steps) // 2 :], axis=0)).max())

    @property
    def outcome(self) -> Outcome:
        if self.late_jump > JUMPY:
            return "thrashes" if self.late_jump > WILD else "jitters"
        if self.gaps[-1] < NEAR:
            return "learns"
        return "unfinished" if self.gaps[-1] < 0.75 * self.gaps[0] else "crawls"


def small_world() -> Dataset:
    """The chequerboard's rule on two fields, with a training row for each step."""
    settings = DataSettings(WORLD, fields=len(FIELDS), rows=STEPS, data_seed=DATA_SEED)
    fields = tuple(Field(name, tuple(worlds.FIELDS[name][:VALUES])) for name in FIELDS)
    return replace(worlds.generate(worlds.chequerboard, VALUES, settings), fields=fields)


def untrained_fm() -> FM:
    """Its random embeddings are larger than usual and rounded, so that their products are easy."""
    rng = Rng(WEIGHT_SEED)
    model = FM([VALUES] * len(FIELDS), rng, dim=DIM).double()
    start = rng.normal(len(FIELDS) * VALUES, DIM, std=0.5).double().round(decimals=1)
    model.embedding.weight.data = start
    for weight in model.linear.requires_grad_(False).parameters():
        weight.zero_()
    return model


def sgd_step(model: FM, ids: torch.Tensor, click: torch.Tensor, rate: float) -> Step:
    """Learn from one impression: ids [1, field], and click [1]."""
    weight, rows = model.embedding.weight, ids[0] + model.embedding.offsets
    trace = model.trace(ids)
    loss = binary_cross_entropy_with_logits(trace.logit, click)
    error, gradient = torch.autograd.grad(loss, [trace.logit, weight])
    with torch.no_grad():
        weight -= rate * gradient
        return Step(
            ids=tuple(ids[0].tolist()),
            clicked=bool(click),
            logit=trace.logit.item(),
            chance=trace.logit.sigmoid().item(),
            error=error.item(),
            old=trace.embeddings[0].detach().numpy(),
            gradient=gradient[rows].numpy(),
            new=weight[rows].numpy(),
        )


@lru_cache(16)
def train_stepwise(rate: float) -> StepwiseRun:
    """Every rate starts from the same weights, and meets the same impressions."""
    dataset, model, cells = small_world(), untrained_fm(), as_ids(CELLS)
    embeddings, chances, steps = [], [], []

    @torch.no_grad()
    def look() -> None:
        embeddings.append(model.embedding.weight.clone().view(len(FIELDS), VALUES, DIM).numpy())
        chances.append(model(cells).sigmoid().view(VALUES, VALUES).numpy())

    look()
    clicks = torch.from_numpy(dataset.train.y).double()
    for ids, click in zip(as_ids(dataset.train.x).split(1), clicks.split(1), strict=True):
        steps.append(sgd_step(model, ids, click, rate))
        look()
    assert dataset.truth is not None
    truth = dataset.truth.probability(CELLS).reshape(VALUES, VALUES)
    return StepwiseRun(dataset, rate, steps, np.stack(embeddings), np.stack(chances), truth)
