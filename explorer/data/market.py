"""A made-up ad market: few clicks, users with a long tail, some of them new, and a bid for each ad.

Its fields are not independent: a user fixes their age, and an ad its topic.
"""

import numpy as np
from numpy.random import default_rng

from explorer.data import worlds
from explorer.data.dataset import ID, Dataset, Field, Split, numbered
from explorer.data.truth import Fields, Truth
from explorer.settings import DataSettings

NAME = "market"
ROWS, VALID_ROWS, TEST_ROWS = 100_000, 8_000, 20_000  # many, since few of them are clicks
FIELDS = (
    numbered("user", 2_000),
    Field("age", tuple(worlds.FIELDS["age"][:6])),
    Field("device", tuple(worlds.FIELDS["device"][:4])),
    Field("hour", tuple(f"{hour:02}:00" for hour in range(0, 24, 3))),
    numbered("ad", 60),
    Field("topic", tuple(worlds.FIELDS["topic"][:10])),
)
USER, AGE, DEVICE, HOUR, AD, TOPIC = range(len(FIELDS))
SIZES = [len(field.values) for field in FIELDS]
NEW_USERS, NEW_SHARE = 400, 0.1  # the last ids come only after training, in this share of the rows
TAIL = 1.4  # the k-th known user is as common as (k + 10) to the minus this


def topic_of(ads: np.ndarray) -> np.ndarray:
    return ads % SIZES[TOPIC]


def _age_of(users: np.ndarray) -> np.ndarray:
    return users % SIZES[AGE]


def _users(new_share: float) -> np.ndarray:
    """[user] How common each is."""
    known = (np.arange(SIZES[USER] - NEW_USERS) + 11.0) ** -TAIL
    new = np.full(NEW_USERS, new_share / NEW_USERS)
    return np.concatenate([(1 - new_share) * known / known.sum(), new])


def generate(settings: DataSettings) -> Dataset:
    rng, later = default_rng([settings.data_seed, 0]), _users(NEW_SHARE)
    terms: dict[Fields, np.ndarray] = {
        (USER,): rng.normal(0, 0.6, SIZES[USER]),
        (AD,): rng.normal(0, 0.4, SIZES[AD]),
    }
    for i, strength in ((AGE, 0.7), (DEVICE, 0.5), (HOUR, 0.4)):
        terms[i, TOPIC] = worlds.scaled(worlds.table(rng, SIZES[i], 2, SIZES[TOPIC]), strength)
    shares = {USER: later, AGE: np.bincount(_age_of(np.arange(SIZES[USER])), later)}
    truth = Truth(-3.4, dict(sorted(terms.items())), shares).over(settings.noise)
    bids = np.maximum(rng.lognormal(0, 0.4, SIZES[AD]).round(1), 0.1)

    def part(stream: int, rows: int, users: np.ndarray) -> Split:
        draw = default_rng([settings.data_seed, stream])
        x = np.stack([draw.integers(size, size=rows, dtype=ID) for size in SIZES])
        x[USER] = draw.choice(SIZES[USER], rows, p=users)
        x[AGE], x[TOPIC] = _age_of(x[USER]), topic_of(x[AD])
        return Split(x, (draw.random(rows) < truth.probability(x)).astype(np.float32))

    train = part(1, settings.rows, _users(new_share=0))
    valid, test = part(2, VALID_ROWS, later), part(3, TEST_ROWS, later)
    return Dataset(NAME, FIELDS, train, valid, test, truth, bids=bids)
