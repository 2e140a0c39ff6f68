"""How do the models differ?"""

from explorer.draw.figure import Figure
from explorer.draw.scene.scene import Scene
from explorer.layers.versions import Versions
from explorer.models import build
from explorer.topics.family import baked, model_map
from explorer.topics.view import View, Viewing


def _map(now: Viewing) -> Figure:
    t, settings, model = now.t, now.settings, now.settings.model
    scores = baked.scores_on(settings.data.data, model.head)
    weights = Versions(build(now.dataset.sizes, model), scores[model.model].weights)
    chosen = Scene(t, settings, now.dataset, None, weights, steps=[0], stages=())
    offered = model_map.choices(t, baked.WORLDS, settings.data.data, model.head)
    return model_map.Map(t, now.dataset, scores, chosen).figure(offered)


VIEWS = {"": View(lambda *_: [], _map, settled=baked.settled)}
