"""How well one field alone predicts the label. This orders the fields and finds leaks."""

import numpy as np
import pandas as pd

MOST_ROWS = 50_000
LEAK_AUC = 0.98
LEAK_LEAST = 10  # with fewer rows of either class, a column can reach that AUC by luck
PRIOR_ROWS = 5


def auc(scores: np.ndarray, clicks: np.ndarray) -> float:
    positives, negatives = int(clicks.sum()), int((~clicks).sum())
    if not positives or not negatives:
        return 0.5
    ranks = pd.Series(scores).rank().to_numpy()
    return float((ranks[clicks].mean() - (positives + 1) / 2) / negatives)


class Judge:
    """Scores fields on the train part, or on a random sample of a large one."""

    def __init__(self, clicks: np.ndarray, groups: np.ndarray | None, seed: int) -> None:
        random = np.random.default_rng(seed)
        self.rows = random.permutation(len(clicks))[:MOST_ROWS]
        self.clicks = clicks[self.rows]
        if groups is None:
            self.half = np.arange(len(self.rows)) % 2 == 0
        else:
            self.half = pd.factorize(groups[self.rows])[0] % 2 == 0

    def held_out_auc(self, ids: np.ndarray) -> float:
        """Each half is scored by its values' click rates in the other, so ids earn nothing."""
        ids, total = ids[self.rows], 0.0
        size, prior = ids.max(initial=0) + 1, self.clicks.sum() / max(len(ids), 1)
        for half in (self.half, ~self.half):
            clicked = np.bincount(ids[half], self.clicks[half], size) + PRIOR_ROWS * prior
            rates = clicked / (np.bincount(ids[half], minlength=size) + PRIOR_ROWS)
            total += auc(rates[ids[~half]], self.clicks[~half])
        return total / 2

    def ordered_auc(self, numbers: np.ndarray) -> float:
        """Of the numbers themselves, whose bins could blur a threshold."""
        score = auc(np.nan_to_num(numbers[self.rows], nan=-np.inf), self.clicks)
        return max(score, 1 - score)

    def leaks(self, score: float) -> bool:
        return score >= LEAK_AUC and min(self.clicks.sum(), (~self.clicks).sum()) >= LEAK_LEAST
