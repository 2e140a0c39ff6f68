"""DCN-V2's diagram."""

import numpy as np

from explorer.draw import theme
from explorer.draw.cells import legend, matrix
from explorer.draw.figure import Figure
from explorer.draw.flow import painted, row
from explorer.draw.part import Part
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene import details
from explorer.draw.scene.overview import Stages, overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import Look
from explorer.draw.words import note, text
from explorer.models.dcn_v2.model import DcnV2, DcnV2Trace


def diagram(scene: Scene) -> Figure:
    t, trace = scene.t, scene.trace(DcnV2Trace)
    logits = {"dcn_v2.from_cross": trace.cross}
    logits |= {"overview.from_embeddings": trace.deep.logit} if trace.deep else {}

    def later(stages: Stages) -> list[Part]:
        title = stages.heading(
            t("dcn_v2.crossed"), t("dcn_v2.layers", count=len(trace.crossed)), "cross"
        )
        crossed = stages.vectors(title, trace.crossed[-1], "x_L")
        return [stages.with_names(_blocks(stages), crossed), stages.branches(logits)]

    equation = text("x ← x₀ ⊙ (W x + b) + x", 20)
    below = row(equation, note(t("dcn_v2.equation")), gap=20)
    return overview(scene, lambda stages: [stages.embeddings(trace.embeddings)], later, below=below)


def _blocks(stages: Stages) -> Part:
    """The first layer's W, for the fields that are drawn."""
    scene, fields, d = stages.scene, stages.fields, stages.scene.settings.model.dim
    whole = scene.models.of(DcnV2).each(lambda model: model.get_parameter("layers.0.dense.weight"))
    entries = (np.array(fields)[:, None] * d + np.arange(d)).ravel()
    w = whole.numpy()[:, entries][:, :, entries]
    scale = theme.signed(w)

    def borders(pen: Pen, at: Rect) -> None:
        for share in np.linspace(0, 1, len(fields) + 1).tolist():
            x, y = at.x + share * at.width, at.y + share * at.height
            pen.line((x, at.y), (x, at.bottom), stroke=theme.MUTED)
            pen.line((at.x, y), (at.right, y), stroke=theme.MUTED)

    width = min(stages.pitch * len(fields), 220)
    picture = painted(matrix(w, scale, width, stages.pitch / d), borders).record("W", w[-1])
    key = "blocks" if len(fields) == scene.count else "some_blocks"
    under = scene.t(f"dcn_v2.{key}", shown=len(fields), fields=scene.count, d=d)
    return stages.stage(
        stages.heading(scene.t("dcn_v2.matrix"), under, "cross"), picture, legend(scale, 88)
    )


def detail(scene: Scene) -> Part:
    w = scene.models.of(DcnV2)[-1].get_parameter("layers.0.dense.weight").numpy()
    blocks = w.reshape(scene.count, -1, scene.count, len(w) // scene.count)
    sizes = np.linalg.norm(blocks, axis=(1, 3))
    return details.by_two_fields(
        scene, scene.t("dcn_v2.detail"), sizes, theme.gated(sizes, least=0)
    )


PICTURES = Pictures(
    look=Look("#B2182B", "square"),
    diagram=diagram,
    detail=detail,
    terms=("embedding", "cross", "hadamard", "mlp"),
    code={
        "embed": (":e", ":x_0"),
        "cross": ("CrossLayer.forward", ":x"),
        "head": (":cross", ":deep"),
        "logit": (":return",),
    },
)
