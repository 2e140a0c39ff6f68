"""FiBiNet, as the rest of the app knows it."""

from explorer.draw.theme import Look
from explorer.models.card import Card, Lineage
from explorer.models.fibinet.fast import FastFiBiNet
from explorer.models.fibinet.formulas import formulas
from explorer.models.fibinet.model import FiBiNet
from explorer.models.fibinet.pictures.diagram import detail, diagram

LOOKS = {
    "all": Look("#009E73", "circle"),
    "each": Look("#3D9BD6", "square"),
    "interaction": Look("#E69F00", "diamond"),
}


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
    lineage=Lineage("fm", "(a_i e_i W) ⊙ a_j e_j", "Huang et al., 2019", detail, "bilinear"),
    code={
        "embed": (":e",),
        "gates": ("Senet.trace",),
        "squeeze": ("Senet.trace:z",),
        "excite": ("Senet.trace:hidden",),
        "gate": ("Senet.trace:a",),
        "scaled": ("Senet.trace:return",),
        "plain": ("Bilinear.trace", ":plain"),
        "gated": (":senet", ":gated"),
        "bilinear": ("Bilinear.trace",),
        "head": (":paths", ":head"),
        "logit": (":linear", ":logit"),
    },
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
