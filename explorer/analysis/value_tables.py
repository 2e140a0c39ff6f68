"""A pair's table of values: what a model's own trace holds for each value of two fields."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor

from explorer.analysis.scoring import correlations
from explorer.data.dataset import Dataset, Pair, all_pairs
from explorer.layers.base import Model
from explorer.layers.versions import Versions, altered, as_ids

MOST_VALUES = 12  # on a side
SAMPLE = 50_000  # training rows, in which values are counted
Look = Callable[[Any], Tensor]  # picks a tensor [row, ...] out of a trace


def commonest(ids: np.ndarray, most: int) -> np.ndarray:
    """In rising order."""
    values, counts = np.unique(ids, return_counts=True)
    return np.sort(values[np.argsort(-counts, kind="stable")[:most]])


def shown_values(dataset: Dataset, i: int, most: int = MOST_VALUES) -> np.ndarray:
    """The ids of field i's values: all of them, or else its commonest."""
    count = len(dataset.fields[i].values)
    if count <= most:
        return np.arange(max(1, count))
    ids = dataset.train.sample(SAMPLE).x[i]
    return commonest(ids[ids < count], most)


class Cells(NamedTuple):
    """A table has a row for each id in `left`, and a column for each in `right`."""

    pair: Pair
    left: np.ndarray
    right: np.ndarray

    @staticmethod
    def of(dataset: Dataset, pair: Pair, most: int = MOST_VALUES) -> "Cells":
        return Cells(pair, *(shown_values(dataset, i, most) for i in pair))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.left), len(self.right)

    def impressions(self, around: np.ndarray) -> np.ndarray:
        """Ids [field, cell], row after row. The other fields are as in `around` [field]."""
        x = np.repeat(around[:, None], np.prod(self.shape), axis=1)
        x[list(self.pair)] = np.reshape(np.meshgrid(self.left, self.right, indexing="ij"), (2, -1))
        return x


def _traced(models: Versions[Model], x: np.ndarray, look: Look) -> np.ndarray:
    ids = as_ids(x)
    return models.each(lambda model: look(model.trace(ids)).clone()).numpy()


def pair_table(
    models: Versions[Model], cells: Cells, look: Callable[[Any, Tensor], Tensor]
) -> np.ndarray:
    """[version, left, right, ...] What depends on the two fields alone.

    `look` gets the model and the two fields' embeddings, [cell, 2, d].
    """
    pair = list(cells.pair)
    ids = as_ids(cells.impressions(np.zeros(max(pair) + 1, int))[pair])

    def of_pair(model: Any) -> Tensor:
        return look(model, altered(model.embedding, offsets=model.embedding.offsets[pair])(ids))

    found = models.at_once(of_pair).numpy()
    return found.reshape(len(found), *cells.shape, *found.shape[2:])


def traced_tables(models: Versions[Model], dataset: Dataset, most: int, look: Look) -> np.ndarray:
    """Every pair's table, [version, pair, left, right], with NaN past a field's last value.

    `look` gives [row, pair], in which each pair's number depends on its two fields alone. Then one
    pass serves many pairs: the fields whose place has a given bit set run across the table, and
    the others down it.
    """
    shown = [shown_values(dataset, i, most) for i in range(len(dataset.fields))]
    side, pairs = max(map(len, shown)), all_pairs(len(shown))
    down, across = np.divmod(np.arange(side**2), side)
    tables = np.full((len(models), len(pairs), side, side), np.nan, np.float32)
    for bit in range((len(shown) - 1).bit_length()):
        x = [ids.take(across if i >> bit & 1 else down, mode="clip") for i, ids in enumerate(shown)]
        found = _traced(models, np.stack(x), look).reshape(len(models), side, side, -1)
        for place, (i, j) in enumerate(pairs):
            if (i ^ j).bit_length() - 1 == bit:  # the highest bit that differs is j's
                rows, columns = len(shown[i]), len(shown[j])
                tables[:, place, :rows, :columns] = found[:, :rows, :columns, place]
    return tables


def true_table(dataset: Dataset, cells: Cells) -> np.ndarray | None:
    """[left, right] What the two fields add to the true logit together, and not each alone."""
    if dataset.truth is None:
        return None
    if not dataset.truth.acts_alone(*cells.pair):  # rounding must not look like a pattern
        return np.zeros(cells.shape)
    return dataset.truth.together(*cells.pair)[np.ix_(cells.left, cells.right)]


def likeness(tables: np.ndarray, true: np.ndarray) -> np.ndarray:
    """[version] How each of tables [version, left, right] correlates with the true one."""
    return correlations(tables.reshape(len(tables), -1), true.ravel())


def explained(tables: np.ndarray, true: np.ndarray) -> np.ndarray:
    """[version] 1 for the true table, 0 for a blank one, and less for one that is worse still."""
    return 1 - np.square(tables - true).sum(axis=(1, 2)) / np.square(true).sum()
