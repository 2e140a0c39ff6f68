"""The models, one folder each. Read fm/model.py first, and then fibinet/model.py."""

import pkgutil
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from explorer.layers.base import Model
from explorer.layers.randomness import Draw
from explorer.models.card import Card
from explorer.settings import KIND, ModelSettings

_FOLDERS = [found.name for found in pkgutil.iter_modules(__path__) if found.ispkg]
_CARDS = [import_module(f"{__name__}.{folder}.card").CARD for folder in _FOLDERS]
MODELS: dict[str, Card] = {card.id: card for card in sorted(_CARDS, key=lambda card: card.place)}


def create(model: str, sizes: Sequence[int], seed: int = 0, **options: Any) -> Model:
    """An untrained model with dropout off. The keywords are the command's options.

    create("fibinet", sizes=[12, 7, 30], dim=4, sharing="each") takes ids [batch, 3].
    """
    if model not in MODELS:
        raise ValueError(f"There is no model {model!r}. The models are {', '.join(MODELS)}.")
    settings = ModelSettings(model).replace(**options)
    for name, value in options.items():
        try:
            KIND[name].read(KIND[name].write(value))
        except (TypeError, ValueError):
            raise ValueError(f"{name} cannot be {value!r}.") from None
    return build(sizes, settings, seed)


def build(sizes: Sequence[int], settings: ModelSettings, seed: int = 0) -> Model:
    """The same, from settings that are known to be sound."""
    card = MODELS[settings.model]
    return card.model(sizes, Draw(seed), **card.options(settings)).eval()


def essential(settings: ModelSettings) -> ModelSettings:
    """These settings with all that the model does not read put back to the default."""
    return ModelSettings(settings.model).replace(**MODELS[settings.model].options(settings))
