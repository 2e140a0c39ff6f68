"""The example of §15.5 in github.com/jhljx/RecSys-Industrial-Book, as a world with a known truth.

Unlike the other worlds, its fields are not independent: an item fixes its category and its author,
and a user and an item fix the interest match. The book draws new users and items for its validation
rows, under the same ids. Here all three parts share one population, so crossing them can pay.
"""

from math import pi, sqrt

import numpy as np
from numpy.random import default_rng

from explorer.data.dataset import ID, Dataset, Field, Split, numbered
from explorer.data.truth import Fields, Truth, sigmoid
from explorer.data.worlds import TEST_ROWS, VALID_ROWS
from explorer.settings import DataSettings

NAME = "textbook"
ROWS = 40_000


FIELDS = (
    numbered("user", 200),
    numbered("item", 400),
    Field("category", ("games", "travel", "food", "fashion", "sport", "music", "cars", "finance")),
    numbered("author", 40),
    Field("gender", ("female", "male")),
    Field("age", ("18–24", "25–34", "35–44", "45–54", "55+")),
    Field("city", ("tier 1", "tier 2", "tier 3", "tier 4")),
    Field("hour", ("00–04", "04–08", "08–12", "12–16", "16–20", "20–24")),
    Field("device", ("phone", "tablet", "desktop")),
    Field("match", ("no", "yes")),
)
USER, ITEM, CATEGORY, AUTHOR, _, AGE, CITY, HOUR, _, MATCH = range(len(FIELDS))
SIZES = [len(field.values) for field in FIELDS]
JITTER = 0.2  # the standard deviation of a normal noise in each row's logit
# Averaged over that noise, a row's chance is that of a slightly smaller logit, to within 0.001.
SHRINK = 1 / sqrt(1 + pi * JITTER**2 / 8)


def generate(settings: DataSettings) -> Dataset:
    rng = default_rng([settings.data_seed, 0])
    # Each user and item has two hidden vectors. s and t are their dot products, [user, item].
    s, t = (rng.normal(size=(SIZES[USER], n)) @ rng.normal(size=(n, SIZES[ITEM])) for n in (6, 4))
    matches = s > 0.6
    of_item = {i: rng.permutation(SIZES[ITEM]) % SIZES[i] for i in (CATEGORY, AUTHOR)}
    terms: dict[Fields, np.ndarray] = {
        (USER, ITEM): 0.3 * s + 1.4 * (t > 1.2),
        (CATEGORY, AGE): 0.5 * np.eye(SIZES[CATEGORY], SIZES[AGE]),
        (CITY,): -0.3 * (np.arange(SIZES[CITY]) == 3),
        (HOUR,): 0.25 * (np.arange(SIZES[HOUR]) >= 4),
        (MATCH,): np.array([0.0, 0.9]),
    }
    score = Truth(-1.0, terms, {MATCH: np.array([1 - matches.mean(), matches.mean()])})

    def part(stream: int, rows: int) -> Split:
        draw = default_rng([settings.data_seed, stream])
        x = np.stack([draw.integers(size, size=rows) for size in SIZES])
        for i, values in of_item.items():
            x[i] = values[x[ITEM]]
        x[MATCH] = matches[x[USER], x[ITEM]]
        logit = score.logit(x) / settings.noise + draw.normal(0, JITTER, rows)
        return Split(x.astype(ID), (draw.random(rows) < sigmoid(logit)).astype(np.float32))

    train, valid, test = part(1, settings.rows), part(2, VALID_ROWS), part(3, TEST_ROWS)
    return Dataset(NAME, FIELDS, train, valid, test, score.over(settings.noise / SHRINK))
