"""The family tree that the models' cards describe, and what one world says about its models."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from explorer.data.dataset import Dataset
from explorer.models import MODELS
from explorer.models.card import Lineage
from explorer.text import Text
from explorer.topics.family.map_scores import MapScores
from explorer.training.metrics import ceiling
from explorer.training.run import Scores

NEAR = 0.03  # of AUC, below the ceiling
COLUMNS = 3


def mapped() -> dict[str, Lineage]:
    """A model whose parent is not on the map begins a line of its own."""
    given = {name: card.lineage for name, card in MODELS.items() if card.lineage}
    return {n: one if one.parent in given else one._replace(parent="") for n, one in given.items()}


def children(parent: str) -> list[str]:
    return [name for name, lineage in mapped().items() if lineage.parent == parent]


def descent(parent: str = "", depth: int = 0) -> Iterator[tuple[str, int]]:
    """Each model after its parent, with its number of ancestors."""
    for name in children(parent):
        yield name, depth
        yield from descent(name, depth + 1)


class Place(NamedTuple):
    column: int
    row: float


def places() -> dict[str, Place]:
    """Each line of descent ends in a row of its own, and a parent is centred on its rows.

    A root that would need one column too many stands above its child.
    """
    ends = [name for name, _ in descent() if not children(name)]
    found = {}
    for root in children(""):
        line = [(root, 0), *descent(root, 1)]
        folded = max(depth for _, depth in line) >= COLUMNS
        for name, depth in line:
            rows = [ends.index(one) for one, _ in [(name, 0), *descent(name)] if one in ends]
            above = folded and name == root
            found[name] = Place(
                max(0, depth - folded), rows[0] if above else (rows[0] + rows[-1]) / 2
            )
    return found


def near_ceiling(world: Dataset, runs: Mapping[str, Scores | MapScores]) -> list[str]:
    """The models that get there in every seed."""
    top = ceiling(world)
    assert top is not None
    return [name for name, run in runs.items() if run.test_auc.min() >= top - NEAR]


def outcome(t: Text, world: Dataset, runs: Mapping[str, MapScores]) -> str:
    """Who reaches the ceiling, and who else gets past what pairs can do."""

    def titles(names: list[str]) -> str:
        return t("list.comma").join(MODELS[name].title for name in names)

    near = near_ceiling(world, runs)
    rest = [name for name in runs if name not in near]
    key = "none" if not near else "most" if len(near) > len(rest) > 0 else "few"
    said = [t(f"family.near.{key}", near=NEAR, names=titles(rest if key == "most" else near))]
    past = {name: runs[name].beyond_pairs for name in rest}
    groups = {
        "always": [name for name in rest if past[name].all()],
        "sometimes": [name for name in rest if past[name].any() and not past[name].all()],
    }
    said += [
        t(f"family.beyond.{key}", names=titles(group)) for key, group in groups.items() if group
    ]
    return " ".join(said)
