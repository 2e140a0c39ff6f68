from explorer.data import load
from explorer.settings import Settings
from explorer.training.loop import train
from explorer.training.metrics import as_input


def test_in_nine_seeds_of_ten_the_default_fibinet_has_no_dead_hidden_unit():
    settings = Settings().replace(seeds=10)
    dataset = load(settings.data)
    model = train(dataset, settings.model, settings.train).model()
    hidden = model.senet.trace(model.embedding(as_input(dataset.test.x))).hidden
    alive = (hidden > 0).float().mean(dim=2) > 0.01  # [seed, unit]
    assert alive.all(dim=1).sum() >= 9
