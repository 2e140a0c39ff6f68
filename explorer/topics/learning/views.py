"""How does a model learn?"""

from explorer.settings import Settings
from explorer.topics.learning.figure import learning_figure
from explorer.topics.learning.moment import Moment
from explorer.topics.learning.tiny_fm import WORLD
from explorer.topics.view import View
from explorer.training.options import on


def _settled(settings: Settings) -> Settings:
    """Its model and its world are fixed."""
    kept = {name: settings.get(name) for name in ("frame", "sgd_rate", "sgd_number")}
    return on(WORLD, **kept).replace(lineup=Settings().view.lineup)


VIEWS = {
    "": View(
        lambda *_: [],
        lambda now: learning_figure(Moment.of(now.t, now.settings, live=now.live)),
        settled=_settled,
    )
}
