"""FiBiNet as one diagram, filled with one impression's numbers."""

import numpy as np

from explorer.draw import theme
from explorer.draw.cells import gauge
from explorer.draw.figure import Figure
from explorer.draw.flow import row
from explorer.draw.part import Part, space
from explorer.draw.words import heading, label, note
from explorer.models.fibinet.model import FibinetTrace
from explorer.models.fibinet.pictures.arithmetic import bilinear_pair
from explorer.scene.overview import Stages, overview
from explorer.scene.scene import Scene, frames


def diagram(scene: Scene) -> Figure:
    trace = scene.trace(FibinetTrace)
    inputs = scene.formula("2·q·d" if trace.senet else "q·d").value
    return overview(
        scene,
        lambda stages: [stages.embeddings(trace.embeddings), _gates(stages, trace)],
        lambda stages: [_pairs(stages, trace), stages.head(trace.head, inputs)],
        trace.linear,
        bilinear_pair(scene),
    )


def _gates(stages: Stages, trace: FibinetTrace) -> Part:
    scene, t = stages.scene, stages.scene.t
    shape = f"{scene.count} → {scene.symbols['k']} → {scene.count}"
    title = heading(t("overview.gates"), shape if trace.senet else t("overview.off"), "senet")
    if trace.senet is None:
        return stages.by_field(title, lambda i: space())
    gates = frames(trace.senet.gates)
    scale = theme.gated(gates)

    def gate(i: int) -> Part:
        value = label(theme.each(gates[:, i]), name=f"gate {i}")
        return row(gauge(gates[:, i], scale, 70, 20), value, gap=5, wraps=False)

    return stages.by_field(title, gate).record("a", gates[-1], scene.names.fields)


def _pairs(stages: Stages, trace: FibinetTrace) -> Part:
    scene, t = stages.scene, stages.scene.t
    paths = {"p": trace.plain.pairs, "q": trace.gated}
    drawn = {name: frames(path) for name, path in paths.items() if path is not None}
    under = t("overview.pair_count", q=len(scene.pairs), d=scene.settings.model.dim)
    stage = stages.by_pair(
        heading(t("overview.pairs"), under, "bilinear"),
        np.stack(list(drawn.values()), axis=2),
        note(t("overview.halves")) if len(drawn) == 2 else None,
    )
    for name, values in drawn.items():
        stage.record(name, values[-1], scene.names.pairs)
    return stage
