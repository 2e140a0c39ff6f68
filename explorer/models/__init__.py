"""The models, one folder each. Read fm/model.py first, and then fibinet/model.py."""

import os
import pkgutil
from collections.abc import Iterable, Sequence
from importlib import import_module
from inspect import getfile
from pathlib import Path
from typing import Any

from explorer.layers.base import Model
from explorer.models.card import Card
from explorer.models.user_model import VARIABLE, card_of
from explorer.settings import KIND, ModelSettings
from explorer.text import BadDeclaration

MODELS: dict[str, Card] = {}
FOLDERS: dict[str, str] = {}  # each built-in model's package


def _add_folders() -> None:
    packages = (f"{__name__}.{one.name}" for one in pkgutil.iter_modules(__path__) if one.ispkg)
    modules = [import_module(f"{package}.card") for package in packages]
    for module in sorted(modules, key=lambda module: module.CARD.place):
        card: Card = module.CARD
        for problem in card.problems(taken=MODELS):
            raise BadDeclaration(Path(getfile(module)), problem)
        MODELS[card.id], FOLDERS[card.id] = card, str(module.__package__)


def add_files(paths: Iterable[str | Path]) -> list[Card]:
    """Each file's Model joins MODELS. Never pass a path that came from a visitor."""
    files = dict.fromkeys(Path(path).absolute() for path in paths)
    for file in files:
        if not any(card.file == file for card in MODELS.values()):
            card = card_of(file, MODELS)
            MODELS[card.id] = card
    return [card for card in MODELS.values() if card.file in files]


_add_folders()
add_files(filter(None, os.environ.get(VARIABLE, "").split(os.pathsep)))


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
    return MODELS[settings.model].build(sizes, settings, seed).eval()


def essential(settings: ModelSettings) -> ModelSettings:
    """These settings with all that the model does not read put back to the default."""
    return MODELS[settings.model].essential(settings)
