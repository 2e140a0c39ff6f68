"""The MLP's diagram."""

from explorer.draw.figure import Figure
from explorer.models.mlp.model import MlpTrace
from explorer.scene.overview import overview
from explorer.scene.scene import Scene


def diagram(scene: Scene) -> Figure:
    trace = scene.trace(MlpTrace)
    return overview(
        scene,
        lambda stages: [stages.embeddings(trace.embeddings)],
        lambda stages: [stages.head(trace.head, scene.formula("F·d").value)],
    )
