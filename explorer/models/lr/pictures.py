"""LR's diagram."""

from explorer.draw import theme
from explorer.draw.cells import legend, vector
from explorer.draw.figure import Figure
from explorer.draw.part import Part
from explorer.models.lr.model import LR
from explorer.scene.overview import Stages, overview
from explorer.scene.scene import Scene, frames
from explorer.scene.versions import as_ids


def diagram(scene: Scene) -> Figure:
    t, models, ids = scene.t, scene.models.of(LR), as_ids(scene.x[:, None])
    w = frames(models.each(lambda model: model.linear.weights(ids)))
    bias, scale = float(models[-1].linear.bias), theme.signed(w)

    def weights(stages: Stages) -> list[Part]:
        title = stages.heading(t("lr.weights"), t("lr.weights_note"), "weights")
        stage = stages.by_field(
            title, lambda i: vector(w[:, i], scale, 64, stages.high), legend(scale)
        )
        return [stage.record("w", w[-1], scene.names.fields).record("b", bias)]

    added = t("lr.bias", bias=theme.number(bias, sign=True))
    return overview(scene, weights, lambda stages: [stages.sum(added)])
