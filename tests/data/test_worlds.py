import json
from hashlib import sha256
from math import comb

import numpy as np
import pytest

from explorer import text
from explorer.analysis.pairs import strength, swap_differences, true_strengths
from explorer.data import SOURCES
from explorer.data.dataset import all_pairs
from explorer.data.names import Names
from explorer.settings.fields import MOST_FIELDS
from explorer.training.metrics import ceiling
from explorer.training.options import defaults, read_link

WORLDS = (
    *("secret-pairs", "chequerboard", "every-pair-differs", "one-shared-rule"),
    *("switch", "colour-wheel"),
)
every_world = pytest.mark.parametrize("name", WORLDS)


def world(name, **values):
    return SOURCES[name].load(defaults(name, "classroom").replace(**values).data)


@every_world
def test_every_f_generates_with_named_fields_and_centred_tables(name):
    for fields in range(SOURCES[name].least_fields, MOST_FIELDS + 1):
        dataset = world(name, fields=fields, rows=200, data_seed=fields)
        assert len({field.name for field in dataset.fields}) == fields
        values = np.array([len(set(field.values)) for field in dataset.fields])
        for part in dataset.parts:
            assert part.x.shape == (fields, len(part.y))
            assert (part.x.max(axis=1) < values).all()
            assert set(np.unique(part.y)) == {0, 1}
        for own, term in dataset.truth.terms.items():
            assert list(own) == sorted(set(own)) and own[-1] < fields and term.std() > 0
            assert all(np.allclose(term.mean(axis=axis), 0) for axis in range(term.ndim)[-2:])


@every_world
def test_clicks_follow_the_true_probability(name):
    dataset = world(name, rows=40_000)
    probability = dataset.truth.probability(dataset.train.x)
    for rows in np.array_split(np.argsort(probability, kind="stable"), 5):
        assert dataset.train.y[rows].mean() == pytest.approx(probability[rows].mean(), abs=0.02)


@every_world
def test_the_seed_decides_the_world(name):
    assert world(name).sha256 == world(name).sha256 != world(name, data_seed=1).sha256


@pytest.fixture
def english():
    """The catalogue itself, to edit. The next test reads it afresh."""
    yield text.catalogue("en")
    text.catalogue.cache_clear()


@every_world
def test_rewording_the_english_changes_only_what_is_shown(name, english):
    before = world(name)
    reworded = {
        key: [f"new {word}" for word in phrase] if isinstance(phrase, list) else f"new {phrase}"
        for key, phrase in reversed(english.items())
    }
    english.clear()
    english |= reworded
    after = world(name)
    assert (after.sha256, after.fields) == (before.sha256, before.fields)
    assert np.array_equal(after.truth.logit(after.test.x), before.truth.logit(before.test.x))
    names = Names(before, text.Text())
    first = ("page colour", "red") if name == "colour-wheel" else ("device", "phone")
    assert (names.field(0), names.value(0, 0)) == tuple(f"new {word}" for word in first)


def test_the_worlds_spell_their_fields_as_saved_runs_and_exported_models_do():
    fields = world("secret-pairs", fields=MOST_FIELDS, rows=200).fields
    assert sha256(json.dumps(fields).encode()).hexdigest()[:16] == "a50e2103c1d04dfa"


def test_more_training_rows_leave_the_test_part_alone():
    few, many = (world("secret-pairs", rows=rows).test for rows in (200, 5_000))
    assert np.array_equal(few.x, many.x) and np.array_equal(few.y, many.y)


def test_noise_lowers_the_ceiling():
    quiet, usual, loud = (ceiling(world("secret-pairs", noise=n)) for n in (0.25, 1.0, 4.0))
    assert 1 > quiet > usual > loud > 0.5


def pairs_of(dataset):
    return {fields: term for fields, term in dataset.truth.terms.items() if len(fields) == 2}


def test_in_the_switch_world_the_device_decides_which_pair_matters():
    dataset = world("switch")
    x, truth = dataset.test.x, dataset.truth
    assert dataset.fields[0].values == ("phone", "laptop")
    for device, idle in (0, [3, 4]), (1, [1, 2]):
        rows = x[:, x[0] == device]
        other = rows.copy()
        other[idle] = rows[idle, ::-1]
        assert np.array_equal(truth.logit(other), truth.logit(rows))
        assert truth.logit(rows).std() == pytest.approx(2.2, rel=0.05)


def test_on_the_colour_wheel_the_ad_matches_both_and_the_button_contrasts_with_the_page():
    dataset = world("colour-wheel", fields=4, data_seed=3)
    red, yellow, green, cyan = map(
        dataset.fields[0].values.index, ("red", "yellow", "green", "cyan")
    )
    x = np.array([[red, red, red, 0], [red, yellow, green, 5], [red, cyan, red, 9]]).T
    assert dataset.truth.logit(x) == pytest.approx([1.6, 2.4, -4.8])


def test_true_strengths_are_what_swapping_measures_on_the_rule():
    dataset = world("switch")
    x, pairs = dataset.train.x, all_pairs(8)
    swaps = swap_differences(lambda ids: dataset.truth.logit(ids)[None], x, x[:, ::-1], pairs)
    measured = [strength(one)[0] for one in swaps]
    assert true_strengths(dataset.truth, 8) == pytest.approx(measured, rel=0.03, abs=1e-9)
    assert dataset.truth.strength(0, 1) == pytest.approx(1.1)
    assert dataset.truth.strength(1, 2) == pytest.approx(2.2 / 2**0.5)


def test_the_switch_world_refuses_too_few_fields():
    settings, (problem,) = read_link("data=switch&fields=4")
    assert settings.data.fields == 8 and "5 to 40" in str(problem)


def test_planting_a_pair_leaves_the_others_alone():
    one = pairs_of(world("secret-pairs", plant=((1, 3, 2.0),)))
    two = pairs_of(world("secret-pairs", plant=((0, 2, 0.5), (1, 3, 2.0))))
    assert {pair: round(table.std(), 6) for pair, table in two.items()} == {(0, 2): 0.5, (1, 3): 2}
    assert np.array_equal(one[1, 3], two[1, 3])


@pytest.mark.parametrize(
    ("name", "pairs", "rank"),
    [
        ("secret-pairs", 3, 2),
        ("chequerboard", 1, 1),
        ("colour-wheel", 3, 2),
        ("every-pair-differs", comb(6, 2), 4),
        ("one-shared-rule", comb(10, 2), 2),
    ],
)
def test_each_world_has_its_pairs_at_its_rank(name, pairs, rank):
    tables = pairs_of(world(name)).values()
    assert [np.linalg.matrix_rank(table) for table in tables] == [rank] * pairs
