"""Do the gates tell the truth? Each field's gate, beside what the field is measured to be worth."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.scoring import (
    Report,
    budget,
    correlation,
    quiet,
    reporting,
    scorer,
    swapped,
)
from explorer.data.dataset import Dataset
from explorer.data.truth import Truth
from explorer.layers.base import SHUT, Model
from explorer.layers.versions import Versions, as_ids
from explorer.models import MODELS
from explorer.training.metrics import aucs
from explorer.training.run import Run

MOST_ROWS, GATE_ROWS = 3_000, 1_024
NEARLY_ALWAYS = 0.99  # a dead gate is shut on this share of the rows


class Gates(NamedTuple):
    mean: np.ndarray  # [seed, field]
    dead: np.ndarray  # [seed, field]
    versus_lost: np.ndarray  # [seed] correlation over fields; NaN where one side does not vary
    versus_true: np.ndarray | None  # [seed]


class Importance(NamedTuple):
    lost: np.ndarray  # [seed, field] the test AUC lost when that field is shuffled
    true: np.ndarray | None  # [field] in logits
    gates: Gates | None  # None for a model with no gate for each field


def field_importance(run: Run, dataset: Dataset, report: Report = quiet) -> Importance:
    fields, score, rng = len(run.sizes), scorer(run), np.random.default_rng(0)
    # Clicks and other rows are sampled apart, so that rare clicks are not lost.
    each = max(1, min(MOST_ROWS, budget(run) // (fields + 2)) // 2)
    sides = [rng.permutation(np.flatnonzero(dataset.test.y == label)) for label in (0, 1)]
    rows = np.concatenate([side[:each] for side in sides])
    x, y = dataset.test.x[:, rows], dataset.test.y[rows]
    donors = dataset.test.x[:, rng.permutation(len(dataset.test.y))[: len(rows)]]
    shuffled = [aucs(score(swapped(x, donors, [i])), y) for i in reporting(range(fields), report)]
    lost = (aucs(score(x), y) - np.array(shuffled)).T
    true = None if dataset.truth is None else true_importance(dataset.truth, fields)

    gates = senet_gates(run.key.model.model, run.models(), donors[:, :GATE_ROWS])
    if gates is None:
        return Importance(lost, true, None)
    mean, dead = gates.mean(axis=1), (gates < SHUT).mean(axis=1) >= NEARLY_ALWAYS
    # Gates that are all dead differ only by dust, and two fields always lie on a line.
    varied = np.where(dead.all(axis=1, keepdims=True) | (fields < 3), 0.0, mean)
    versus_lost = np.array([correlation(*seed) for seed in zip(varied, lost, strict=True)])
    versus_true = None if true is None else np.array([correlation(seed, true) for seed in varied])
    return Importance(lost, true, Gates(mean, dead, versus_lost, versus_true))


def true_importance(truth: Truth, fields: int) -> np.ndarray:
    """[field] The standard deviation of all the terms of the rule that a field is part of."""
    return np.array([truth.strength(i) for i in range(fields)])


def senet_gates(model: str, versions: Versions[Model], x: np.ndarray) -> np.ndarray | None:
    """[version, row, field] for ids [field, row]. None for a model with no gate for each field."""
    ids = as_ids(x)
    gates = versions.each(lambda version: MODELS[model].field_gates(version, ids))
    return None if gates is None else gates.numpy()


def control_gates(run: Run) -> np.ndarray | None:
    """[seed, pair], for a model with a gate for each pair."""
    return run.weights.get(MODELS[run.key.model.model].pair_gates)
