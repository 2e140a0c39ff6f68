"""DCN's diagram, and its first layer's arithmetic."""

from explorer.draw import theme
from explorer.draw.cells import legend, vector
from explorer.draw.figure import Figure
from explorer.draw.flow import card, column, row, table
from explorer.draw.part import Part
from explorer.draw.words import note, text
from explorer.models.dcn.model import DCN, DcnTrace
from explorer.scene import details
from explorer.scene.overview import Stages, overview
from explorer.scene.pieces import factor
from explorer.scene.scene import Scene, frames


def diagram(scene: Scene) -> Figure:
    t, trace = scene.t, scene.trace(DcnTrace)
    logits = {"dcn.from_cross": trace.cross}
    logits |= {"overview.from_embeddings": trace.deep.logit} if trace.deep else {}

    def later(stages: Stages) -> list[Part]:
        crossed = [
            stages.vectors(
                stages.heading(t("dcn.layer", n=n), t("dcn.factor", factor=own), "cross"),
                trace.layers[n - 1].x.view_as(trace.embeddings),
                t("dcn.layer", n=n),
            )
            for n in sorted({1, len(trace.layers)})
            for own in [theme.number(float(trace.layers[n - 1].factor[-1, 0]))]
        ]
        return [stages.with_names(*crossed), stages.branches(logits)]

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
