"""The MLP, as the rest of the app knows it."""

from explorer.models.card import Card, head_formula
from explorer.models.mlp.fast import FastMLP
from explorer.models.mlp.model import MLP

CARD = Card(
    id="mlp",
    title="MLP",
    place=30,
    model=MLP,
    fast=FastMLP,
    formulas=lambda settings: {"embedding": "V·d", "head": head_formula("F·d", settings.hidden)},
    activations="3·F·d",
)
