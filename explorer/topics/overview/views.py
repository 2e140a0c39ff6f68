"""How does one impression become a click probability?"""

from explorer.draw.figure import Figure
from explorer.draw.scene.pictures import pictures
from explorer.settings import Settings
from explorer.topics.view import View, Viewing, one_seed


def _diagram(now: Viewing) -> Figure:
    return pictures(now.settings.model.model).diagram(now.scene)


def _settled(settings: Settings) -> Settings:
    """A slide has no code, but keeps the arithmetic that open code implies."""
    implied = settings.view.stage and settings.view.arithmetic is None
    return settings.replace(arithmetic=True) if implied else settings


VIEWS = {"": View(one_seed, _diagram, settled=_settled, early=True)}
