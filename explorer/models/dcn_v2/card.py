"""DCN-V2, as the rest of the app knows it."""

from explorer.layers.formulas import head_formula, head_multiply_adds
from explorer.models.card import Card, Lineage
from explorer.models.dcn_v2.model import DcnV2
from explorer.settings import ModelSettings


def formulas(settings: ModelSettings) -> dict[str, str]:
    rest = head_formula("F·d", settings.hidden) if settings.head == "deep" else "1"
    return {"embedding": "V·d", "cross": "L·F²·d² + L·F·d", "head": f"F·d + {rest}"}


def multiply_adds(settings: ModelSettings) -> dict[str, str]:
    mlp = [head_multiply_adds("F·d", settings.hidden)] * (settings.head == "deep")
    return {"cross": "L·F²·d² + L·F·d", "head": " + ".join(["F·d", *mlp])}


CARD = Card(
    id="dcn-v2",
    title="DCN-V2",
    place=70,
    model=DcnV2,
    formulas=formulas,
    multiply_adds=multiply_adds,
    activations=lambda settings: "4·L·F·d + 3·F·d",
    lineage=Lineage("dcn", "x₀ ⊙ (W x + b) + x", "Wang et al., 2021"),
    takes_away={("head", "shallow"): ("hidden", "dropout")},
)
