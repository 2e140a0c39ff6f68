"""Who shares which matrix?"""

from functools import partial

from explorer.draw.figure import Figure
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.topics.bilinear import bilinear, calculator
from explorer.topics.bilinear.settings import MOST_TYPED
from explorer.topics.view import View, Viewing, one_seed, weights_view

_fibinet = partial(one_seed, model=FIBINET.id)


def _calculator(now: Viewing) -> Figure:
    scene = now.scene
    key = "calculator.corner" if scene.settings.model.dim > MOST_TYPED else "calculator.whole"
    note = now.t(key, pair=scene.names.pair(scene.pair), d=MOST_TYPED)
    learned = calculator.learned(scene) if scene.run else None
    return calculator.calculator(now.t, now.settings.view.typed, learned, note)


VIEWS = {
    "sharing": weights_view(_fibinet, bilinear.sharing),
    "matrices": weights_view(_fibinet, bilinear.matrices),
    "calculator": View(_fibinet, _calculator),
}
