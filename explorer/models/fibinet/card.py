"""FiBiNet, as the rest of the app knows it."""

from torch import Tensor

from explorer.models.card import Card, Effect, Lineage
from explorer.models.fibinet.fast import FastFiBiNet
from explorer.models.fibinet.formulas import activations, formulas, multiply_adds
from explorer.models.fibinet.model import FiBiNet, bottleneck


def field_gates(model: FiBiNet, ids: Tensor) -> Tensor | None:
    return None if model.senet is None else model.senet.trace(model.embedding(ids)).gates


CARD = Card(
    id="fibinet",
    title="FiBiNet",
    place=40,
    model=FiBiNet,
    fast=FastFiBiNet,
    formulas=formulas,
    multiply_adds=multiply_adds,
    activations=activations,
    effects={"ratio": Effect("k", bottleneck)},
    field_gates=field_gates,
    lineage=Lineage("fm", "(a_i e_i W) ⊙ a_j e_j", "Huang et al., 2019"),
    edits=("gates", "pairs"),
    shallow_rate=0.06,
    takes_away={
        ("senet", False): ("ratio", "gate", "senet_bias", "senet_start", "shared_w"),
        ("senet_bias", False): ("senet_start",),
        ("bilinear", False): ("sharing", "shared_w"),
        ("bilinear", "gated"): ("shared_w",),
        ("head", "shallow"): ("hidden", "dropout"),
    },
)
