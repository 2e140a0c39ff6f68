"""A line-up of models on equal terms: which runs it needs, and how they stand."""

from dataclasses import dataclass, replace
from functools import cached_property
from threading import Lock
from weakref import ref

from cachetools import LRUCache, cached

from explorer.analysis.verdict import Verdict, compare
from explorer.data.dataset import Dataset
from explorer.models import essential
from explorer.models.counts import total
from explorer.options import entry_settings
from explorer.settings import KIND, ModelSettings, Settings
from explorer.training.run import Curves, Run
from explorer.training.trainer import Request


def lineup(dataset: Dataset, settings: Settings) -> list[Request]:
    """Each entry, at each swept value that makes a difference to it."""
    view = settings.view
    models = [entry_settings(entry, settings.model) for entry in view.lineup]
    if view.sweep != "none":
        values = sorted({min(value, KIND[view.sweep].high) for value in view.sweep_values})
        swept: list[dict] = [{view.sweep: value} for value in values]
        models = [replace(model, **value) for model in models for value in swept]
    return [Request(dataset, m, settings.train) for m in dict.fromkeys(map(essential, models))]


# Filed under the runs themselves, held weakly, so that it keeps none of them alive.
_verdicts = cached(LRUCache(32), lambda runs, test: tuple(map(ref, runs)), Lock())(compare)


@dataclass(frozen=True, eq=False)
class Comparison:
    dataset: Dataset
    models: list[ModelSettings]
    steps: int
    curves: list[Curves | None]  # so far
    runs: list[Run | None]

    @staticmethod
    def of(dataset: Dataset, runs: list[Run]) -> "Comparison":
        models, curves = [run.key.model for run in runs], [run.curves for run in runs]
        return Comparison(dataset, models, runs[0].key.train.steps, [*curves], [*runs])

    @cached_property
    def finished(self) -> dict[int, Run]:
        """By place in the line-up, with the highest mean test AUC first."""
        done = {n: run for n, run in enumerate(self.runs) if run is not None}
        return dict(sorted(done.items(), key=lambda item: -item[1].test_auc.mean()))

    @property
    def complete(self) -> bool:
        return len(self.finished) == len(self.models)

    @cached_property
    def verdicts(self) -> dict[tuple[int, int], Verdict]:
        """None until every entry has trained, since the margin depends on how many there are."""
        if not self.complete:
            return {}
        return _verdicts([self.finished[n] for n in sorted(self.finished)], self.dataset.test)

    def parameters(self, n: int) -> int:
        return total(len(self.dataset.sizes), sum(self.dataset.sizes), self.models[n])
