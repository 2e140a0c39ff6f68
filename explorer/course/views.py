"""What each tab of each page shows: the runs that it needs, and its figure.

A page draws its view live, and a deck draws the same view from a link. A page that has an entry
in `VIEWS` gets "Add to my deck".
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from explorer.analysis import textbook
from explorer.analysis.comparison import Comparison, lineup
from explorer.analysis.pictures import comparison, importance, model_map, parameters, truth
from explorer.analysis.pictures.family import family
from explorer.analysis.pictures.interventions import EDITABLE, interventions
from explorer.analysis.pictures.pair_table import opened
from explorer.analysis.pictures.textbook import book
from explorer.analysis.scoring import Report, quiet
from explorer.course import family as family_runs
from explorer.data.dataset import Dataset
from explorer.draw.figure import Figure
from explorer.limits import limits
from explorer.models import MODELS
from explorer.models.counts import total_for
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.models.fibinet.pictures import bilinear, calculator
from explorer.models.fibinet.pictures.senet import senet
from explorer.models.tfnet.card import CARD as TFNET
from explorer.models.tfnet.pictures.gates import gates
from explorer.models.tfnet.pictures.slices import slices
from explorer.settings import CRITEO, KIND, MOST_TYPED, ModelSettings, Settings
from explorer.text import Text, UserError
from explorer.training.request import Request
from explorer.training.run import Run, Snapshot
from explorer.training.scene import RunScene, scene_of

GATES_HEIGHT = 520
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
    def scene(self) -> RunScene:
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
    only_on: str | None = None  # the one data set on which it is offered, as the first tab


def one_seed(dataset: Dataset, settings: Settings, model: str | None = None) -> list[Request]:
    """Of this model, or else of the chosen one."""
    shape = settings.model.replace(model=model or settings.model.model)
    if 4 * (size := total_for(dataset.sizes, shape)) > limits().run_bytes / 4:
        raise UserError("live.too_large_to_draw", parameters=size)
    return [Request(dataset, shape, replace(settings.train, seeds=1))]


_fibinet, _tfnet = partial(one_seed, model=FIBINET.id), partial(one_seed, model=TFNET.id)


def _gated(dataset: Dataset, settings: Settings) -> list[Request]:
    if not settings.model.senet:
        raise UserError("senet.off")
    return _fibinet(dataset, settings)


def _diagram(now: Viewing) -> Figure:
    return MODELS[now.settings.model.model].diagram(now.scene)


def _weights(needs: Needs, picture: Callable[[RunScene], Figure]) -> View:
    return View(needs, lambda now: picture(now.scene), replay=True, early=True)


def _calculator(now: Viewing) -> Figure:
    scene = now.scene
    key = "calculator.corner" if scene.settings.model.dim > MOST_TYPED else "calculator.whole"
    note = now.t(key, pair=scene.names.pair(scene.pair), d=MOST_TYPED)
    learned = calculator.learned(scene) if scene.run else None
    return calculator.calculator(now.t, now.settings.view.typed, learned, note)


def counted(dataset: Dataset, settings: Settings) -> tuple[int, int, ModelSettings]:
    """The F, V and model that Parameters counts with."""
    values = settings.view.values or sum(dataset.sizes)
    settings = settings.replace(fields=len(dataset.sizes), values=values)
    settings = settings.replace(**CRITEO) if settings.view.criteo else settings
    return settings.data.fields, settings.get("values"), settings.model


def _count(picture: Callable[[Text, int, int, ModelSettings], Figure]) -> View:
    return View(lambda *_: [], lambda now: picture(now.t, *counted(now.dataset, now.settings)))


def _lineup(dataset: Dataset, settings: Settings) -> list[Request]:
    if not (requests := lineup(dataset, settings)):
        raise UserError("train.no_values" if settings.view.lineup else "train.empty")
    return requests


def charts(t: Text, sweep: str) -> dict[str, Callable[[Comparison], Figure]]:
    """Train's tabs. The page also draws them while the runs grow."""
    return {
        "curves": partial(comparison.curves, t),
        "losses": partial(comparison.losses, t),
        "sizes": partial(comparison.sizes, t, sweep=sweep),
    }


