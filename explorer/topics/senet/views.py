"""Which fields does the model turn up, and for whom?"""

from functools import partial
from typing import Any

from explorer.data.dataset import Dataset
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.settings import Settings
from explorer.text import UserError
from explorer.topics.senet.gain import WORLD
from explorer.topics.senet.senet import senet
from explorer.topics.view import one_seed, weights_view
from explorer.training.request import Request


def _gated(dataset: Dataset, settings: Settings) -> list[Request]:
    if not settings.model.senet:
        raise UserError("senet.off")
    return one_seed(dataset, settings, FIBINET.id)


# The deep head can do the gates' job by itself.
LESSON: dict[str, Any] = {"data": WORLD, "head": "shallow"}
VIEWS = {
    "gates": weights_view(_gated, senet),
    "departures": weights_view(_gated, partial(senet, departures=True)),
}
