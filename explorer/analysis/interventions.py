"""Pin a gate, close a pair or silence a slice, and see what moves."""

from typing import NamedTuple

import numpy as np

from explorer.analysis.scoring import Report, quiet, reporting, scorer
from explorer.data.dataset import Split
from explorer.data.truth import sigmoid
from explorer.layers.base import Edits
from explorer.training.metrics import aucs
from explorer.training.run import Run


class Change(NamedTuple):
    before: np.ndarray  # [seed]
    after: np.ndarray  # [seed]


def prediction_change(run: Run, row: np.ndarray, edits: Edits) -> Change:
    """The click probability of one impression, whose ids are `row`, [field]."""
    x = row.reshape(-1, 1)
    return Change(sigmoid(scorer(run)(x)[:, 0]), sigmoid(scorer(run, edits)(x)[:, 0]))


def auc_change(run: Run, test: Split, edits: Edits, report: Report = quiet) -> Change:
    """The whole test part is scored, so that `before` is the run's own test AUC."""
    if not any(edits):
        return Change(run.test_auc, run.test_auc)
    score, starts = scorer(run, edits), range(0, len(test.y), 2048)
    logits = np.hstack([score(test.x[:, n : n + 2048]) for n in reporting(starts, report)])
    return Change(run.test_auc, aucs(logits, test.y))
