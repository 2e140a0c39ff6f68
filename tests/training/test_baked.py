"""If one of these fails after a change to a model, a world or training: `ctr-explorer bake`."""

import numpy as np
import pytest

from explorer.course.baking import requests
from explorer.training import baked
from explorer.training.loop import train
from explorer.training.metrics import aucs

REQUESTS = requests()
every = pytest.mark.parametrize(
    "wanted", REQUESTS, ids=lambda r: f"{r.dataset.name}-{r.model.model}-{r.key.name}"
)


class Enough(Exception):
    pass


def test_the_folder_holds_just_the_runs_that_bake_makes_in_under_20_mb():
    files = list(baked.FOLDER.iterdir())
    assert {file.stem for file in files} == {wanted.key.name for wanted in REQUESTS}
    assert sum(file.stat().st_size for file in files) < 20_000_000


@pytest.mark.slow
@every
def test_todays_training_starts_as_the_baked_run_did(wanted):
    def stop_early(progress):
        if len(progress.curves.steps) == 3:
            raise Enough(progress.curves)

    with pytest.raises(Enough) as stopped:
        train(*wanted, stop_early)
    fresh, stored = stopped.value.args[0], baked.find(wanted.key).curves
    assert fresh.steps.tolist() == stored.steps[:3].tolist()
    np.testing.assert_allclose(fresh.train_loss, stored.train_loss[:, :3], atol=2e-3)


@every
def test_todays_model_gives_the_baked_scores_from_the_baked_weights(wanted):
    run, test = baked.find(wanted.key), wanted.dataset.test
    np.testing.assert_allclose(aucs(run.models().predict(test.x), test.y), run.test_auc, atol=1e-5)


def test_a_whole_run_retrains_to_its_baked_curves():
    wanted = next(wanted for wanted in REQUESTS if wanted.model.model == "fm")
    fresh, stored = train(*wanted), baked.find(wanted.key)
    np.testing.assert_allclose(fresh.curves.valid_auc, stored.curves.valid_auc, atol=2e-3)
    np.testing.assert_allclose(fresh.test_auc, stored.test_auc, atol=2e-3)
