"""FM's diagram, and how much each pair's dot product varies."""

from explorer.draw import theme
from explorer.draw.figure import Figure
from explorer.draw.part import Part
from explorer.draw.scene import details
from explorer.draw.scene.overview import Stages, overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import Look
from explorer.models.fm.model import FM, FmTrace


def dot_products(stages: Stages, trace: FmTrace) -> Part:
    scene, t, dots = stages.scene, stages.scene.t, frames(trace.dots)
    title = stages.heading(t("fm.dots"), t("fm.dots_note", q=len(scene.pairs)), "pairs")
    pairs = stages.by_pair(title, dots[:, :, None, None])
    return pairs.record(t("fm.dots"), dots[-1], scene.names.pairs)


def diagram(scene: Scene) -> Figure:
    trace = scene.trace(FmTrace)
    return overview(
        scene,
        lambda stages: [stages.embeddings(trace.embeddings)],
        lambda stages: [dot_products(stages, trace), stages.sum(f"{len(scene.pairs):,} → 1")],
        trace.linear,
    )


def detail(scene: Scene) -> Part:
    spread = scene.models.of(FM)[-1].trace(details.sample(scene)).dots.std(dim=0).numpy()
    return details.by_pair(scene, scene.t("fm.detail"), spread, theme.gated(spread, least=0))


PICTURES = Pictures(
    look=Look("#757C88", "square"),
    diagram=diagram,
    detail=detail,
    terms=("embedding", "pair", "fm", "linear"),
    code={
        "embed": (":e",),
        "pairs": (":dots",),
        "head": (":linear", ":return"),
        "logit": (":return",),
    },
)
