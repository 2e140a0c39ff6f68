"""What a model is called on screen, and how it is drawn."""

from collections.abc import Sequence

from explorer.draw.theme import Look
from explorer.models import MODELS
from explorer.models.identity import in_use
from explorer.settings import OWN, ModelSettings
from explorer.text import Text

TELLING = ("head", "senet", "bilinear", "gate", "shared_w", "dim", "ratio", "slices")


def model_name(t: Text, model: ModelSettings, among: Sequence[ModelSettings] = ()) -> str:
    """Its title, and whatever tells it apart from the models it stands among."""
    used, words = in_use(model), []
    if "sharing" in used:
        words.append(t(f"options.sharing.{model.sharing}"))
    same = [other for other in among if other.model == model.model]
    for name in (*TELLING, *OWN):
        value, key = model.get(name), f"figure.variant.{name}"
        if name in used and any(name in in_use(one) and one.get(name) != value for one in same):
            if name in OWN:
                words.append(f"{OWN[name].symbol}={value}")
            elif key in t:
                words.append(t(key, value=value))
            elif (key := f"{key}.{str(value).lower()}") in t:
                words.append(t(key))
    return " ".join([MODELS[model.model].title, ", ".join(words)]).strip()


def look(model: ModelSettings) -> Look:
    return MODELS[model.model].look_of(model)
