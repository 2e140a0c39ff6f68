from functools import cache

import pytest

from explorer.data import load
from explorer.training.loop import train
from explorer.training.options import read_settings


@pytest.fixture(scope="session")
def trained():
    """(run, dataset) for these options, with one seed unless they say otherwise."""

    @cache
    def get(**options):
        texts = {name.replace("_", "-"): str(value) for name, value in options.items()}
        settings, problems = read_settings({"seeds": "1"} | texts)
        assert not problems
        dataset = load(settings.data)
        return train(dataset, settings.model, settings.train), dataset

    return get
