"""DeepFM, as the rest of the app knows it."""

from explorer.layers.formulas import head_formula, head_multiply_adds
from explorer.models.card import Card, Lineage
from explorer.models.deepfm.model import DeepFM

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
    multiply_adds=lambda settings: {
        "dots": "q·d",
        "head": head_multiply_adds("F·d", settings.hidden),
    },
    activations=lambda settings: "3·F² + 3·q + 5·F·d",
    lineage=Lineage("fm", "FM + MLP", "Guo et al., 2017"),
    edits=("pairs",),
    bypass=True,
)
