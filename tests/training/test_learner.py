import pytest
import torch

from explorer.data import load
from explorer.settings import Settings
from explorer.training.learner import Learner
from explorer.training.run import RunKey


def learner(**values):
    settings = Settings().replace(dropout=0.0, **values)
    dataset = load(settings.data)
    return Learner(dataset, RunKey.of(dataset, settings.model, settings.train), [0, 1])


@pytest.mark.parametrize("model", ["fibinet", "tfnet"])
def test_a_batch_in_uneven_pieces_has_the_whole_batchs_gradient(model):
    whole, split = learner(model=model), learner(model=model)
    split.pieces = 3
    for one in (whole, split):
        one.model.train()
        one.step(0.9)
    assert whole.mean.abs().max() > 1e-4
    torch.testing.assert_close(split.mean, whole.mean, rtol=1e-4, atol=1e-7)


def test_only_large_models_without_batch_statistics_are_split():
    assert learner().pieces == 1
    assert learner(fields=39, dim=16).pieces == 2
    assert learner(fields=39, dim=16, model="fibinet++").pieces == 1
