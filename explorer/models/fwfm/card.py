"""FwFM, as the rest of the app knows it."""

from explorer.draw.theme import Look
from explorer.models.card import Card, Lineage
from explorer.models.fwfm.model import FwFM
from explorer.models.fwfm.pictures import detail, diagram

CARD = Card(
    id="fwfm",
    title="FwFM",
    place=62,
    model=FwFM,
    formulas=lambda settings: {"embedding": "V·d", "linear": "V + 1", "pair_weights": "q"},
    activations="3·F² + 4·q + 3·F·d",
    look=Look("#7A8B00", "triangle-up"),
    diagram=diagram,
    lineage=Lineage("fm", "r_ij ⟨e_i, e_j⟩", "Pan et al., 2018", detail),
    code={
        "embed": (":e",),
        "pairs": (":dots", ":weighted"),
        "head": (":linear", ":return"),
        "logit": (":return",),
    },
    terms=("embedding", "pair", "dot", "fwfm", "linear"),
    edits=("pairs",),
    rate=0.06,
)
