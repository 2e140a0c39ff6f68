"""FiBiNet's parameters and multiply-adds, part by part, and its activations."""

from explorer.layers.formulas import head_formula, head_multiply_adds
from explorer.settings import ModelSettings

MATRICES = {"all": "d²", "each": "F·d²", "interaction": "q·d²"}  # the weights of one set of W
PRODUCTS = {"all": "F", "each": "F", "interaction": "q"}  # how many e_i W training holds
# How many e_i W the equations need. The last field is never on the left of a pair.
PROJECTED = {"all": "(F−1)", "each": "(F−1)", "interaction": "q"}


def plain_w(settings: ModelSettings) -> bool:
    """The plain path learns W."""
    return bool(settings.bilinear) and settings.bilinear != "gated"


def gated_w(settings: ModelSettings) -> bool:
    return bool(settings.bilinear and settings.senet)


def two_layers(settings: ModelSettings) -> bool:
    """The gated path has a bilinear layer to itself."""
    return settings.senet and (settings.bilinear == "gated" or not settings.shared_w)


def sets_of_w(settings: ModelSettings) -> int:
    """How many are learned."""
    return plain_w(settings) + (gated_w(settings) and two_layers(settings))


def formulas(settings: ModelSettings) -> dict[str, str]:
    parts = {"embedding": "V·d"}
    if settings.linear:
        parts["linear"] = "V + 1"
    if settings.senet:
        parts["senet"] = "2·F·k + k + F" if settings.senet_bias else "2·F·k"
    if sets := sets_of_w(settings):
        parts["bilinear"] = "2·" * (sets == 2) + MATRICES[settings.sharing]
    if settings.head == "deep":
        parts["head"] = head_formula("2·q·d" if settings.senet else "q·d", settings.hidden)
    return parts


def multiply_adds(settings: ModelSettings) -> dict[str, str]:
    parts = {"senet": "2·F·k + F·d"} if settings.senet else {}
    paths = "2·" if settings.senet else ""
    with_w = plain_w(settings) + gated_w(settings)
    projections = ["2·" * (with_w == 2) + f"{PROJECTED[settings.sharing]}·d²"] * (with_w > 0)
    parts["bilinear"] = " + ".join([*projections, f"{paths}q·d"])
    if settings.head == "deep":
        parts["head"] = head_multiply_adds(f"{paths}q·d", settings.hidden)
    return parts


def activations(settings: ModelSettings) -> str:
    layers = 1 + two_layers(settings)
    return f"{3 * layers + 2}·q·d + {2 * layers}·{PRODUCTS[settings.sharing]}·d + 3·q + 4·F·d"
