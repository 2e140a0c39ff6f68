"""The learning rate that is fair to a model: see docs/training.md."""

import tomllib
from functools import cache

from explorer import ASSETS
from explorer.models import MODELS
from explorer.settings import ModelSettings

FILE = ASSETS / "rates.toml"  # written by benchmarks/data_rates.py


def variant(model: ModelSettings) -> str:
    """What a rate is tuned for: a model, with its mode and its head if it has them."""
    card = MODELS[model.model]
    return ".".join([card.id, *(model.get(n) for n in (card.mode, "head") if n in card.reads)])


@cache
def _exceptions() -> dict[str, dict[str, float]]:
    return tomllib.loads(FILE.read_text(encoding="utf-8"))


def fair_rate(data: str, model: ModelSettings) -> float:
    """The model's own rate, unless another is clearly better for it on this data set."""
    tuned = MODELS[model.model].tuned_rate(model)
    return _exceptions().get(data, {}).get(variant(model), tuned)
