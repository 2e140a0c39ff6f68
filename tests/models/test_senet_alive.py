import pytest

from explorer.data import load
from explorer.settings import Settings
from explorer.training.loop import train


@pytest.mark.slow
def test_in_nine_seeds_of_ten_the_default_fibinet_has_no_dead_hidden_unit():
    settings = Settings().replace(seeds=10)
    dataset = load(settings.data)
    run = train(dataset, settings.model, settings.train)
    hidden = run.models().trace(dataset.test.x[:, :2000]).senet.hidden
    alive = (hidden > 0).float().mean(dim=1) > 0.01  # [seed, unit]
    assert alive.all(dim=1).sum() >= 9
