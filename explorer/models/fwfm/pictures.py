"""FwFM's diagram, and its triangle of pair weights."""

import numpy as np

from explorer.draw import theme
from explorer.draw.figure import Figure
from explorer.draw.part import Part
from explorer.draw.scene import details
from explorer.draw.scene.overview import Stages, overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.pieces import after, block, scalar, worked_pair
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import Look
from explorer.models.fwfm.model import FwFM, FwfmTrace


def _weights(scene: Scene) -> np.ndarray:
    return scene.models.of(FwFM)[-1].r.numpy()


def diagram(scene: Scene) -> Figure:
    t, trace, q = scene.t, scene.trace(FwfmTrace), len(scene.pairs)
    e, dots, weighted = map(frames, trace[:3])

    def later(stages: Stages) -> list[Part]:
        title = stages.heading(t("fwfm.terms"), t("fwfm.terms_note", q=q), "pairs")
        pairs = stages.by_pair(title, weighted[:, :, None, None])
        pairs.record(t("fwfm.terms"), weighted[-1], scene.names.pairs)
        return [pairs, stages.sum(f"{q:,} → 1")]

    (i, j), scale = scene.pair, theme.signed(e)
    steps = [
        block(e[:, i], scale, "e_i"),
        after("·", block(e[:, j], scale, "e_j")),
        after("=", scalar("⟨e_i, e_j⟩", dots[-1, scene.place])),
        after("×", scalar("r_ij", _weights(scene)[scene.place])),
        after("=", scalar(t("fwfm.term"), weighted[-1, scene.place])),
    ]
    opened = worked_pair(scene, "r_ij ⟨e_i, e_j⟩", "pairs", t("fwfm.remark"), steps)
    return overview(
        scene, lambda stages: [stages.embeddings(trace.embeddings)], later, trace.linear, opened
    )


def detail(scene: Scene) -> Part:
    r = _weights(scene)
    return details.by_pair(scene, scene.t("fwfm.detail"), r, theme.signed(r))


PICTURES = Pictures(
    look=Look("#7A8B00", "triangle-up"),
    diagram=diagram,
    detail=detail,
    terms=("embedding", "pair", "dot", "fwfm", "linear"),
    code={
        "embed": (":e",),
        "pairs": (":dots", ":weighted"),
        "head": (":linear", ":return"),
        "logit": (":return",),
    },
)
