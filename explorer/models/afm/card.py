"""AFM, as the rest of the app knows it."""

from explorer.models.afm.model import AFM, ATTENTION_UNITS
from explorer.models.card import Card, Lineage

CARD = Card(
    id="afm",
    title="AFM",
    place=64,
    model=AFM,
    formulas=lambda settings: {
        "embedding": "V·d",
        "linear": "V + 1",
        "attention": f"{ATTENTION_UNITS}·d + 2·{ATTENTION_UNITS}",
        "head": "d",
    },
    multiply_adds=lambda settings: {
        "attention": f"2·q·d + {ATTENTION_UNITS}·q·d + {ATTENTION_UNITS}·q",
        "head": "d",
    },
    activations=lambda settings: f"8·q·d + {3 * ATTENTION_UNITS}·q + 3·F·d",
    lineage=Lineage("fm", "a_ij (e_i ⊙ e_j)", "Xiao et al., 2017"),
    rate=0.06,
)
