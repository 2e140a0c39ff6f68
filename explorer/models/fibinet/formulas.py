"""FiBiNet's parameters and multiply-adds, part by part, and its activations."""

from explorer.layers.formulas import head_formula, head_multiply_adds
from explorer.settings import ModelSettings

MATRICES = {"all": "d²", "each": "F·d²", "interaction": "q·d²"}  # the weights of one set of W
PRODUCTS = {"all": "F", "each": "F", "interaction": "q"}  # how many e_i W training holds
# How many e_i W the equations need. The last field is never on the left of a pair.
PROJECTED = {"all": "(F−1)", "each": "(F−1)", "interaction": "q"}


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


def multiply_adds(settings: ModelSettings) -> dict[str, str]:
    parts = {"senet": "2·F·k + F·d"} if settings.senet else {}
    paths = "2·" if settings.senet else ""
    projections = [f"{paths}{PROJECTED[settings.sharing]}·d²"] * settings.bilinear
    parts["bilinear"] = " + ".join([*projections, f"{paths}q·d"])
    if settings.head == "deep":
        parts["head"] = head_multiply_adds(f"{paths}q·d", settings.hidden)
    return parts


def activations(settings: ModelSettings) -> str:
    sets = 2 if settings.senet and not settings.shared_w else 1  # of W
    return f"{3 * sets + 2}·q·d + {2 * sets}·{PRODUCTS[settings.sharing]}·d + 3·q + 4·F·d"
