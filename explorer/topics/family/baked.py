"""The Family page's baked scores: every model on the map, in a few worlds, with each head."""

from explorer.analysis.comparison import requests_of
from explorer.settings import KIND, Settings
from explorer.topics.family import map_scores
from explorer.topics.family.lineage import mapped
from explorer.topics.family.map_scores import MapScores
from explorer.training.options import on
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


def _requests(data: str, head: str) -> list[Request]:
    return requests_of(on(data, *mapped(), head=head))


def requests() -> list[Request]:
    return [
        one for data in WORLDS for head in KIND["head"].options for one in _requests(data, head)
    ]


def scores_on(data: str, head: str) -> dict[str, MapScores]:
    """By model."""
    return {one.model.model: map_scores.read(one.key) for one in _requests(data, head)}
