"""Flights from New York in 2013. A "click" is an arrival more than 15 minutes late.

scripts/sample_flights.py makes the bundled sample; assets/data/README.md credits its source.
"""

from functools import lru_cache

import numpy as np

from explorer import ASSETS
from explorer.data.dataset import Column, Dataset, encode, split_in_order

FIELDS = ("month", "day", "hour", "carrier", "origin", "destination", "weekday")


@lru_cache(maxsize=1)
def load_flights(seed: int) -> Dataset:
    with np.load(ASSETS / "data" / "flights.npz") as file:
        columns = [Column(name, file[f"{name}_values"].tolist(), file[name]) for name in FIELDS]
        late = file["late"]
    split = split_in_order(np.random.default_rng(seed).permutation(len(late)))
    return encode("flights", columns, late, split, least=5)
