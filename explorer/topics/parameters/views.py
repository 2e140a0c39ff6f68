"""Where do the parameters go?"""

from collections.abc import Callable

from explorer.data.dataset import Dataset
from explorer.draw.figure import Figure
from explorer.settings import ModelSettings, Settings
from explorer.text import Text
from explorer.topics.parameters import parameters
from explorer.topics.parameters.settings import CRITEO
from explorer.topics.view import View


def counted(dataset: Dataset, settings: Settings) -> tuple[int, int, ModelSettings]:
    """The F, V and model that Parameters counts with."""
    values = settings.view.values or sum(dataset.sizes)
    settings = settings.replace(fields=len(dataset.sizes), values=values)
    settings = settings.replace(**CRITEO) if settings.view.criteo else settings
    return settings.data.fields, settings.get("values"), settings.model


def _count(picture: Callable[[Text, int, int, ModelSettings], Figure]) -> View:
    return View(
        lambda *_: [], lambda now: picture(now.t, *counted(now.dataset, now.settings)), counts=True
    )


VIEWS = {"parts": _count(parameters.parts), "growth": _count(parameters.growth)}
