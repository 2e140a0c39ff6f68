"""FiBiNet++'s diagram."""

from explorer.draw.figure import Figure
from explorer.draw.part import Part
from explorer.draw.scene import details
from explorer.draw.scene.overview import Stages, overview
from explorer.draw.scene.pictures import Pictures
from explorer.draw.scene.scene import Scene, frames
from explorer.draw.theme import Look
from explorer.draw.words import text
from explorer.models.fibinet_plus.model import COMPRESSED, FibinetPlusTrace


def diagram(scene: Scene) -> Figure:
    t, trace = scene.t, scene.trace(FibinetPlusTrace)

    def later(stages: Stages) -> list[Part]:
        scores = frames(trace.scores)
        under = t("fibinet_plus.scores_note", q=len(scene.pairs), size=COMPRESSED)
        pairs = stages.by_pair(
            stages.heading(t("fibinet_plus.scores"), under, "pairs"), scores[:, :, None, None]
        )
        pairs.record("P", scores[-1], scene.names.pairs).record("H", frames(trace.compressed)[-1])
        pairs.record(t("figure.csv.sizes"), COMPRESSED, ["H"])
        title = stages.heading(t("fibinet_plus.weights"), t("fibinet_plus.weights_note"), "gates")
        weights = stages.with_names(stages.vectors(title, trace.senet_plus.weights, "A"))
        return [pairs, weights, stages.head(trace.head, scene.formula(f"{COMPRESSED} + F·d").value)]

    paths = text(t("fibinet_plus.paths"))
    return overview(scene, lambda stages: [stages.embeddings(trace.embeddings)], later, below=paths)


def detail(scene: Scene) -> Part:
    t, formulas = scene.t, {"FiBiNet": "2·q·d", "FiBiNet++": f"{COMPRESSED} + F·d"}
    inputs = {name: scene.formula(formula).value for name, formula in formulas.items()}
    under = t("fibinet_plus.grows", **dict(zip(("old", "new"), formulas.values(), strict=True)))
    return details.bars(t("fibinet_plus.detail"), inputs, max(inputs.values()), ",", under)


PICTURES = Pictures(
    look=Look("#8C510A", "triangle-down"),
    diagram=diagram,
    detail=detail,
    terms=("embedding", "pair", "plus", "mlp"),
    code={
        "embed": (":e", ":v"),
        "pairs": (":scores", ":compressed"),
        "gates": ("SenetPlus.trace",),
        "head": (":head",),
        "logit": (":return",),
    },
)
