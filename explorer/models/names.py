"""What a model is called on screen."""

from collections.abc import Sequence

from explorer.models import MODELS
from explorer.models.identity import in_use
from explorer.settings import GROUP, SETTINGS, SYMBOLS, ModelSettings
from explorer.text import Text

_IN_ORDER = [*(name for name in GROUP if name not in SYMBOLS), *SYMBOLS]


def model_name(t: Text, model: ModelSettings, among: Sequence[ModelSettings] = ()) -> str:
    """Its title, its mode, and whatever tells it apart from the models it stands among."""
    card, used = MODELS[model.model], in_use(model)
    words = [t(f"options.{card.mode}.{model.get(card.mode)}")] if card.mode in used else []
    same = [other for other in among if other.model == model.model]
    for name in filter(used.__contains__, _IN_ORDER):
        value = model.get(name)
        if any(name in in_use(one) and one.get(name) != value for one in same):
            if name in SYMBOLS:
                words.append(f"{SYMBOLS[name]}={value}")
            elif (key := f"figure.variant.{name}.{str(value).lower()}") in t:
                words.append(t(key))
            elif value != SETTINGS[name].default:
                variants = SETTINGS[name].variants
                words += [t(f"options.variant.{w}") for w in variants if variants[w] == value][:1]
    return " ".join([card.title, ", ".join(words)]).strip()
