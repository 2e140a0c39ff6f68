"""FiBiNet++, as the rest of the app knows it."""

from explorer.layers.formulas import head_formula, head_multiply_adds
from explorer.models.card import Card, Lineage
from explorer.models.fibinet.card import CARD as FIBINET
from explorer.models.fibinet.formulas import MATRICES, PRODUCTS, PROJECTED
from explorer.models.fibinet_plus.fast import FastFiBiNetPlus
from explorer.models.fibinet_plus.model import COMPRESSED, GROUPS, FiBiNetPlus
from explorer.settings import ModelSettings


def formulas(settings: ModelSettings) -> dict[str, str]:
    z = 2 * min(GROUPS, settings.dim)  # what one field is squeezed to
    return {
        "embedding": "V·d + 2·d",
        "senet": f"{z * z}·F·k + {z}·k·F·d + 2·d",
        "bilinear": f"{MATRICES[settings.sharing]} + {COMPRESSED}·q + {COMPRESSED}",
        "head": f"{COMPRESSED}·h₁ + {head_formula('F·d', settings.hidden)}",
    }


def multiply_adds(settings: ModelSettings) -> dict[str, str]:
    z = 2 * min(GROUPS, settings.dim)
    return {
        "embedding": "F·d",  # the scale of its normalisation
        "senet": f"{z * z}·F·k + {z}·k·F·d + 2·F·d",
        "bilinear": f"{PROJECTED[settings.sharing]}·d² + q·d + {COMPRESSED}·q",
        "head": f"{COMPRESSED}·h₁ + {head_multiply_adds('F·d', settings.hidden)}",
    }


CARD = Card(
    id="fibinet++",
    title="FiBiNet++",
    place=60,
    model=FiBiNetPlus,
    fast=FastFiBiNetPlus,
    formulas=formulas,
    multiply_adds=multiply_adds,
    activations=lambda settings: f"4·q·d + 2·{PRODUCTS[settings.sharing]}·d + 2·q + 16·F·d + 150",
    effects=FIBINET.effects,
    lineage=Lineage("fibinet", "e_i W e_jᵀ → 50", "Zhang et al., 2022"),
    edits=("pairs",),
)
