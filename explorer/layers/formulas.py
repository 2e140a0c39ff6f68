"""A formula is a sum of products, such as "2·F·k + k + F" or "(F−1)·d²".

The text that a page shows is the text that is evaluated.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import prod
from typing import NamedTuple


class Formula(NamedTuple):
    text: str  # "F·d²"
    filled: str  # "8·4²"
    value: int  # 128


def evaluate(text: str, symbols: dict[str, int]) -> Formula:
    def factor(name: str) -> tuple[str, int]:
        if name.startswith("(") and name.endswith("−1)"):
            number = symbols[name[1:-3]] - 1
            return f"{number:,}", number
        base = name.removesuffix("²")
        number = symbols[base] if base in symbols else int(base)
        return (f"{number:,}", number) if base == name else (f"{number:,}²", number**2)

    terms = [[factor(name) for name in term.split("·")] for term in text.split(" + ")]
    filled = " + ".join("·".join(shown for shown, _ in term) for term in terms)
    return Formula(text, filled, sum(prod(value for _, value in term) for term in terms))


def _widths(inputs: str, hidden: Sequence[int]) -> list[str]:
    return [inputs, *(f"h{'₁₂₃₄₅₆'[k]}" for k in range(len(hidden)))]


def head_formula(inputs: str, hidden: Sequence[int]) -> str:
    """A deep head's parameters: each layer's weights, then its biases."""
    sizes = _widths(inputs, hidden)
    return " + ".join([*(f"{a}·{b} + {b}" for a, b in pairwise(sizes)), sizes[-1], "1"])


def head_multiply_adds(inputs: str, hidden: Sequence[int]) -> str:
    """One for each of a deep head's weights. A bias is only added."""
    sizes = _widths(inputs, hidden)
    return " + ".join([*(f"{a}·{b}" for a, b in pairwise(sizes)), sizes[-1]])
