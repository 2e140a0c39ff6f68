"""FiBiNet, as the rest of the app knows it."""

from explorer.draw.theme import Look
from explorer.models.card import Card, head_formula
from explorer.models.fibinet.fast import FastFiBiNet
from explorer.models.fibinet.model import FiBiNet
from explorer.models.fibinet.pictures.diagram import diagram
from explorer.settings import ModelSettings

MATRICES = {"all": "d²", "each": "F·d²", "interaction": "q·d²"}  # the weights of one set of W
LOOKS = {
    "all": Look("#009E73", "circle"),
    "each": Look("#3D9BD6", "square"),
    "interaction": Look("#E69F00", "diamond"),
}


def formulas(settings: ModelSettings) -> dict[str, str]:
    parts = {"embedding": "V·d"}
    if settings.linear:
        parts["linear"] = "V + 1"
    if settings.senet:
        parts["senet"] = "2·F·k + k + F" if settings.senet_bias else "2·F·k"
    if settings.bilinear:
        sets = "2·" if settings.senet and not settings.shared_w else ""
        parts["bilinear"] = sets + MATRICES[settings.sharing]
    if settings.head == "deep":
        parts["head"] = head_formula("2·q·d" if settings.senet else "q·d", settings.hidden)
    return parts


CARD = Card(
    id="fibinet",
    title="FiBiNet",
    place=40,
    model=FiBiNet,
    fast=FastFiBiNet,
    formulas=formulas,
    activations="3·sets·q·d + 2·sets·products·d + 2·q·d + 3·q + 4·F·d",
    look=LOOKS["all"],
    mode_looks=LOOKS,
    diagram=diagram,
    terms=("embedding", "pair", "gate", "bilinear", "hadamard", "mlp"),
    edits=("gates", "pairs"),
    shallow_rate=0.06,
    takes_away={
        ("senet", False): ("ratio", "gate", "senet_bias", "senet_start", "shared_w"),
        ("senet_bias", False): ("senet_start",),
        ("bilinear", False): ("sharing", "shared_w"),
        ("head", "shallow"): ("hidden", "dropout"),
    },
)
