"""How do the models differ?"""

from functools import partial

from explorer.draw.figure import Figure
from explorer.draw.scene.scene import Scene
from explorer.layers.versions import Versions
from explorer.models import build
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.settings import Settings
from explorer.topics.family import baked, model_map
from explorer.topics.family.morph_figure import morph_figure
from explorer.topics.family.published_figure import published
from explorer.topics.view import View, Viewing, one_seed


def _map(now: Viewing) -> Figure:
    t, settings, model = now.t, now.settings, now.settings.model
    scores = baked.scores_on(settings.data.data, model.head)
    weights = Versions(build(now.dataset.sizes, model), scores[model.model].weights)
    chosen = Scene(t, settings, now.dataset, None, weights, steps=[0], stages=())
    offered = model_map.choices(t, baked.WORLDS, settings.data.data, model.head)
    return model_map.Map(t, now.dataset, scores, chosen).figure(offered)


def _table_alone(settings: Settings) -> Settings:
    return Settings().replace(tab=settings.view.tab, published=settings.view.published)


VIEWS = {
    "map": View(lambda *_: [], _map, settled=baked.settled),
    "morph": View(
        partial(one_seed, model=FIBINET.id),
        lambda now: morph_figure(now.scene, now.settings.view.stop),
    ),
    "published": View(
        lambda *_: [],
        lambda now: published(now.t, now.settings.view.published),
        settled=_table_alone,
    ),
}
