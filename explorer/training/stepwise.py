"""Training that can be checked by hand: two fields, one impression a step, and plain SGD."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from explorer.data.dataset import Dataset
from explorer.layers.base import Model
from explorer.layers.plain import Embedding
from explorer.layers.versions import as_ids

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
        """What each number is multiplied by in a dot product."""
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


def sgd_step(model: Model, embedding: Embedding, ids: Tensor, click: Tensor, rate: float) -> Step:
    """The model's embedding learns from one impression: ids [1, field], and click [1]."""
    weight, rows = embedding.weight, ids[0] + embedding.offsets
    logit = model(ids)
    loss = binary_cross_entropy_with_logits(logit, click)
    error, gradient = torch.autograd.grad(loss, [logit, weight])
    with torch.no_grad():
        old = weight[rows]
        weight.sub_(rate * gradient)
        return Step(
            ids=tuple(ids[0].tolist()),
            clicked=bool(click),
            logit=logit.item(),
            chance=logit.sigmoid().item(),
            error=error.item(),
            old=old.numpy(),
            gradient=gradient[rows].numpy(),
            new=weight[rows].numpy(),
        )


def train_stepwise(
    model: Model, embedding: Embedding, dataset: Dataset, rate: float
) -> StepwiseRun:
    """A step for each training row of a world whose two fields have equally many values."""
    assert dataset.truth is not None
    count = len(dataset.fields[0].values)
    cells = np.indices((count, count)).reshape(2, -1)  # every impression there can be
    embeddings, chances, steps = [], [], []

    @torch.no_grad()
    def look() -> None:
        embeddings.append(embedding.weight.clone().view(2, count, -1).numpy())
        chances.append(model(as_ids(cells)).sigmoid().view(count, count).numpy())

    look()
    clicks = torch.from_numpy(dataset.train.y).to(embedding.weight.dtype)
    for ids, click in zip(as_ids(dataset.train.x).split(1), clicks.split(1), strict=True):
        steps.append(sgd_step(model, embedding, ids, click, rate))
        look()
    truth = dataset.truth.probability(cells).reshape(count, count)
    return StepwiseRun(dataset, rate, steps, np.stack(embeddings), np.stack(chances), truth)
