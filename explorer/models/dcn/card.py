"""DCN, as the rest of the app knows it."""

from explorer.layers.formulas import head_formula, head_multiply_adds
from explorer.models.card import Card, Lineage
from explorer.models.dcn.model import DCN
from explorer.settings import ModelSettings


def formulas(settings: ModelSettings) -> dict[str, str]:
    rest = head_formula("F·d", settings.hidden) if settings.head == "deep" else "1"
    return {"embedding": "V·d", "cross": "2·L·F·d", "head": f"F·d + {rest}"}


def multiply_adds(settings: ModelSettings) -> dict[str, str]:
    mlp = [head_multiply_adds("F·d", settings.hidden)] * (settings.head == "deep")
    return {"cross": "2·L·F·d", "head": " + ".join(["F·d", *mlp])}


CARD = Card(
    id="dcn",
    title="DCN",
    place=68,
    model=DCN,
    formulas=formulas,
    multiply_adds=multiply_adds,
    activations=lambda settings: "5·L·F·d + 3·F·d",
    lineage=Lineage("mlp", "x₀ (x · w) + b + x", "Wang et al., 2017"),
    takes_away={("head", "shallow"): ("hidden", "dropout")},
)
