"""AutoInt's diagram, and who attends to whom."""

import numpy as np

from explorer.draw import theme
from explorer.draw.cells import legend, matrix
from explorer.draw.figure import Figure
from explorer.draw.flow import row
from explorer.draw.part import Part
from explorer.draw.scene import details
from explorer.draw.scene.overview import Stages, overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import Look
from explorer.draw.words import note, text
from explorer.models.autoint.model import HEADS, JOINED, AutoIntTrace


def _attention(scene: Scene) -> np.ndarray:
    """The first head of the first layer, [field, field]."""
    return frames(scene.trace(AutoIntTrace).layers[0].attention)[-1, 0]


def diagram(scene: Scene) -> Figure:
    t, trace, alpha = scene.t, scene.trace(AutoIntTrace), _attention(scene)
    scale, fields = theme.gated(alpha, least=0), scene.names.fields

    def later(stages: Stages) -> list[Part]:
        shown = alpha[np.ix_(stages.fields, stages.fields)]
        square = matrix(shown[None], scale, min(stages.pitch * len(shown), 244), stages.pitch)
        title = stages.heading(t("autoint.attention"), t("autoint.head", heads=HEADS), "attention")
        attention = stages.stage(
            title, square.record("α", alpha, fields, fields), legend(scale, 88)
        )
        title = stages.heading(t("autoint.mixed"), t("autoint.layer", n=len(trace.layers)), "mixed")
        mixed = stages.vectors(title, trace.layers[-1].x, t("autoint.mixed"))
        inputs = scene.count * JOINED
        output = stages.sum(f"{inputs:,} → 1", "Σ w·e").record(t("figure.csv.inputs"), inputs)
        return [stages.with_names(attention), stages.with_names(mixed), output]

    equation = text("e ← ReLU(softmax(Q Kᵀ) V + W e)", 20)
    below = row(equation, note(t("autoint.remark"), most=620), gap=20)
    return overview(scene, lambda stages: [stages.embeddings(trace.embeddings)], later, below=below)


def detail(scene: Scene) -> Part:
    alpha = _attention(scene)
    return details.by_two_fields(
        scene, scene.t("autoint.detail"), alpha, theme.gated(alpha, least=0)
    )


PICTURES = Pictures(
    look=Look("#2E7D32", "diamond"),
    diagram=diagram,
    detail=detail,
    terms=("embedding", "attention", "autoint", "softmax", "relu"),
    code={
        "embed": (":e",),
        "attention": ("Interacting.forward:q", "Interacting.forward:attention"),
        "mixed": ("Interacting.forward:mixed", "Interacting.forward:y"),
        "head": (":joined", ":return"),
        "logit": (":return",),
    },
)
