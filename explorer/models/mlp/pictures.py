"""The MLP's diagram."""

from explorer.draw import theme
from explorer.draw.cells import legend, matrix
from explorer.draw.figure import Figure
from explorer.draw.part import Part
from explorer.draw.words import note
from explorer.models.mlp.model import MLP, MlpTrace
from explorer.scene import details
from explorer.scene.overview import overview
from explorer.scene.scene import Scene


def diagram(scene: Scene) -> Figure:
    trace = scene.trace(MlpTrace)
    return overview(
        scene,
        lambda stages: [stages.embeddings(trace.embeddings)],
        lambda stages: [stages.head(trace.head, scene.formula("F·d").value)],
    )


def detail(scene: Scene) -> Part:
    t, w = scene.t, scene.models.of(MLP)[-1].get_parameter("head.layers.0.weight").numpy()
    scale, (units, inputs) = theme.signed(w), w.shape
    cells = matrix(w[None], scale, 256, 128 / units, "W")
    under = note(t("mlp.shape", units=units, inputs=inputs))
    return details.titled(t("mlp.detail"), cells, legend(scale), under)
