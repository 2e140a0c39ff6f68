"""TFNet, as the rest of the app knows it."""

from explorer.layers.formulas import head_formula, head_multiply_adds
from explorer.models.card import Card, Lineage
from explorer.models.tfnet.fast import FastTFNet
from explorer.models.tfnet.model import TFNet
from explorer.settings import ModelSettings


def formulas(settings: ModelSettings) -> dict[str, str]:
    parts = {"embedding": "V·d", "linear": "V + 1", "tensor": "2·m·d² + q"}
    if settings.head == "deep":
        parts["head"] = " + ".join(head_formula(inputs, settings.hidden) for inputs in ("m", "F·d"))
    return parts


def multiply_adds(settings: ModelSettings) -> dict[str, str]:
    parts = {"tensor": "2·m·(F−1)·d² + 2·m·q·d + 2·m·q"}
    if settings.head == "deep":
        parts["head"] = " + ".join(head_multiply_adds(x, settings.hidden) for x in ("m", "F·d"))
    return parts


CARD = Card(
    id="tfnet",
    title="TFNet",
    place=50,
    model=TFNet,
    fast=FastTFNet,
    formulas=formulas,
    multiply_adds=multiply_adds,
    activations=lambda settings: "16·q·m + 6·F·m·d + 4·F·d",
    lineage=Lineage("fwfm", "g e_iᵀ T[k] e_j", "Wu et al., 2020"),
    edits=("slices", "pairs"),
    bypass=True,
    pair_gates="tensor.control",
    shallow_rate=0.06,
    takes_away={("head", "shallow"): ("hidden", "dropout")},
)
