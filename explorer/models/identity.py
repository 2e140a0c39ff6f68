"""When two sets of settings describe the same model."""

from collections.abc import Hashable

from explorer.models import MODELS
from explorer.settings import ModelSettings


def in_use(settings: ModelSettings) -> list[str]:
    """The settings that the model reads, without those of a part that is switched off."""
    card = MODELS[settings.model]
    idle = {
        name
        for (switch, value), names in card.takes_away.items()
        if settings.get(switch) == value
        for name in names
    }
    return [name for name in card.reads if name not in idle]


def identity(settings: ModelSettings, fields: int) -> Hashable:
    """Equal for settings that give the same model on this many fields."""
    values = {name: settings.get(name) for name in in_use(settings)}
    for name, effect in MODELS[settings.model].effects.items():
        if name in values:
            values[name] = effect.size(fields, values[name])
    return settings.model, *values.items()
