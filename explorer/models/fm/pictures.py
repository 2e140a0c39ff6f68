"""FM's diagram."""

from explorer.draw.figure import Figure
from explorer.draw.part import Part
from explorer.models.fm.model import FmTrace
from explorer.scene.overview import Stages, overview
from explorer.scene.scene import Scene, frames


def diagram(scene: Scene) -> Figure:
    t, trace, q = scene.t, scene.trace(FmTrace), len(scene.pairs)

    def later(stages: Stages) -> list[Part]:
        dots, title = (
            frames(trace.dots),
            stages.heading(t("fm.dots"), t("fm.dots_note", q=q), "pairs"),
        )
        pairs = stages.by_pair(title, dots[:, :, None, None])
        return [pairs.record(t("fm.dots"), dots[-1], scene.names.pairs), stages.sum(f"{q:,} → 1")]

    return overview(
        scene, lambda stages: [stages.embeddings(trace.embeddings)], later, trace.linear
    )
