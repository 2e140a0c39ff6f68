"""Who shares which matrix?"""

from functools import partial
from typing import Any

from explorer.data.dataset import Dataset
from explorer.data.worlds import WHEEL
from explorer.draw.figure import Figure
from explorer.draw.scene.scene import Scene
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.settings import Settings
from explorer.topics.bilinear import bilinear, calculator
from explorer.topics.bilinear.in_values import pair_tables
from explorer.topics.bilinear.settings import MOST_TYPED
from explorer.topics.bilinear.why import TIGHT, why
from explorer.topics.rival import Rivals
from explorer.topics.view import View, Viewing, one_seed, weights_view
from explorer.training.request import Request

_fibinet = partial(one_seed, model=FIBINET.id)


def _pairs_alone(settings: Settings) -> Settings:
    """A deep head or SENET could make up for a missing W, and no table would show it."""
    return settings.replace(head="shallow", senet=False, bilinear=True)


def _beside_dot_product(dataset: Dataset, settings: Settings) -> list[Request]:
    alone = _pairs_alone(settings)
    return _fibinet(dataset, alone) + _fibinet(dataset, alone.replace(bilinear=False))


def _matrices(scene: Scene) -> Figure:
    return (pair_tables if scene.settings.view.in_values else bilinear.matrices)(scene)


def _calculator(now: Viewing) -> Figure:
    scene = now.scene
    key = "calculator.corner" if scene.settings.model.dim > MOST_TYPED else "calculator.whole"
    note = now.t(key, pair=scene.names.pair(scene.pair), d=MOST_TYPED)
    learned = calculator.learned(scene) if scene.run else None
    return calculator.calculator(now.t, now.settings.view.typed, learned, note)


VIEWS = {
    "sharing": weights_view(_fibinet, bilinear.sharing),
    "why": View(
        _beside_dot_product, lambda now: why(Rivals.of(now)), replay=True, settled=_pairs_alone
    ),
    "matrices": weights_view(_fibinet, _matrices),
    "calculator": View(_fibinet, _calculator),
}
LESSON: dict[str, Any] = {
    "data": WHEEL,
    "dim": TIGHT,
    "head": "shallow",
    "senet": False,
    "sharing": "interaction",
    "steps": 300,
    "pair": (0, 2),
    "tab": "why",
}
