"""DeepFM's diagram, and what each of its branches carries."""

import numpy as np
from torch import Tensor

from explorer.draw.figure import Figure
from explorer.draw.part import Part
from explorer.draw.scene import details
from explorer.draw.scene.overview import overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.scene import Scene
from explorer.draw.theme import Look
from explorer.draw.words import text
from explorer.models.deepfm.model import DeepFM, DeepFmTrace
from explorer.models.fm.pictures import dot_products


def _branches(trace: DeepFmTrace) -> dict[str, Tensor]:
    return {
        "deepfm.from_dots": trace.fm.dots.sum(dim=-1),
        "overview.from_embeddings": trace.deep.logit,
        "overview.from_values": trace.fm.linear,
    }


def diagram(scene: Scene) -> Figure:
    trace = scene.trace(DeepFmTrace)
    return overview(
        scene,
        lambda stages: [stages.embeddings(trace.fm.embeddings)],
        lambda stages: [dot_products(stages, trace.fm), stages.branches(_branches(trace))],
        below=text(scene.t("deepfm.paths")),
    )


def detail(scene: Scene) -> Part:
    """A branch's covariance with the logit, over the logit's variance. These add up to 1."""
    t, trace = scene.t, scene.models.of(DeepFM)[-1].trace(details.sample(scene))
    branches = _branches(trace)
    covariances = np.cov([trace.logit.numpy(), *(one.numpy() for one in branches.values())])[0]
    shares = dict(zip(map(t, branches), covariances[1:] / covariances[0], strict=True))
    under = t("deepfm.shares", count=len(trace.logit))
    return details.bars(t("deepfm.detail"), shares, 1, "z.0%", under)


PICTURES = Pictures(
    look=Look("#1F3A93", "circle"),
    diagram=diagram,
    detail=detail,
    terms=("embedding", "pair", "fm", "mlp", "linear"),
    layer="head",
    code={
        "embed": (":fm",),
        "pairs": (":fm",),
        "head": (":deep", ":return"),
        "logit": (":return",),
    },
)
