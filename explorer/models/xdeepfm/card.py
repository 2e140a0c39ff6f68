"""xDeepFM, as the rest of the app knows it."""

from explorer.layers.formulas import head_formula, head_multiply_adds
from explorer.models.card import Card, Lineage
from explorer.models.xdeepfm.model import MAPS, XDeepFM
from explorer.settings import ModelSettings


def formulas(settings: ModelSettings) -> dict[str, str]:
    later = settings.layers - 1
    mlp = [head_formula("F·d", settings.hidden)] * (settings.head == "deep")
    return {
        "embedding": "V·d",
        "linear": "V + 1",
        "cin": " + ".join([f"{MAPS}·F²", *[f"{later}·{MAPS}²·F"] * (later > 0)]),
        "head": " + ".join([f"{MAPS}·L", *mlp]),
    }


def multiply_adds(settings: ModelSettings) -> dict[str, str]:
    later = [f"(L−1)·{MAPS}·F·d + (L−1)·{MAPS}²·F·d"] * (settings.layers > 1)
    mlp = [head_multiply_adds("F·d", settings.hidden)] * (settings.head == "deep")
    return {
        "cin": " + ".join([f"F²·d + {MAPS}·F²·d", *later]),
        "head": " + ".join([f"{MAPS}·L", *mlp]),
    }


CARD = Card(
    id="xdeepfm",
    title="xDeepFM",
    place=67,
    model=XDeepFM,
    formulas=formulas,
    multiply_adds=multiply_adds,
    activations=lambda settings: f"{5 * MAPS}·F·d + {5 * MAPS**2}·(L−1)·d + 3·F·d",
    lineage=Lineage("deepfm", "Σ W_ij (X_i ⊙ e_j)", "Lian et al., 2018"),
    rate=0.06,
    takes_away={("head", "shallow"): ("hidden", "dropout")},
)