def _chart(tab: str, now: Viewing) -> Figure:
    return charts(now.t, now.settings.view.sweep)[tab](Comparison.of(now.dataset, now.complete))


def _beside_tfnet(dataset: Dataset, settings: Settings) -> list[Request]:
    chosen = FIBINET.id if settings.model.model == TFNET.id else settings.model.model
    train = replace(settings.train, seeds=1)
    return [Request(dataset, settings.model.replace(model=m), train) for m in (chosen, TFNET.id)]


def _pairs(now: Viewing) -> Figure:
    entries = [run or request.model for run, request in zip(now.runs, now.requests, strict=True)]
    return truth.pairs(now.t, now.settings, now.dataset, entries, True, now.report, opens=now.live)


def _each_gate(dataset: Dataset, settings: Settings) -> list[Request]:
    if not settings.model.senet:
        raise UserError("probe.gates.no_senet")
    models = [settings.model.replace(model=FIBINET.id, gate=gate) for gate in KIND["gate"].options]
    return [Request(dataset, model, settings.train) for model in models]


def _importance(now: Viewing) -> Figure:
    return importance.gates(now.t, now.dataset, now.complete, now.report, height=GATES_HEIGHT)


def _editable(dataset: Dataset, settings: Settings) -> list[Request]:
    return one_seed(dataset, settings, None if settings.model.model in EDITABLE else EDITABLE[0])


def _map(now: Viewing) -> Figure:
    t, settings, runs = now.t, now.settings, {run.key.model.model: run for run in now.complete}
    chosen = scene_of(t, settings, now.dataset, runs[settings.model.model])
    offered = model_map.choices(t, family_runs.WORLDS, settings.data.data, settings.model.head)
    return model_map.Map(t, now.dataset, runs, chosen).figure(offered)


_BOOK = View(
    lambda *_: textbook.requests(),
    lambda now: book(now.t, now.complete),
    only_on=textbook.TABLE.data.data,
)

# By page, and then by tab, with the default first. A page without tabs has the tab "".
VIEWS: dict[str, dict[str, View]] = {
    "overview": {
        "": View(one_seed, _diagram, early=True),
    },
    "senet": {
        "gates": _weights(_gated, senet),
        "departures": _weights(_gated, partial(senet, departures=True)),
    },
    "bilinear": {
        "sharing": _weights(_fibinet, bilinear.sharing),
        "matrices": _weights(_fibinet, bilinear.matrices),
        "calculator": View(_fibinet, _calculator),
    },
    "tfnet": {
        "slices": _weights(_tfnet, slices),
        "gates": _weights(_tfnet, gates),
    },
    "family": {
        "": View(lambda _, own: family_runs.requests(own), _map, settled=family_runs.settled)
    },
    "parameters": {"parts": _count(parameters.parts), "growth": _count(parameters.growth)},
    "train": {tab: View(_lineup, partial(_chart, tab)) for tab in charts(Text(), "none")}
    | {"book": _BOOK},
    "probe": {
        "pairs": View(_beside_tfnet, _pairs),
        "table": View(one_seed, lambda now: opened(now.scene, now.report)),
        "gates": View(_each_gate, _importance),
        "intervene": View(_editable, lambda now: interventions(now.scene, now.report)),
        "family": View(_fibinet, lambda now: family(now.scene, now.settings.view.stop)),
    },
}


def tabs_of(page: str, settings: Settings) -> list[str]:
    views = VIEWS[page].items()
    return [tab for data in (settings.data.data, None) for tab, v in views if v.only_on == data]


def view_of(page: str, settings: Settings) -> View:
    """A tab that the page lacks gives its first, as on the page."""
    tabs = tabs_of(page, settings)
    return VIEWS[page][settings.view.tab if settings.view.tab in tabs else tabs[0]]
