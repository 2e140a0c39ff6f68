"""A line-up of models on equal terms: which runs it needs, and how they stand."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from weakref import ref

import numpy as np
from cachetools import LRUCache, cached

from explorer.analysis.settling import Remedy, remedy
from explorer.analysis.verdict import Verdict, compare_across, obstacle_across
from explorer.data import load
from explorer.data.dataset import Dataset, Split
from explorer.models import essential
from explorer.models.counts import total_for
from explorer.models.identity import identity, in_use
from explorer.settings import SYMBOLS, ModelSettings, Settings, TrainSettings
from explorer.text import UserError
from explorer.training.automatic import first_length
from explorer.training.options import entry_settings
from explorer.training.request import Request
from explorer.training.run import Curves, Scores


def requests_of(settings: Settings) -> list[Request]:
    """The line-up, on the built-in data that the settings name."""
    return lineup(load(settings.data), settings)


def lineup(dataset: Dataset, settings: Settings) -> list[Request]:
    """Each entry, at each swept value. Of those that are the same model, the first stays.

    For a sweep of the data, see sweep.py.
    """
    return [Request(dataset, same[0], settings.train) for same in _alike(dataset, settings)]


def repeated_values(dataset: Dataset, settings: Settings) -> list[tuple[int, ...]]:
    """Each set of swept values that give one model, although it reads the setting."""
    sweep = settings.view.sweep
    swept = (same for same in _alike(dataset, settings) if sweep in in_use(same[0]))
    sets = (tuple(dict.fromkeys(model.get(sweep) for model in same)) for same in swept)
    return sorted({values for values in sets if len(values) > 1})


def _alike(dataset: Dataset, settings: Settings) -> list[list[ModelSettings]]:
    view = settings.view
    models = [entry_settings(entry, settings.model) for entry in view.lineup]
    if view.sweep in SYMBOLS:
        swept: list[dict] = [{view.sweep: value} for value in sorted(view.sweep_values)]
        models = [model.replace(**value) for model in models for value in swept]
    alike: dict[Hashable, list[ModelSettings]] = {}
    for model in models:
        alike.setdefault(identity(model, len(dataset.fields)), []).append(essential(model))
    return list(alike.values())


# Filed under the runs themselves, held weakly, so that it keeps none of them alive.
@cached(LRUCache(32), lambda runs, tests: tuple(map(ref, runs)), Lock())
def _judged(
    runs: list[Scores], tests: list[Split]
) -> tuple[dict[tuple[int, int], Verdict], str | None]:
    return compare_across(runs, tests), obstacle_across(runs, tests)


@dataclass(frozen=True, eq=False)
class Comparison:
    dataset: Dataset
    models: list[ModelSettings]
    train: TrainSettings
    curves: list[Curves | None]  # so far
    runs: list[Scores | None]
    errors: dict[int, UserError] = field(default_factory=dict)  # by place in the line-up
    datasets: Sequence[Dataset] = ()  # each entry's, where a sweep changes the data

    @staticmethod
    def of(dataset: Dataset, runs: Sequence[Scores]) -> "Comparison":
        models, curves = [run.key.model for run in runs], [run.curves for run in runs]
        return Comparison(dataset, models, runs[0].key.train, [*curves], [*runs])

    def dataset_of(self, n: int) -> Dataset:
        return self.datasets[n] if self.datasets else self.dataset

    @property
    def steps(self) -> int:
        """How far the longest entry trains, as far as is known."""
        reached = [int(line.steps[-1]) for line in self.curves if line and len(line.steps)]
        return max([first_length(self.dataset, self.train), *reached])

    @cached_property
    def finished(self) -> dict[int, Scores]:
        """By place in the line-up, with the highest mean test AUC first."""
        done = {n: run for n, run in enumerate(self.runs) if run is not None}
        return dict(sorted(done.items(), key=lambda item: -item[1].test_auc.mean()))

    @property
    def complete(self) -> bool:
        return len(self.finished) == len(self.models)

    @cached_property
    def verdicts(self) -> dict[tuple[int, int], Verdict]:
        """None until every entry has trained, since the margin depends on how many there are."""
        return self._judgement[0] if self.complete else {}

    @property
    def obstacle(self) -> str | None:
        """Why the complete line-up can have no winner."""
        return self._judgement[1]

    @cached_property
    def _judgement(self) -> tuple[dict[tuple[int, int], Verdict], str | None]:
        places = sorted(self.finished)
        return _judged(
            [self.finished[n] for n in places], [self.dataset_of(n).test for n in places]
        )

    def beaten_by(self, n: int) -> list[int]:
        """The entries that beat this one beyond their margin, with the highest first."""
        verdicts = {k: self.verdicts.get((k, n)) for k in self.finished}
        return [k for k, v in verdicts.items() if v and v.decided and v.difference > 0]

    @cached_property
    def contenders(self) -> list[int]:
        """The finished entries that may be the best, with the highest first."""
        return [n for n in self.finished if not self.beaten_by(n)]

    @property
    def winner(self) -> int | None:
        """The one entry that is left when every other is beaten."""
        return self.contenders[0] if self.verdicts and len(self.contenders) == 1 else None

    @property
    def remedy(self) -> Remedy | None:
        """What would settle it, if the two highest contenders are too close to call."""
        if not self.verdicts or self.obstacle or self.winner is not None:
            return None
        a, b = self.contenders[:2]
        aucs = np.array([self.finished[n].test_auc for n in sorted(self.finished)])
        return remedy(aucs, (a, b), self.verdicts[a, b], len(self.dataset.test.y))

    def parameters(self, n: int) -> int:
        return total_for(self.dataset_of(n).sizes, self.models[n])
