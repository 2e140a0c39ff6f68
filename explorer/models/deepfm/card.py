"""DeepFM, as the rest of the app knows it."""

from explorer.draw.theme import Look
from explorer.layers.formulas import head_formula
from explorer.models.card import Card, Lineage
from explorer.models.deepfm.model import DeepFM
from explorer.models.deepfm.pictures import detail, diagram

CARD = Card(
    id="deepfm",
    title="DeepFM",
    place=66,
    model=DeepFM,
    formulas=lambda settings: {
        "embedding": "V·d",
        "linear": "V + 1",
        "head": head_formula("F·d", settings.hidden),
    },
    activations="3·F² + 3·q + 5·F·d",
    look=Look("#1F3A93", "circle"),
    diagram=diagram,
    lineage=Lineage("fm", "FM + MLP", "Guo et al., 2017", detail),
    code={
        "embed": (":fm",),
        "pairs": (":fm",),
        "head": (":deep", ":return"),
        "logit": (":return",),
    },
    terms=("embedding", "pair", "fm", "mlp", "linear"),
    edits=("pairs",),
    bypass=True,
)
