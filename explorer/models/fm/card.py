"""FM, as the rest of the app knows it."""

from explorer.draw.theme import Look
from explorer.models.card import Card, Lineage
from explorer.models.fm.fast import FastFM
from explorer.models.fm.model import FM
from explorer.models.fm.pictures import detail, diagram

CARD = Card(
    id="fm",
    title="FM",
    place=20,
    model=FM,
    fast=FastFM,
    formulas=lambda settings: {"embedding": "V·d", "linear": "V + 1"},
    activations="4·F·d + 3·F",
    look=Look("#757C88", "square"),
    diagram=diagram,
    lineage=Lineage("lr", "⟨e_i, e_j⟩", "Rendle, 2010", detail),
    code={
        "embed": (":e",),
        "pairs": (":dots",),
        "head": (":linear", ":return"),
        "logit": (":return",),
    },
    terms=("embedding", "pair", "fm", "linear"),
    edits=("pairs",),
)
