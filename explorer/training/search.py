"""Choosing a table's steps and penalty on validation, from trials of the first seed."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from explorer.training.automatic import FINALISTS, OPEN_ROUNDS
from explorer.training.run import Run

LEAST_GAIN = 0.001  # in validation AUC, for which twice the steps are worth taking
PASSES_PER_GAIN = 5  # through the train part: a long trial must have gained more to be doubled
MOST_PASSES = 50  # a doubled trial that has made so many is not doubled again
AS_GOOD = 0.002  # in validation AUC: among such penalties, the loss decides


class Trial(NamedTuple):
    l2: float
    steps: int
    peak: float  # the highest validation AUC
    auc: float  # this and the loss are on validation, at the kept checkpoint
    loss: float


def trials(run: Run, penalties: Sequence[float]) -> list[Trial]:
    """Of a run that has these penalties in place of seeds."""
    curves, kept = run.curves, (range(len(penalties)), run.best)
    scores = zip(curves.peak_auc, curves.valid_auc[kept], curves.valid_loss[kept], strict=True)
    return [Trial(l2, run.steps, *score) for l2, score in zip(penalties, scores, strict=True)]


class Search:
    """In each round, every penalty that is still going trains for twice the steps of the last."""

    def __init__(self, penalties: Sequence[float]) -> None:
        self.going = list(penalties)
        self._best: dict[float, Trial] = {}  # by penalty: its last trial that gained
        self._rounds = 0

    def record(self, results: Sequence[Trial], passes: float) -> None:
        """A penalty goes on if it gained enough, and as much again would put it in the lead."""
        gains = {}
        for trial in results:
            before = self._best.get(trial.l2)
            if (gain := trial.peak - before.peak if before else inf) >= LEAST_GAIN:
                self._best[trial.l2], gains[trial] = trial, gain
        lead = max(trial.peak for trial in self._best.values())
        enough = LEAST_GAIN * passes / PASSES_PER_GAIN if passes < MOST_PASSES else inf
        hopeful = [trial for trial, gain in gains.items() if gain >= max(enough, lead - trial.peak)]
        self.going = [trial.l2 for trial in sorted(hopeful, key=lambda trial: -trial.peak)]
        self._rounds += 1
        if self._rounds >= OPEN_ROUNDS:
            del self.going[FINALISTS:]

    @property
    def choice(self) -> Trial:
        least = max(trial.auc for trial in self._best.values()) - AS_GOOD
        return min((t for t in self._best.values() if t.auc >= least), key=lambda t: t.loss)
