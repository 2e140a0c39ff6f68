"""xDeepFM's diagram, and one filter over the products."""

import numpy as np

from explorer.draw import theme
from explorer.draw.cells import legend, matrix
from explorer.draw.figure import Figure
from explorer.draw.flow import CENTRE, card, column, row, sized
from explorer.draw.part import Part
from explorer.draw.scene import details
from explorer.draw.scene.overview import Stages, overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.pieces import after, scalar
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import Look
from explorer.draw.words import note, text
from explorer.models.xdeepfm.model import MAPS, XDeepFM, XDeepFmTrace


def diagram(scene: Scene) -> Figure:
    t, trace = scene.t, scene.trace(XDeepFmTrace)
    logits = {"xdeepfm.from_cin": trace.cin, "overview.from_values": trace.linear}
    logits |= {"overview.from_embeddings": trace.deep.logit} if trace.deep else {}

    def maps(stages: Stages, n: int) -> Part:
        of_layer = frames(trace.maps[n - 1])
        scale, name = theme.signed(of_layer), t("xdeepfm.layer", n=n)
        title = stages.heading(name, t("xdeepfm.maps"), "cin")
        numbers = column(*(sized(note(str(h + 1)), height=26) for h in range(MAPS)), gap=0)
        body = row(numbers, matrix(of_layer, scale, 120, 26, name), gap=3, wraps=False)
        return stages.stage(title, body, legend(scale, 88))

    def later(stages: Stages) -> list[Part]:
        ends = sorted({1, len(trace.maps)})
        return [*(maps(stages, n) for n in ends), stages.branches(logits)]

    about = column(text("Σ W_ij (X_i ⊙ e_j)", 20, maths=True), note(t("xdeepfm.remark"), most=330))
    below = card(row(about, row(*_filter(scene, 110), gap=12), gap=12, spread=True), tinted=True)
    return overview(scene, lambda stages: [stages.embeddings(trace.embeddings)], later, below=below)


def _filter(scene: Scene, side: float) -> list[Part]:
    """The first layer's largest map, summed over d. That turns each product into a dot product."""
    t, trace, fields = scene.t, scene.trace(XDeepFmTrace), scene.names.fields
    e, pooled = frames(trace.embeddings)[-1], frames(trace.pooled)[-1]
    h = int(np.abs(pooled[:MAPS]).argmax())
    filters = scene.models.of(XDeepFM)[-1].get_parameter("layers.0.filters").numpy()

    def square(name: str, values: np.ndarray) -> Part:
        scale = theme.signed(values)
        cells = matrix(values[None], scale, side, None, name, (fields, fields))
        return column(text(name, maths=True), cells, legend(scale, 88), gap=2, across=CENTRE)

    return [
        square("⟨e_i, e_j⟩", e @ e.T),
        after("⊙", square(t("xdeepfm.filter", h=h + 1), filters[h])),
        after("→ Σ =", scalar(t("xdeepfm.sum", h=h + 1), pooled[h])),
    ]


def detail(scene: Scene) -> Part:
    return details.titled(scene.t("xdeepfm.detail"), row(*_filter(scene, 104), gap=8))


PICTURES = Pictures(
    look=Look("#6A3D9A", "diamond"),
    diagram=diagram,
    detail=detail,
    terms=("embedding", "cin", "hadamard", "mlp", "linear"),
    code={
        "embed": (":e",),
        "cin": ("CinLayer.forward", ":x"),
        "head": (":pooled", ":cin", ":deep"),
        "logit": (":logit",),
    },
)
