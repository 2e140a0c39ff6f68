"""What does each slice see?"""

from functools import partial
from typing import Any

from explorer.data.dataset import Dataset
from explorer.models.tfnet.card import CARD as TFNET
from explorer.settings import Settings
from explorer.topics.rival import Rivals
from explorer.topics.tfnet.gates import gates
from explorer.topics.tfnet.slices import slices
from explorer.topics.tfnet.values import adds_up, values
from explorer.topics.view import View, one_seed, weights_view
from explorer.training.request import Request

_tfnet = partial(one_seed, model=TFNET.id)


def _beside_one_slice(dataset: Dataset, settings: Settings) -> list[Request]:
    compared = adds_up(settings.model) and settings.model.slices > 1
    rival = _tfnet(dataset, settings.replace(slices=1)) if compared else []
    return _tfnet(dataset, settings) + rival


VIEWS = {
    "slices": weights_view(_tfnet, slices),
    "values": View(_beside_one_slice, lambda now: values(Rivals.of(now)), replay=True),
    "gates": weights_view(_tfnet, gates),
}
# Which pair one slice fails depends on the seed. In this world it is usually this one.
LESSON: dict[str, Any] = {
    "data": "every-pair-differs",
    "fields": 4,
    "data_seed": 8,
    "head": "shallow",
    "steps": 400,
    "pair": (0, 3),
    "tab": "values",
}
