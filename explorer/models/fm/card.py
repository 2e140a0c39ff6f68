"""FM, as the rest of the app knows it."""

from explorer.models.card import Card, Lineage
from explorer.models.fm.fast import FastFM
from explorer.models.fm.model import FM

CARD = Card(
    id="fm",
    title="FM",
    place=20,
    model=FM,
    fast=FastFM,
    formulas=lambda settings: {"embedding": "V·d", "linear": "V + 1"},
    multiply_adds=lambda settings: {"dots": "q·d"},
    activations=lambda settings: "4·F·d + 3·F",
    lineage=Lineage("lr", "⟨e_i, e_j⟩", "Rendle, 2010"),
    edits=("pairs",),
)
