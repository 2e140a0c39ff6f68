"""Has a model learned something that no sum of pairs could?"""

import numpy as np

from explorer.analysis.scoring import Report, quiet
from explorer.analysis.uncertainty import auc_freedom, critical, spread
from explorer.analysis.verdict import SIGNAL_RISK, influence
from explorer.data.dataset import Dataset
from explorer.training.metrics import pairs_ceiling
from explorer.training.run import Run


def beyond_pairs(run: Run, dataset: Dataset, report: Report = quiet) -> np.ndarray:
    """[seed] Its test AUC is above the pairs' ceiling, by more than the luck of the test rows."""
    test, bar = dataset.test, pairs_ceiling(dataset)
    if dataset.truth is None or bar is None:
        return np.zeros(len(run.test_auc), bool)
    of_pairs = influence(dataset.truth.up_to_pairs.logit(test.x)[None], test.y)
    gaps = np.array([influence(logits[None], test.y) - of_pairs for logits in run.test_logits])
    noise = np.linalg.norm(spread(gaps, test).totals, axis=1)
    return run.test_auc - bar > critical(auc_freedom(test), SIGNAL_RISK) * noise
