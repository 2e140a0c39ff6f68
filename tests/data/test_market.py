import numpy as np
import pytest

from explorer.data import load, market
from explorer.data.market import AD, AGE, TOPIC, USER
from explorer.training.options import on


@pytest.fixture(scope="module", params=[0, 1, 2])
def dataset(request):
    return load(on(market.NAME, data_seed=request.param).data)


def test_a_few_per_cent_are_clicked_as_the_truth_says(dataset):
    x, y, _ = dataset.train
    assert 0.03 < y.mean() < 0.09
    assert dataset.truth.probability(x).mean() == pytest.approx(y.mean(), abs=0.003)


def test_users_have_a_long_tail_and_a_tenth_of_the_later_rows_are_from_new_ones(dataset):
    seen = np.bincount(dataset.train.x[USER], minlength=market.SIZES[USER])
    assert seen.max() > 1_000 and np.median(seen[seen > 0]) < 15
    for part in (dataset.valid, dataset.test):
        assert (seen[part.x[USER]] == 0).mean() == pytest.approx(0.1, abs=0.015)


@pytest.mark.parametrize(("cause", "effect"), [(USER, AGE), (AD, TOPIC)])
def test_a_user_fixes_their_age_and_an_ad_its_topic(dataset, cause, effect):
    x = np.concatenate([part.x for part in dataset.parts], axis=1)
    assert len(np.unique(x[[cause, effect]], axis=1).T) == len(np.unique(x[cause]))


def test_every_ad_has_a_bid_which_is_no_field(dataset):
    assert [field.name for field in dataset.fields] == [
        "user",
        "age",
        "device",
        "hour",
        "ad",
        "topic",
    ]
    assert dataset.bids.shape == (60,) and 0 < dataset.bids.min() < 1 < dataset.bids.max()
