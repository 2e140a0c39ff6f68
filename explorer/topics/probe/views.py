"""Did it learn the truth?"""

from dataclasses import replace

from explorer.data.dataset import Dataset
from explorer.draw.figure import Figure
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.settings import KIND, Settings
from explorer.text import UserError
from explorer.topics.probe import gates, truth
from explorer.topics.probe.intervene import EDITABLE, interventions
from explorer.topics.probe.pair_table import opened
from explorer.topics.view import View, Viewing, one_seed
from explorer.training.request import Request

GATES_HEIGHT = 520


def _two_models(dataset: Dataset, settings: Settings) -> list[Request]:
    models = truth.compared(settings.model.model, settings.view.versus)
    train = replace(settings.train, seeds=1)
    return [Request(dataset, settings.model.replace(model=one), train) for one in models]


def _pairs(now: Viewing) -> Figure:
    entries = [run or request.model for run, request in zip(now.runs, now.requests, strict=True)]
    return truth.pairs(now.t, now.settings, now.dataset, entries, True, now.report, opens=now.live)


def _each_gate(dataset: Dataset, settings: Settings) -> list[Request]:
    if not settings.model.senet:
        raise UserError("probe.gates.no_senet")
    models = [settings.model.replace(model=FIBINET.id, gate=gate) for gate in KIND["gate"].options]
    return [Request(dataset, model, settings.train) for model in models]


def _importance(now: Viewing) -> Figure:
    return gates.gates(now.t, now.dataset, now.complete, now.report, height=GATES_HEIGHT)


def _editable(dataset: Dataset, settings: Settings) -> list[Request]:
    return one_seed(dataset, settings, None if settings.model.model in EDITABLE else EDITABLE[0])


VIEWS = {
    "pairs": View(_two_models, _pairs),
    "table": View(one_seed, lambda now: opened(now.scene, now.report)),
    "gates": View(_each_gate, _importance),
    "intervene": View(_editable, lambda now: interventions(now.scene, now.report)),
}
