"""FwFM, as the rest of the app knows it."""

from explorer.models.card import Card, Lineage
from explorer.models.fwfm.model import FwFM

CARD = Card(
    id="fwfm",
    title="FwFM",
    place=62,
    model=FwFM,
    formulas=lambda settings: {"embedding": "V·d", "linear": "V + 1", "pair_weights": "q"},
    multiply_adds=lambda settings: {"dots": "q·d", "pair_weights": "q"},
    activations=lambda settings: "3·F² + 4·q + 3·F·d",
    lineage=Lineage("fm", "r_ij ⟨e_i, e_j⟩", "Pan et al., 2018"),
    edits=("pairs",),
    rate=0.06,
)
