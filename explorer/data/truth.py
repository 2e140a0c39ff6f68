"""The rule behind a synthetic world."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

Fields = tuple[int, ...]  # in rising order


def _subsets(items: Fields) -> list[Fields]:
    return [some for size in range(len(items)) for some in combinations(items, size + 1)]


@dataclass(frozen=True, eq=False)
class Truth:
    """A bias and a sum of terms, in logits. A term is a table with an axis for each field in it."""

    bias: float
    terms: dict[Fields, np.ndarray]

    def logit(self, x: np.ndarray) -> np.ndarray:  # [field, row] -> [row]
        total = np.full(x.shape[1], self.bias)
        for fields, table in self.terms.items():
            total += table[tuple(x[list(fields)])]
        return total

    def probability(self, x: np.ndarray) -> np.ndarray:
        return (1 + np.tanh(self.logit(x) / 2)) / 2  # the sigmoid, in a form that cannot overflow

    @cached_property
    def _variances(self) -> dict[Fields, float]:
        """For each set of fields, the variance of all that needs every one of them."""
        # First what each set does that no smaller set of its fields does. Those variances add up.
        pure: dict[Fields, np.ndarray] = defaultdict(lambda: np.zeros(()))
        for fields, table in self.terms.items():
            axes = tuple(range(table.ndim))
            for kept in _subsets(axes):
                part = table.mean(axis=tuple(set(axes) - set(kept)))
                for axis in range(part.ndim):
                    part = part - part.mean(axis=axis, keepdims=True)
                own = tuple(fields[axis] for axis in kept)
                pure[own] = pure[own] + part
        total: dict[Fields, float] = defaultdict(float)
        for fields, part in pure.items():
            for some in _subsets(fields):
                total[some] += float(part.var())
        return total

    def strength(self, *fields: int) -> float:
        """The standard deviation of all that needs these fields, perhaps along with others.

        It takes every field's values to be equally common, and independent of the others'.
        """
        return self._variances.get(fields, 0.0) ** 0.5

    @property
    def beyond_pairs(self) -> bool:
        return any(len(fields) > 2 for fields in self.terms)
