"""LR, as the rest of the app knows it."""

from explorer.models.card import Card
from explorer.models.lr.fast import FastLR
from explorer.models.lr.model import LR

CARD = Card(
    id="lr",
    title="LR",
    place=10,
    model=LR,
    fast=FastLR,
    formulas=lambda settings: {"linear": "V + 1"},
    activations="3·F",
)
