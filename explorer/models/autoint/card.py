"""AutoInt, as the rest of the app knows it."""

from explorer.models.autoint.model import HEADS, JOINED, AutoInt
from explorer.models.card import Card, Lineage
from explorer.settings import ModelSettings


def formulas(settings: ModelSettings) -> dict[str, str]:
    later = settings.layers - 1
    layers = [f"4·{JOINED}·d", *[f"{later}·4·{JOINED}²"] * (later > 0)]
    return {"embedding": "V·d", "attention": " + ".join(layers), "head": f"{JOINED}·F + 1"}


def multiply_adds(settings: ModelSettings) -> dict[str, str]:
    later = [f"(L−1)·4·{JOINED}²·F"] * (settings.layers > 1)
    layers = [f"4·{JOINED}·F·d", *later, f"2·{JOINED}·L·F²"]
    return {"attention": " + ".join(layers), "head": f"{JOINED}·F"}


CARD = Card(
    id="autoint",
    title="AutoInt",
    place=80,
    model=AutoInt,
    formulas=formulas,
    multiply_adds=multiply_adds,
    activations=lambda settings: f"{10 * HEADS}·L·F² + {18 * JOINED}·L·F + 3·F·d",
    lineage=Lineage("afm", "softmax(Q Kᵀ) V", "Song et al., 2019"),
)
