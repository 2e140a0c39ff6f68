"""The MLP, as the rest of the app knows it."""

from explorer.layers.formulas import head_formula, head_multiply_adds
from explorer.models.card import Card, Lineage
from explorer.models.mlp.fast import FastMLP
from explorer.models.mlp.model import MLP

CARD = Card(
    id="mlp",
    title="MLP",
    place=30,
    model=MLP,
    fast=FastMLP,
    formulas=lambda settings: {"embedding": "V·d", "head": head_formula("F·d", settings.hidden)},
    multiply_adds=lambda settings: {"head": head_multiply_adds("F·d", settings.hidden)},
    activations=lambda settings: "3·F·d",
    lineage=Lineage("", "ReLU(W x + b)", "Rumelhart et al., 1986"),
)
