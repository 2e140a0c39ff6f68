"""Parameter counts from formulas, so that a model of any size is counted without being built.

A formula is a sum of products, such as "2·F·k + k + F". The text that a page shows is the text
that is evaluated.
"""

from math import comb, prod
from typing import NamedTuple

from explorer.models import MODELS
from explorer.models.fibinet.model import bottleneck
from explorer.settings import ModelSettings

PARTS = ("embedding", "linear", "senet", "bilinear", "tensor", "head")


class Formula(NamedTuple):
    text: str  # "F·d²"
    filled: str  # "8·4²"
    value: int  # 128


def symbols(fields: int, values: int, settings: ModelSettings) -> dict[str, int]:
    return {
        "F": fields,
        "V": values,
        "d": settings.dim,
        "m": settings.slices,
        "r": settings.ratio,
        "q": comb(fields, 2),
        "k": bottleneck(fields, settings.ratio),
        **{f"h{mark}": size for mark, size in zip("₁₂₃₄₅₆", settings.hidden, strict=False)},
    }


def evaluate(text: str, symbols: dict[str, int]) -> Formula:
    def factor(name: str) -> tuple[str, int]:
        base = name.removesuffix("²")
        number = symbols[base] if base in symbols else int(base)
        return (f"{number:,}", number) if base == name else (f"{number:,}²", number**2)

    terms = [[factor(name) for name in term.split("·")] for term in text.split(" + ")]
    filled = " + ".join("·".join(shown for shown, _ in term) for term in terms)
    return Formula(text, filled, sum(prod(value for _, value in term) for term in terms))


def count(fields: int, values: int, settings: ModelSettings) -> dict[str, Formula]:
    """The parts that this model has, for F fields with V ids between them."""
    known = symbols(fields, values, settings)
    formulas = MODELS[settings.model].formulas(settings)
    return {part: evaluate(text, known) for part, text in formulas.items()}


def total(fields: int, values: int, settings: ModelSettings) -> int:
    return sum(formula.value for formula in count(fields, values, settings).values())
