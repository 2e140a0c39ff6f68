"""LR, as the rest of the app knows it."""

from explorer.draw.theme import Look
from explorer.models.card import Card, Lineage
from explorer.models.lr.fast import FastLR
from explorer.models.lr.model import LR
from explorer.models.lr.pictures import detail, diagram

CARD = Card(
    id="lr",
    title="LR",
    place=10,
    model=LR,
    fast=FastLR,
    formulas=lambda settings: {"linear": "V + 1"},
    activations="3·F",
    look=Look("#9AA0AA", "circle"),
    diagram=diagram,
    lineage=Lineage("", "Σ w_i", "Cox, 1958", detail),
    code={"weights": (":return",), "head": (":return",), "logit": (":return",)},
    terms=("lr",),
)
