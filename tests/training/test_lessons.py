"""The lessons hold on worlds and seeds that no default was chosen on."""

import numpy as np
import pytest

from explorer.data import load
from explorer.data.truth import sigmoid
from explorer.models.fibinet.settings import SHARING
from explorer.training.loop import train
from explorer.training.metrics import ceiling
from explorer.training.options import defaults, entry_settings

fresh = pytest.mark.parametrize("seed", [4_101, 4_202])


def scores(entry, data, **values):
    settings = defaults(data, "classroom").replace(**values)
    return train(
        load(settings.data), entry_settings(entry, settings.model), settings.train
    ).test_auc


@pytest.mark.slow
@fresh
@pytest.mark.parametrize(
    ("data", "winner", "loser"),
    [("every-pair-differs", "interaction", "all"), ("one-shared-rule", "all", "interaction")],
)
def test_the_world_decides_which_sharing_mode_wins(data, winner, loser, seed):
    won, lost = (
        scores(f"fibinet.{sharing}.shallow", data, data_seed=seed, seed=seed + 1, seeds=2)
        for sharing in (winner, loser)
    )
    assert won.min() > lost.max() + 0.01


@fresh
def test_lr_stays_at_chance_on_the_chequerboard_and_fm_solves_it(seed):
    values = {"data_seed": seed, "seed": seed + 1, "seeds": 2}
    best = ceiling(load(defaults("chequerboard", "classroom").replace(**values).data))
    assert scores("lr", "chequerboard", **values) == pytest.approx(0.5, abs=0.03)
    assert scores("fm", "chequerboard", **values) == pytest.approx(best, abs=0.015)


@pytest.mark.parametrize("sharing", SHARING)
def test_fibinets_chances_on_the_chequerboard_are_the_true_ones_for_every_seed(sharing):
    settings = defaults("chequerboard", "classroom").replace(sharing=sharing, seeds=10)
    world = load(settings.data)
    chances = sigmoid(train(world, settings.model, settings.train).test_logits.astype(float))
    assert np.abs(chances - world.truth.probability(world.test.x)).mean(axis=1).max() < 0.05


def test_both_neural_models_beat_lr_on_flights():
    lr, fibinet, tfnet = (scores(e, "flights", seeds=1)[0] for e in ("lr", "fibinet", "tfnet"))
    assert min(fibinet, tfnet) >= lr + 0.03
