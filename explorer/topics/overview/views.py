"""How does one impression become a click probability?"""

from explorer.draw.figure import Figure
from explorer.draw.scene.pictures import pictures
from explorer.topics.view import View, Viewing, one_seed


def _diagram(now: Viewing) -> Figure:
    return pictures(now.settings.model.model).diagram(now.scene)


VIEWS = {"": View(one_seed, _diagram, early=True)}
