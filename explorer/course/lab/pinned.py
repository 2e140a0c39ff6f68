"""The settings that the lab's marks depend on. The app's defaults never reach a task.

A setting that is added to the app later takes the value that format 1 implied.
"""

from dataclasses import replace
from typing import Any

from explorer.export.implied import IMPLIED_BY_FORMAT_1
from explorer.settings import GROUP, KIND, ModelSettings, Settings, TrainSettings
from explorer.settings.declaring import key_of

WRITTEN = IMPLIED_BY_FORMAT_1 | {
    "model": "fibinet",
    "dim": "4",
    "ratio": "2",
    "slices": "4",
    "sharing": "all",
    "head": "deep",
    "hidden": "32",
    "dropout": "0.2",
    "gate": "sigmoid",
    "senet-bias": "on",
    "shared-w": "on",
    "linear": "off",
    "senet": "on",
    "bilinear": "on",
    "steps": "150",
    "batch": "128",
}
_PINNED = Settings().replace(
    **{name: KIND[name].read(WRITTEN[key_of(name)]) for name in GROUP if key_of(name) in WRITTEN}
)


def model(name: str = "fibinet", **changes: Any) -> ModelSettings:
    return _PINNED.model.replace(model=name, **changes)


def training(seed: int, rate: float, seeds: int = 1, **changes: Any) -> TrainSettings:
    return replace(_PINNED.train, seed=seed, rate=rate, seeds=seeds, **changes)
