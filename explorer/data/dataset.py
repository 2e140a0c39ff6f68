"""A data set as the models see it: small integer ids, in fixed train, validation and test parts."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from explorer.data.truth import Truth

Pair = tuple[int, int]
ID = np.int16
MOST_VALUES = 20_000  # per field; rarer values are pooled


def all_pairs(fields: int) -> list[Pair]:
    """In the order in which every model holds them."""
    return list(combinations(range(fields), 2))


class Field(NamedTuple):
    """Value k has id k. One more id, the last, stands for every rare or unseen value."""

    name: str
    values: tuple[str, ...]

    @property
    def size(self) -> int:
        return len(self.values) + 1


def numbered(name: str, count: int) -> Field:
    return Field(name, tuple(f"#{k + 1}" for k in range(count)))


class Split(NamedTuple):
    x: np.ndarray  # [field, row] ids
    y: np.ndarray  # [row] 1.0 for a click, else 0.0
    groups: np.ndarray | None = None  # [row] who each row belongs to, in a split by group

    @property
    def scarcer(self) -> int:
        """How many clicks there are, or how many other rows if those are fewer."""
        clicks = int(np.count_nonzero(self.y))
        return min(clicks, len(self.y) - clicks)

    def take(self, rows: np.ndarray) -> "Split":
        groups = None if self.groups is None else self.groups[rows]
        return Split(self.x[:, rows], self.y[rows], groups)

    def sample(self, most: int) -> "Split":
        """At most `most` rows, evenly spaced, and always the same ones."""
        if len(self.y) <= most:
            return self
        return self.take(np.linspace(0, len(self.y) - 1, most).astype(int))


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    fields: tuple[Field, ...]
    train: Split
    valid: Split
    test: Split
    truth: Truth | None = None
    private: bool = False  # a visitor's table or saved run: never in a shared cache
    bids: np.ndarray | None = None  # [ad] in a market, the dollars that each pays for a click

    @property
    def sizes(self) -> tuple[int, ...]:
        return tuple(field.size for field in self.fields)

    @property
    def parts(self) -> tuple[Split, Split, Split]:
        return self.train, self.valid, self.test

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for part in self.parts for array in part if array is not None)

    @cached_property
    def sha256(self) -> str:
        """Covers every number that training reads. Names are not among them."""
        digest = hashlib.sha256(repr((self.sizes, [len(p.y) for p in self.parts])).encode())
        for part in self.parts:
            for array in part:
                if array is not None:
                    digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def first(self, count: int) -> "Dataset":
        """Real data with only its first `count` fields."""
        train, valid, test = (part._replace(x=part.x[:count]) for part in self.parts)
        return Dataset(self.name, self.fields[:count], train, valid, test, private=self.private)


class Column(NamedTuple):
    """A column of categories before its vocabulary is learned: row r holds `values[codes[r]]`."""

    name: str
    values: Sequence[str]
    codes: np.ndarray


class SplitRows(NamedTuple):
    """Row numbers."""

    train: np.ndarray
    valid: np.ndarray
    test: np.ndarray


def split_in_order(rows: np.ndarray) -> SplitRows:
    """The first 70% train, the next 10% validate and the last 20% test."""
    return SplitRows(*np.split(rows, [len(rows) * 7 // 10, len(rows) * 8 // 10]))


def encode(
    name: str,
    columns: Sequence[Column],
    clicks: np.ndarray,
    split: SplitRows,
    groups: np.ndarray | None = None,
    least: int = 1,
    private: bool = False,
) -> Dataset:
    """Give an id to each value that the train part holds at least `least` times."""
    fields, ids = [], []
    for column in columns:
        counts = np.bincount(column.codes[split.train], minlength=len(column.values))
        commonest = np.argsort(-counts, kind="stable")[:MOST_VALUES]
        kept = np.sort(commonest[counts[commonest] >= least])
        lookup = np.full(len(column.values), len(kept), ID)
        lookup[kept] = np.arange(len(kept))
        fields.append(Field(column.name, tuple(column.values[k] for k in kept)))
        ids.append(lookup[column.codes])
    x, y = np.stack(ids), clicks.astype(np.float32)
    train, valid, test = (
        Split(x.take(rows, axis=1), y[rows], None if groups is None else groups[rows])
        for rows in split
    )
    return Dataset(name, tuple(fields), train, valid, test, private=private)
