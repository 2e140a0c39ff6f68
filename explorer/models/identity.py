"""When two sets of settings describe the same model."""

from collections.abc import Hashable

from explorer.models import MODELS
from explorer.models.senet import bottleneck
from explorer.settings import ModelSettings

# (a setting, its value) -> the settings of the part that this takes away
_TAKES_AWAY = {
    ("senet", False): ("ratio", "gate", "senet_bias", "senet_start", "shared_w"),
    ("senet_bias", False): ("senet_start",),
    ("bilinear", False): ("sharing", "shared_w"),
    ("head", "shallow"): ("hidden", "dropout"),
}


def in_use(settings: ModelSettings) -> list[str]:
    """The settings that the model reads, without those of a part that is switched off."""
    reads = MODELS[settings.model].reads
    idle = {
        name
        for (switch, value), names in _TAKES_AWAY.items()
        if switch in reads and getattr(settings, switch) == value
        for name in names
    }
    return [name for name in reads if name not in idle]


def identity(settings: ModelSettings, fields: int) -> Hashable:
    """Equal for settings that give the same model on this many fields."""
    values = {name: getattr(settings, name) for name in in_use(settings)}
    if "ratio" in values:
        values["ratio"] = bottleneck(fields, settings.ratio)
    return settings.model, *values.items()
