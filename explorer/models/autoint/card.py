"""AutoInt, as the rest of the app knows it."""

from explorer.draw.theme import Look
from explorer.models.autoint.model import HEADS, JOINED, AutoInt
from explorer.models.autoint.pictures import detail, diagram
from explorer.models.card import Card, Lineage
from explorer.settings import ModelSettings


def formulas(settings: ModelSettings) -> dict[str, str]:
    later = settings.get("layers") - 1
    layers = [f"4·{JOINED}·d", *[f"{later}·4·{JOINED}²"] * (later > 0)]
    return {"embedding": "V·d", "attention": " + ".join(layers), "head": f"{JOINED}·F + 1"}


CARD = Card(
    id="autoint",
    title="AutoInt",
    place=80,
    model=AutoInt,
    formulas=formulas,
    activations=f"{12 * HEADS}·L·F² + {24 * JOINED}·L·F + 3·F·d",
    look=Look("#2E7D32", "diamond"),
    diagram=diagram,
    lineage=Lineage("afm", "softmax(Q Kᵀ) V", "Song et al., 2019", detail),
    code={
        "embed": (":e",),
        "attention": ("Interacting.forward:q", "Interacting.forward:attention"),
        "mixed": ("Interacting.forward:mixed", "Interacting.forward:return"),
        "head": (":return",),
        "logit": (":return",),
    },
    terms=("embedding", "attention", "autoint", "softmax", "relu"),
)
