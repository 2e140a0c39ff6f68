"""LR's diagram."""

import numpy as np

from explorer.draw import theme
from explorer.draw.cells import legend, matrix, vector
from explorer.draw.figure import Figure
from explorer.draw.flow import table
from explorer.draw.part import Part
from explorer.draw.scene import details
from explorer.draw.scene.overview import Stages, overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import Look
from explorer.draw.words import label
from explorer.layers.versions import as_ids
from explorer.models.lr.model import LR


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


def detail(scene: Scene) -> Part:
    """Every weight there is, but for those of unseen values."""
    weights = scene.models.of(LR)[-1].linear.weights
    each = [
        w[None, :-1] for w in np.split(weights.weight[:, 0].numpy(), weights.offsets[1:].numpy())
    ]
    scale, fields = theme.signed(*each), scene.names.fields
    lines = [
        [
            label(fields[i], theme.SMALL, theme.MUTED, most=90),
            matrix(each[i][:, None], scale, 170, 18, fields[i]),
        ]
        for i in scene.window()
    ]
    return details.titled(
        scene.t("lr.detail"), table([*lines, [None, legend(scale)]], "rl", pitch=20)
    )


PICTURES = Pictures(
    look=Look("#9AA0AA", "circle"),
    diagram=diagram,
    detail=detail,
    terms=("lr",),
    code={"weights": (":return",), "head": (":return",), "logit": (":return",)},
)
