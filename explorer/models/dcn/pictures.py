"""DCN's diagram, and its first layer's arithmetic."""

from explorer.draw import theme
from explorer.draw.cells import legend, vector
from explorer.draw.figure import Figure
from explorer.draw.flow import card, column, row, table
from explorer.draw.part import Part
from explorer.draw.scene import details
from explorer.draw.scene.overview import Stages, overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.pieces import factor
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import Look
from explorer.draw.words import note, text
from explorer.models.dcn.model import DCN, DcnTrace


def diagram(scene: Scene) -> Figure:
    t, trace = scene.t, scene.trace(DcnTrace)
    logits = {"dcn.from_cross": trace.cross}
    logits |= {"overview.from_embeddings": trace.deep.logit} if trace.deep else {}

    def after_layer(stages: Stages, n: int) -> Part:
        name, (times, x) = t("dcn.layer", n=n), trace.layers[n - 1]
        title = stages.heading(name, f"x · w = {theme.number(float(times[-1, 0]))}", "cross")
        crossed = stages.vectors(title, x.view_as(trace.embeddings), name)
        return crossed.record("x · w", float(times[-1, 0]), [name])

    def later(stages: Stages) -> list[Part]:
        ends = (after_layer(stages, n) for n in sorted({1, len(trace.layers)}))
        return [stages.with_names(*ends), stages.branches(logits)]

    about = column(text("x ← x₀ (x · w) + b + x", 20), note(t("dcn.remark"), most=330))
    below = card(row(about, _first_layer(scene, 420), spread=True), tinted=True)
    return overview(scene, lambda stages: [stages.embeddings(trace.embeddings)], later, below=below)


def _first_layer(scene: Scene, width: float) -> Part:
    trace = scene.trace(DcnTrace)
    x_0, (times, x_1) = frames(trace.embeddings)[-1].ravel(), trace.layers[0]
    b, times_now = scene.models.of(DCN)[-1].get_parameter("layers.0.b"), float(times[-1, 0])
    lines = {
        f"x₀ × {factor(times_now)}": x_0 * times_now,
        "+ b": b.numpy(),
        "+ x₀": x_0,
        "= x₁": frames(x_1)[-1],
    }
    scale = theme.signed(*lines.values())
    strips = [[text(said), vector(v[None], scale, width, 20, said)] for said, v in lines.items()]
    return table([*strips, [None, legend(scale)]], "rl", pitch=26)


def detail(scene: Scene) -> Part:
    t = scene.t
    return details.titled(t("dcn.detail"), _first_layer(scene, 170), note(t("dcn.strips")))


PICTURES = Pictures(
    look=Look("#E8604C", "circle"),
    diagram=diagram,
    detail=detail,
    terms=("embedding", "cross", "dot", "mlp"),
    code={
        "embed": (":e", ":x_0"),
        "cross": ("VectorCross.forward", ":x"),
        "head": (":cross", ":deep"),
        "logit": (":return",),
    },
)
