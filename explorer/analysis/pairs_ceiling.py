"""The most that a sum of pairs can do in a world, and whether a model has done more."""

from itertools import combinations
from math import prod
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from explorer.analysis.additive import Term, logistic_fit
from explorer.analysis.scoring import Report, quiet
from explorer.analysis.uncertainty import auc_freedom, critical, spread
from explorer.analysis.verdict import SIGNAL_RISK, influence
from explorer.data.auc import auc
from explorer.data.dataset import Dataset
from explorer.data.truth import Truth
from explorer.training.run import Run

MOST_CELLS = 100_000  # our worlds have far fewer, but a saved run brings a rule of its own


@cached(WeakKeyDictionary(), lambda truth: truth, Lock())
def best_of_pairs(truth: Truth) -> Truth | None:
    """The sum of pairs with the least log loss against the rule. None if the rule is such a sum.

    It is fitted to the true chance of every combination of the fields that matter, so it is what
    a model with a free table for each pair would learn from endless data.
    """
    sizes = {
        i: n for term, table in truth.terms.items() for i, n in zip(term, table.shape, strict=True)
    }
    if not truth.beyond_pairs or prod(sizes.values()) > MOST_CELLS:
        return None
    fields = sorted(sizes)
    shape = [sizes[i] for i in fields]
    x = np.zeros((fields[-1] + 1, prod(shape)), np.intp)
    x[fields] = np.indices(shape).reshape(len(shape), -1)
    tables = [Term(x[i] * sizes[j] + x[j]) for i, j in combinations(fields, 2)]
    p = logistic_fit(truth.probability(x), tables, ridge=1e-9)
    return Truth(0.0, {tuple(fields): np.log(p / (1 - p)).round(9).reshape(shape)})


def pairs_ceiling(dataset: Dataset, part: str = "test") -> float | None:
    """That sum's AUC."""
    rows, best = getattr(dataset, part), dataset.truth and best_of_pairs(dataset.truth)
    return auc(best.logit(rows.x), rows.y) if best else None


def beyond_pairs(run: Run, dataset: Dataset, report: Report = quiet) -> np.ndarray:
    """[seed] Its test AUC is above the pairs' ceiling, by more than the luck of the test rows."""
    test, best = dataset.test, dataset.truth and best_of_pairs(dataset.truth)
    if best is None:
        return np.zeros(len(run.test_auc), bool)
    scores = best.logit(test.x)
    of_pairs = influence(scores[None], test.y)
    gaps = np.array([influence(logits[None], test.y) - of_pairs for logits in run.test_logits])
    noise = np.linalg.norm(spread(gaps, test).totals, axis=1)
    return run.test_auc - auc(scores, test.y) > critical(auc_freedom(test), SIGNAL_RISK) * noise
