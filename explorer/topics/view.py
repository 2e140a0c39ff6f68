"""A view: settings in, and out come the runs that it needs and its figure.

A page draws its view live, and a deck or a handout draws the same view from a link.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from explorer.analysis.scoring import Report, quiet
from explorer.data.dataset import Dataset
from explorer.draw.figure import Figure
from explorer.draw.scene.of_run import scene_of
from explorer.draw.scene.scene import Scene
from explorer.models.counts import total_for
from explorer.settings import Settings
from explorer.settings.limits import limits
from explorer.text import Text, UserError
from explorer.training.request import Request
from explorer.training.run import Run, Snapshot

Needs = Callable[[Dataset, Settings], list[Request]]


@dataclass(frozen=True, eq=False)
class Viewing:
    """What a view draws from."""

    t: Text
    settings: Settings
    dataset: Dataset
    requests: Sequence[Request]
    runs: Sequence[Run | None]  # for each request; None until it has trained
    replay: bool = False
    live: bool = False  # on its page, where a click opens code or another tab
    report: Report = quiet
    snapshot: Snapshot | None = None  # of the first request, while it trains

    @cached_property
    def scene(self) -> Scene:
        """Of the first request's model."""
        settings = self.settings.replace(model=self.requests[0].model.model)
        run, snapshot = self.runs[0], self.snapshot
        return scene_of(self.t, settings, self.dataset, run, self.replay, self.live, snapshot)

    @property
    def complete(self) -> list[Run]:
        """All the runs, or none while any is missing."""
        return [run for run in self.runs if run] if all(self.runs) else []


class View(NamedTuple):
    needs: Needs
    draw: Callable[[Viewing], Figure]
    replay: bool = False  # its page can replay the training
    settled: Callable[[Settings], Settings] = lambda settings: settings  # if it ignores some
    early: bool = False  # it shows weights and measures nothing, so it is drawn as its run learns
    counts: bool = False  # it needs no run, since it counts the parameters of every model
    scores_only: bool = False  # it draws no weights, so the scores that ship can stand for a run
    only_on: str | None = None  # the one data set on which it is offered, as the first tab
    opens: Callable[[Settings], bool] = lambda _: False  # it is the tab of a link that names none


def one_seed(dataset: Dataset, settings: Settings, model: str | None = None) -> list[Request]:
    """Of this model, or else of the chosen one."""
    shape = settings.model.replace(model=model or settings.model.model)
    if 4 * (size := total_for(dataset.sizes, shape)) > limits().run_bytes / 4:
        raise UserError("live.too_large_to_draw", parameters=size)
    return [Request(dataset, shape, replace(settings.train, seeds=1))]


def stand_in(requests: Sequence[Request], settings: Settings) -> str | None:
    """The one model that a view shows in place of the chosen one.

    A visitor who follows the lessons with the model that everyone starts with has chosen none.
    """
    chosen, shown = settings.model.model, {request.model.model for request in requests}
    if len(shown) != 1 or (settings.view.lesson and chosen == Settings().model.model):
        return None
    return next(iter(shown - {chosen}), None)


def weights_view(needs: Needs, picture: Callable[[Scene], Figure]) -> View:
    return View(needs, lambda now: picture(now.scene), replay=True, early=True)
