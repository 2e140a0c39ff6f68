"""The MLP, as the rest of the app knows it."""

from explorer.draw.theme import Look
from explorer.layers.formulas import head_formula
from explorer.models.card import Card, Lineage
from explorer.models.mlp.fast import FastMLP
from explorer.models.mlp.model import MLP
from explorer.models.mlp.pictures import detail, diagram

CARD = Card(
    id="mlp",
    title="MLP",
    place=30,
    model=MLP,
    fast=FastMLP,
    formulas=lambda settings: {"embedding": "V·d", "head": head_formula("F·d", settings.hidden)},
    activations="3·F·d",
    look=Look("#484E59", "diamond"),
    diagram=diagram,
    lineage=Lineage("", "ReLU(W x + b)", "Rumelhart et al., 1986", detail),
    code={"embed": (":e",), "head": (":head",), "logit": (":return",)},
    terms=("embedding", "mlp"),
)
