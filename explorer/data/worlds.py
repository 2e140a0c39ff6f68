"""Synthetic worlds, which know the rule behind their clicks.

A rule gives each impression a score. The impression is clicked when the score, plus logistic
noise of scale `noise`, is above zero. So its true logit is the score divided by `noise`.
"""

import tomllib
from collections.abc import Callable, Sequence

import numpy as np
from numpy.random import Generator, default_rng

from explorer import ASSETS
from explorer.data.dataset import ID, Dataset, Field, Split, all_pairs
from explorer.data.truth import Fields, Truth
from explorer.settings import DataSettings

# Each field's values as the data spells them. A world takes the first few of both.
FIELDS = tomllib.loads((ASSETS / "data" / "worlds.toml").read_text(encoding="utf-8"))
TWO_DEVICES = Field("device", ("phone", "laptop"))
WHEEL = "colour-wheel"
WHEEL_FIELDS = ("page_colour", "ad_colour", "button_colour")
HUES = len(FIELDS[WHEEL_FIELDS[0]])
VALID_ROWS, TEST_ROWS = 4_000, 8_000
Rule = Callable[[Generator, DataSettings, int], Truth]  # the int: values per field


def chequerboard(rng: Generator, settings: DataSettings, values: int) -> Truth:
    """The first two fields matter, and only together."""
    signs = (-1.0) ** np.arange(values)
    return Truth(0.0, {(0, 1): 2 * np.outer(signs, signs)})


def secret_pairs(rng: Generator, settings: DataSettings, values: int) -> Truth:
    """A few planted pairs and two single effects. The other fields are noise."""
    order = _shuffled(rng, settings)
    effects: dict[Fields, np.ndarray] = {
        (i,): scaled(_centred(rng, values, 1)[:, 0], 0.4) for i in order[:6:5]
    }
    plant = settings.plant
    if plant is None:
        wanted = [(0, 1, 1.4), (2, 3, 1.2), (0, 4, 1.0)]
        plant = tuple(
            (min(order[a], order[b]), max(order[a], order[b]), strength)
            for a, b, strength in wanted
            if b < settings.fields
        )
    # A table for every pair is drawn from its own seed, so planting one leaves the others alone.
    tables: dict[Fields, np.ndarray] = {
        (i, j): scaled(table(default_rng([settings.data_seed, i, j, 1]), values, 2), strength)
        for i, j, strength in plant
    }
    return Truth(-0.5, {**effects, **tables})


def every_pair_differs(rng: Generator, settings: DataSettings, values: int) -> Truth:
    """Each pair has a rank-4 table of its own."""
    pairs = all_pairs(settings.fields)
    strength = 2.3 / len(pairs) ** 0.5
    return Truth(0.0, {pair: scaled(table(rng, values, 4), strength) for pair in pairs})


def one_shared_rule(rng: Generator, settings: DataSettings, values: int) -> Truth:
    """Each value is a 2-vector, and one antisymmetric matrix crosses every pair of them."""
    vectors = [scaled(_centred(rng, values, 2), 1.0) for _ in range(settings.fields)]
    pairs = all_pairs(settings.fields)
    rule = np.array([[0, 1], [-1, 0]]) * 2.0 / (2 * len(pairs)) ** 0.5
    return Truth(0.0, {(i, j): vectors[i] @ rule @ vectors[j].T for i, j in pairs})


def switch(rng: Generator, settings: DataSettings, values: int) -> Truth:
    """One pair matters on a phone, and another on a laptop."""
    others = [i for i in _shuffled(rng, settings) if i]
    terms: dict[Fields, np.ndarray] = {}
    for device, pair in enumerate((others[:2], others[2:4])):
        terms[0, *sorted(pair)] = by_device = np.zeros((len(TWO_DEVICES), values, values))
        by_device[device] = scaled(table(rng, values, 2), 2.2)
    return Truth(0.0, terms)


def three_way(rng: Generator, settings: DataSettings, values: int) -> Truth:
    """One ordinary pair, and the product of three other fields' signs.

    Half of each field's values are positive, so no two of the three say anything without the third.
    """
    order = _shuffled(rng, settings)
    pair, triple = tuple(sorted(order[:2])), tuple(sorted(order[2:5]))
    ordinary = scaled(table(rng, values, 2), 1.2)
    signs = (rng.permutation((-1.0) ** np.arange(values)) for _ in triple)
    return Truth(0.0, {pair: ordinary, triple: 2 * np.einsum("i,j,k->ijk", *signs)})


def colour_wheel(rng: Generator, settings: DataSettings, values: int) -> Truth:
    """The ad should match the page, and the button the ad, but the button should not the page.

    At d = 2 no dot product can follow all three, since the first two make page and button alike.
    """
    angles = 2 * np.pi * np.arange(values) / values
    match = 1.6 * np.cos(angles[:, None] - angles)
    return Truth(0.0, {(0, 1): match, (0, 2): -match, (1, 2): match})


def hues(dataset: Dataset, i: int) -> np.ndarray | None:
    """Where each value of field i lies round the colour wheel, in turns from red, if it does."""
    on_wheel = dataset.name == WHEEL and dataset.fields[i].name in WHEEL_FIELDS
    return np.arange(HUES) / HUES if on_wheel else None


def _shuffled(rng: Generator, settings: DataSettings) -> list[int]:
    """The fields. In the default world they stay in order, so that the first on screen matter."""
    order = rng.permutation(settings.fields).tolist()
    return order if settings.data_seed else sorted(order)


def _centred(rng: Generator, values: int, rank: int) -> np.ndarray:
    vectors = rng.normal(size=(values, rank))
    return vectors - vectors.mean(axis=0)


def table(rng: Generator, values: int, rank: int, columns: int | None = None) -> np.ndarray:
    """Its rows and columns sum to zero, so it adds nothing that one field explains alone."""
    return _centred(rng, values, rank) @ _centred(rng, columns or values, rank).T


def scaled(array: np.ndarray, std: float) -> np.ndarray:
    return array * std / array.std()


def generate(
    rule: Rule,
    values: int,
    settings: DataSettings,
    special: Sequence[Field] = (),
    first: Sequence[str] = (),  # the names of fields that come before the usual ones
) -> Dataset:
    """`special` fields replace the usual ones of their names. Their counts must divide `values`."""
    truth = rule(default_rng([settings.data_seed, 0]), settings, values).over(settings.noise)
    named = {name: Field(name, tuple(FIELDS[name][:values])) for name in (*first, *FIELDS)}
    fields = tuple((named | {field.name: field for field in special}).values())[: settings.fields]

    def part(stream: int, rows: int) -> Split:
        rng, x = default_rng([settings.data_seed, stream]), np.empty((len(fields), rows), ID)
        for ids, field in zip(x, fields, strict=True):  # all at once would take 64 MB at most rows
            ids[:] = rng.integers(values, size=rows) % len(field.values)
        draws = default_rng([settings.data_seed, stream + 3]).random(rows)
        return Split(x, (draws < truth.probability(x)).astype(np.float32))

    train, valid, test = part(1, settings.rows), part(2, VALID_ROWS), part(3, TEST_ROWS)
    return Dataset(settings.data, fields, train, valid, test, truth)
