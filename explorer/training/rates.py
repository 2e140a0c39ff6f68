"""The learning rate that is fair to a model: see docs/training.md."""

import tomllib
from functools import cache

from explorer.models import MODELS
from explorer.paths import ASSETS
from explorer.settings import ModelSettings

FILE = ASSETS / "rates.toml"  # written by benchmarks/data_rates.py


def variant(model: ModelSettings) -> str:
    """What a rate is tuned for: a model, with its sharing mode and its head if it has them."""
    reads = MODELS[model.model].reads
    return ".".join([model.model, *(getattr(model, n) for n in ("sharing", "head") if n in reads)])


@cache
def _exceptions() -> dict[str, dict[str, float]]:
    return tomllib.loads(FILE.read_text(encoding="utf-8"))


def fair_rate(data: str, model: ModelSettings) -> float:
    """The model's own rate, unless another is clearly better for it on this data set."""
    own = MODELS[model.model].tuned_rate(model)
    return _exceptions().get(data, {}).get(variant(model), own)
