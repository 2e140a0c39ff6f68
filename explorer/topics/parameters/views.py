"""Where do the parameters go?"""

from explorer.data.dataset import Dataset
from explorer.draw.figure import Figure
from explorer.settings import ModelSettings, Settings
from explorer.topics.parameters import parameters
from explorer.topics.parameters.settings import CRITEO
from explorer.topics.view import View, Viewing


def counted(dataset: Dataset, settings: Settings) -> tuple[int, int, ModelSettings]:
    """The F, V and model that Parameters counts with."""
    values = settings.view.values or sum(dataset.sizes)
    settings = settings.replace(fields=len(dataset.sizes), values=values)
    settings = settings.replace(**CRITEO) if settings.view.criteo else settings
    return settings.data.fields, settings.get("values"), settings.model


def _parts(now: Viewing) -> Figure:
    return parameters.parts(now.t, *counted(now.dataset, now.settings), now.settings.view.formulas)


def _growth(now: Viewing) -> Figure:
    return parameters.growth(now.t, *counted(now.dataset, now.settings))


VIEWS = {
    "parts": View(lambda *_: [], _parts, counts=True),
    "growth": View(lambda *_: [], _growth, counts=True),
}
