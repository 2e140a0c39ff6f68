"""A formula is a sum of products, such as "2·F·k + k + F".

The text that a page shows is the text that is evaluated.
"""

from math import prod
from typing import NamedTuple


class Formula(NamedTuple):
    text: str  # "F·d²"
    filled: str  # "8·4²"
    value: int  # 128


def evaluate(text: str, symbols: dict[str, int]) -> Formula:
    def factor(name: str) -> tuple[str, int]:
        base = name.removesuffix("²")
        number = symbols[base] if base in symbols else int(base)
        return (f"{number:,}", number) if base == name else (f"{number:,}²", number**2)

    terms = [[factor(name) for name in term.split("·")] for term in text.split(" + ")]
    filled = " + ".join("·".join(shown for shown, _ in term) for term in terms)
    return Formula(text, filled, sum(prod(value for _, value in term) for term in terms))
