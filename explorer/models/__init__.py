"""The models. Start with layers.py, then read senet.py, bilinear.py and fibinet.py."""

from collections.abc import Sequence

from explorer.models import baselines, fibinet, fibinet_plus, tfnet
from explorer.models.base import Model
from explorer.models.layers import Draw
from explorer.settings import ModelSettings

MODELS: dict[str, type[Model]] = {
    "lr": baselines.LR,
    "fm": baselines.FM,
    "mlp": baselines.MLP,
    "fibinet": fibinet.FiBiNet,
    "tfnet": tfnet.TFNet,
    "fibinet++": fibinet_plus.FiBiNetPlus,
}


def build(sizes: Sequence[int], settings: ModelSettings, seeds: Sequence[int]) -> Model:
    """One untrained model for each seed, side by side on the seed axis, with dropout off."""
    return MODELS[settings.model](sizes, settings, Draw(seeds)).eval()


def essential(settings: ModelSettings) -> ModelSettings:
    """These settings with all that the model does not read put back to the default."""
    read = {name: getattr(settings, name) for name in MODELS[settings.model].reads}
    return ModelSettings(settings.model, **read)
