"""The lab's small worlds. Changing one changes the marks of reports that are already written."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from explorer.data import worlds
from explorer.data.dataset import Dataset, Pair, all_pairs
from explorer.data.truth import Fields, Truth
from explorer.settings import DataSettings

VALUES, ROWS, VALID_ROWS, TEST_ROWS = 6, 6_000, 1_000, 4_000


def planted(seed: int, fields: int, pairs: Sequence[Pair], strength: float = 1.3) -> Dataset:
    """These pairs interact, equally strongly. Nothing else matters."""

    def rule(rng: Generator, settings: DataSettings, values: int) -> Truth:
        tables: dict[Fields, np.ndarray] = {
            p: strength * _table(_vectors(rng, 2), _vectors(rng, 2)) for p in pairs
        }
        return Truth(0.0, tables)

    return _small(rule, seed, fields)


def switched(seed: int, fields: int) -> Dataset:
    """One pair matters on half of the devices and another on the rest, which gives gates a job."""
    first, second = (planted(seed, fields, [pair], 4.0) for pair in ((1, 2), (3, 4)))
    train, valid, test = (  # One seed gives both worlds the same impressions.
        one._replace(y=np.where(one.x[0] < VALUES // 2, one.y, other.y))
        for one, other in zip(first.parts, second.parts, strict=True)
    )
    return replace(first, train=train, valid=valid, test=test, truth=None)


def dot_products(seed: int, fields: int, rank: int) -> Dataset:
    """Each value is a vector of this size, so a model with a smaller d misses part of the rule."""

    def rule(rng: Generator, settings: DataSettings, values: int) -> Truth:
        vectors = [_vectors(rng, rank) for _ in range(fields)]
        pairs = all_pairs(fields)
        return Truth(0.0, {(i, j): _table(vectors[i], vectors[j]) for i, j in pairs})

    return _small(rule, seed, fields)


def three_way(seed: int, fields: int, pair: Pair, triple: Fields) -> Dataset:
    """One pair, and the product of three other fields' signs.

    Half of each field's values are positive, so no two of the three say anything alone.
    """

    def rule(rng: Generator, settings: DataSettings, values: int) -> Truth:
        signs = [rng.permutation([-1.0, 1.0] * (values // 2)) for _ in triple]
        table = _table(_vectors(rng, 2), _vectors(rng, 2))
        return Truth(0.0, {pair: 1.3 * table, triple: 2 * np.einsum("i,j,k->ijk", *signs)})

    return _small(rule, seed, fields)


def _vectors(rng: Generator, rank: int) -> np.ndarray:
    """[value, rank] Centred and orthonormal, so that every dimension matters equally."""
    drawn = rng.normal(size=(VALUES, rank))
    basis, triangle = np.linalg.qr(drawn - drawn.mean(axis=0))
    return basis * np.sign(np.diag(triangle))  # QR's own signs depend on the library


def _table(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    return left @ right.T * VALUES / left.shape[1] ** 0.5  # its standard deviation is 1


def _small(rule: worlds.Rule, seed: int, fields: int) -> Dataset:
    settings = DataSettings("secret-pairs", fields, seed, ROWS, noise=1.0)
    world = worlds.generate(rule, VALUES, settings)
    return replace(world, valid=world.valid.sample(VALID_ROWS), test=world.test.sample(TEST_ROWS))
