"""LR, as the rest of the app knows it."""

from explorer.models.card import Card, Lineage
from explorer.models.lr.fast import FastLR
from explorer.models.lr.model import LR

CARD = Card(
    id="lr",
    title="LR",
    place=10,
    model=LR,
    fast=FastLR,
    formulas=lambda settings: {"linear": "V + 1"},
    multiply_adds=lambda settings: {},
    activations=lambda settings: "3·F",
    lineage=Lineage("", "Σ w_i", "Cox, 1958"),
)
