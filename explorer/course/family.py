"""The Family page's baked runs: every model on the map, in a few worlds, with each head."""

from explorer.analysis.comparison import requests_of
from explorer.analysis.lineage import mapped
from explorer.course.deck import on
from explorer.settings import KIND, Settings
from explorer.training.request import Request

WORLDS = ("secret-pairs", "switch", "three-way")


def picked(settings: Settings) -> tuple[str, str, str]:
    return settings.data.data, settings.model.head, settings.model.model


def settled(settings: Settings) -> Settings:
    """The map starts from the visitor's world, head and model. All else is as it was baked."""
    data, head, model = settings.view.map or picked(settings)
    chosen = {"model": model} if model in mapped() else {}
    return on(data if data in WORLDS else WORLDS[0], head=head, **chosen).replace(
        lineup=Settings().view.lineup
    )


def requests(settings: Settings) -> list[Request]:
    return requests_of(settled(settings).replace(lineup=tuple(mapped())))


def every_request() -> list[Request]:
    heads = KIND["head"].options
    return [one for data in WORLDS for head in heads for one in requests(on(data, head=head))]
