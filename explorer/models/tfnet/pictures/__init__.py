"""TFNet as one diagram, filled with one impression's numbers."""

from explorer.draw import theme
from explorer.draw.cells import swatch
from explorer.draw.figure import Figure
from explorer.draw.flow import row
from explorer.draw.part import Part
from explorer.draw.pen import Pen, Rect
from explorer.draw.scene import details
from explorer.draw.scene.overview import Stages, overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import Look
from explorer.draw.triangle import Grid
from explorer.draw.words import note
from explorer.models.tfnet.model import TfnetTrace
from explorer.models.tfnet.pictures.arithmetic import slice_pair


def diagram(scene: Scene) -> Figure:
    trace = scene.trace(TfnetTrace)
    return overview(
        scene,
        lambda stages: [stages.embeddings(trace.embeddings)],
        lambda stages: [_scores(stages, trace), _pool(stages, trace), _branches(stages, trace)],
        opened=slice_pair(scene),
    )


def _scores(stages: Stages, trace: TfnetTrace) -> Part:
    scene, t = stages.scene, stages.scene.t
    scores, control = frames(trace.tensor.scores), trace.tensor.control[-1].numpy()
    top = theme.gated(control, least=0).high

    def control_gates(pen: Pen, grid: Grid) -> None:
        for cell, pair in stages.cells(grid):
            length = cell.width * control[scene.pairs[pair]] / top
            pen.rect(Rect(cell.x, cell.bottom - 6, length, 6), theme.PURPLE, class_="mark")

    under = t("overview.score_count", q=len(scene.pairs), m=scene.settings.model.slices)
    key = row(swatch(theme.PURPLE, 20, 6), note(t("overview.control")))
    title = stages.heading(t("overview.slices"), under, "scores", "tfnet")
    stage = stages.by_pair(title, scores[:, :, None], key, control_gates)
    return stage.record("S", scores[-1], scene.names.pairs).record(
        "g_c", control, scene.names.pairs
    )


def _pool(stages: Stages, trace: TfnetTrace) -> Part:
    return stages.pooled(stages.scene.t("overview.pooled"), "m", trace.tensor.pooled, "s_h")


def _branches(stages: Stages, trace: TfnetTrace) -> Part:
    logits = {"overview.from_embeddings": trace.deep.logit} if trace.deep else {}
    logits["overview.from_pairs" if trace.deep else "overview.from_sum"] = trace.head.logit
    return stages.branches(logits | {"overview.from_values": trace.linear})


def detail(scene: Scene) -> Part:
    control = scene.trace(TfnetTrace).tensor.control[-1].numpy()
    return details.by_pair(scene, scene.t("tfnet.detail"), control, theme.gated(control, least=0))


PICTURES = Pictures(
    look=Look("#C2538F", "triangle-up"),
    diagram=diagram,
    detail=detail,
    page="tfnet",
    terms=("embedding", "pair", "slice", "adaptive", "control", "mlp"),
    layer="scores",
    code={
        "embed": (":e",),
        "adaptive": ("TensorLayer.trace:affinity", "TensorLayer.trace:adaptive"),
        "scores": ("TensorLayer.through", "TensorLayer.trace:ungated", "TensorLayer.trace:scores"),
        "slice": ("TensorLayer.trace:ungated", "TensorLayer.trace:scores"),
        "pool": ("TensorLayer.trace:control", "TensorLayer.trace:pooled"),
        "head": (":head", ":deep", ":linear"),
        "logit": (":logit",),
    },
)
