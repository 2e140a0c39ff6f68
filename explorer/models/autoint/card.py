"""AutoInt, as the rest of the app knows it."""

from explorer.models.autoint.model import HEADS, JOINED, AutoInt
from explorer.models.card import Card, Lineage
from explorer.settings import ModelSettings


def formulas(settings: ModelSettings) -> dict[str, str]:
    later = settings.layers - 1
    layers = [f"4·{JOINED}·d", *[f"{later}·4·{JOINED}²"] * (later > 0)]
    return {"embedding": "V·d", "attention": " + ".join(layers), "head": f"{JOINED}·F + 1"}


CARD = Card(
    id="autoint",
    title="AutoInt",
    place=80,
    model=AutoInt,
    formulas=formulas,
    activations=lambda settings: f"{12 * HEADS}·L·F² + {24 * JOINED}·L·F + 3·F·d",
    lineage=Lineage("afm", "softmax(Q Kᵀ) V", "Song et al., 2019"),
)
