"""What a model says of a value that no training row has, such as tomorrow's new ad.

No gradient reaches its embedding or its weight. Left at their start, they would pull the chance
towards 50%, since the values that did train share the bias between them. So such a value gets the
mean of its field, over the training rows.
"""

from itertools import accumulate
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from cachetools import cached

from explorer.data.dataset import Dataset


class Unseen(NamedTuple):
    """In one field."""

    rows: slice  # the field's, in a table of all fields' values
    ids: np.ndarray
    shares: np.ndarray  # [value] of the training rows

    def fill(self, table: np.ndarray) -> None:  # [seed, value, dim]
        for vectors in table[:, self.rows]:
            vectors[self.ids] = self.shares @ vectors


@cached(WeakKeyDictionary(), key=lambda dataset: dataset, lock=Lock())
def unseen_values(dataset: Dataset) -> list[Unseen]:
    found = []
    for x, size, end in zip(dataset.train.x, dataset.sizes, accumulate(dataset.sizes), strict=True):
        shares = np.bincount(x, minlength=size) / len(x)
        if not shares.all():
            found.append(Unseen(slice(end - size, end), np.flatnonzero(shares == 0), shares))
    return found
