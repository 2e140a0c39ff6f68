"""The rule behind a synthetic world."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations

import numpy as np

Fields = tuple[int, ...]  # in rising order


def _subsets(items: Fields) -> list[Fields]:
    return [some for size in range(len(items)) for some in combinations(items, size + 1)]


@np.errstate(over="ignore")  # 1 / ∞ is the right answer
def sigmoid(logit: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logit))


@dataclass(frozen=True, eq=False)
class Truth:
    """A bias and a sum of terms, in logits. A term is a table with an axis for each field in it."""

    bias: float
    terms: dict[Fields, np.ndarray]
    # How common each value is, for the fields whose values are not equally so
    shares: dict[int, np.ndarray] = field(default_factory=dict)

    def over(self, divisor: float) -> "Truth":
        """The rule with every logit divided."""
        terms = {fields: table / divisor for fields, table in self.terms.items()}
        return Truth(self.bias / divisor, terms, self.shares)

    def logit(self, x: np.ndarray) -> np.ndarray:  # [field, row] -> [row]
        total = np.full(x.shape[1], self.bias)
        for fields, table in self.terms.items():
            place = np.zeros(1, np.intp)  # one index is three times as quick as several
            for i, size in zip(fields, table.shape, strict=True):
                place = place * size + x[i]
            total += table.take(place)
        return total

    def probability(self, x: np.ndarray) -> np.ndarray:
        return sigmoid(self.logit(x))

    def _mean(self, table: np.ndarray, fields: Fields, over: Iterable[int]) -> np.ndarray:
        """Of a table with an axis for each of `fields`. An axis that is averaged keeps size 1."""
        for i in over:
            table = np.average(table, fields.index(i), self.shares.get(i), keepdims=True)
        return table

    @cached_property
    def _pure(self) -> dict[Fields, np.ndarray]:
        """For each set of fields, what it does that no smaller set of its fields does."""
        pure: dict[Fields, np.ndarray] = defaultdict(lambda: np.zeros(()))
        for fields, table in self.terms.items():
            for subset in _subsets(fields):
                rest = [i for i in fields if i not in subset]
                part = self._mean(table, fields, rest).squeeze(tuple(map(fields.index, rest)))
                for i in subset:
                    part = part - self._mean(part, subset, [i])
                pure[subset] = pure[subset] + part
        return pure

    @cached_property
    def _variances(self) -> dict[Fields, float]:
        """For each set of fields, the variance of all that needs every one of them."""
        total: dict[Fields, float] = defaultdict(float)
        for fields, part in self._pure.items():
            for some in _subsets(fields):
                total[some] += self._mean(part**2, fields, fields).item()
        return total

    def strength(self, *fields: int) -> float:
        """The standard deviation of all that needs these fields, perhaps along with others.

        It is exact if the fields that share a term, or are linked through terms, are independent.
        """
        return self._variances.get(fields, 0.0) ** 0.5

    @property
    def beyond_pairs(self) -> bool:
        return any(len(fields) > 2 for fields in self.terms)

    def together(self, *fields: int) -> np.ndarray:
        """What these fields do that no fewer of them do, averaged over the others. It may be 0."""
        return self._pure.get(fields, np.zeros(()))

    def acts_alone(self, *fields: int) -> bool:
        """These fields do something together that shows without knowing any other field."""
        return bool(np.abs(self.together(*fields)).max() > 1e-9)
