"""DCN, as the rest of the app knows it."""

from explorer.layers.formulas import head_formula
from explorer.models.card import Card, Lineage
from explorer.models.dcn.model import DCN
from explorer.settings import ModelSettings


def formulas(settings: ModelSettings) -> dict[str, str]:
    rest = head_formula("F·d", settings.hidden) if settings.head == "deep" else "1"
    return {"embedding": "V·d", "cross": "2·L·F·d", "head": f"F·d + {rest}"}


CARD = Card(
    id="dcn",
    title="DCN",
    place=68,
    model=DCN,
    formulas=formulas,
    activations=lambda settings: "5·L·F·d + 3·F·d",
    lineage=Lineage("mlp", "x₀ (x · w) + b + x", "Wang et al., 2017"),
    takes_away={("head", "shallow"): ("hidden", "dropout")},
)
