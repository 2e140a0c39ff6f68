"""The MLP's diagram."""

from explorer.draw import theme
from explorer.draw.cells import legend, matrix
from explorer.draw.figure import Figure
from explorer.draw.part import Part
from explorer.draw.scene import details
from explorer.draw.scene.overview import overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import Look
from explorer.draw.words import note
from explorer.models.mlp.model import MLP, MlpTrace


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


PICTURES = Pictures(
    look=Look("#484E59", "diamond"),
    diagram=diagram,
    detail=detail,
    terms=("embedding", "mlp"),
    code={"embed": (":e",), "head": (":head",), "logit": (":return",)},
)
