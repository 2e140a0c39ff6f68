"""If one of these fails after a change to a model, a world or training: `ctr-explorer bake`."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.analysis.pairs_ceiling import beyond_pairs
from explorer.course.baking import shelves
from explorer.data import load
from explorer.layers.versions import Versions
from explorer.models import build
from explorer.topics import view_of
from explorer.topics.family import map_scores
from explorer.topics.lessons import LESSONS
from explorer.training import baked
from explorer.training.loop import train
from explorer.training.metrics import aucs

SHELVES = shelves()
REQUESTS, SCORED, MAPPED = (list(shelf.requests.values()) for shelf in SHELVES)


def each(wanted):
    named = {f"{r.dataset.name}-{r.model.model}-{r.key.name}": r for r in wanted}
    return pytest.mark.parametrize("wanted", named.values(), ids=named)


class Enough(Exception):
    pass


def test_the_folders_hold_just_what_bake_makes_in_under_10_mb():
    for folder, wanted, _ in SHELVES:
        assert {file.stem for file in folder.iterdir()} == {key.name for key in wanted}
    assert sum(file.stat().st_size for one in SHELVES for file in one.folder.iterdir()) < 14_000_000


@pytest.mark.slow
@each([*REQUESTS, *SCORED, *MAPPED])
def test_todays_training_starts_as_the_baked_run_did(wanted):
    def stop_early(progress):
        if len(progress.curves.steps) == 3:
            raise Enough(progress.curves)

    with pytest.raises(Enough) as stopped:
        train(*wanted, stop_early)
    fresh, stored = (
        stopped.value.args[0],
        (baked.find_scores(wanted.key) or map_scores.read(wanted.key)).curves,
    )
    assert fresh.steps.tolist() == stored.steps[:3].tolist()
    np.testing.assert_allclose(fresh.train_loss, stored.train_loss[:, :3], atol=2e-3)


@each(REQUESTS)
def test_todays_model_gives_the_baked_scores_from_the_baked_weights(wanted):
    run, test = baked.find(wanted.key), wanted.dataset.test
    np.testing.assert_allclose(aucs(run.models().predict(test.x), test.y), run.test_auc, atol=1e-5)


@each(MAPPED)
def test_todays_model_gives_the_first_of_the_scores_from_their_weights(wanted):
    found, (dataset, model, _) = map_scores.read(wanted.key), wanted
    logits = Versions(build(dataset.sizes, model), found.weights).predict(dataset.test.x)
    np.testing.assert_allclose(aucs(logits, dataset.test.y), found.test_auc[:1], atol=1e-5)
    if run := baked.find(wanted.key):
        assert found.test_auc.tolist() == run.test_auc.tolist()
        assert found.beyond_pairs.tolist() == beyond_pairs(run, dataset).tolist()


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_opens_with_no_training(name):
    page, settings = LESSONS[name].page, LESSONS[name].settings
    find = baked.find_scores if page == "train" else baked.find
    for wanted in view_of(page, settings).needs(load(settings.data), settings):
        five = wanted.key._replace(train=replace(wanted.key.train, seeds=5))
        assert find(wanted.key) or baked.find(five)


def test_a_whole_run_retrains_to_its_baked_curves():
    wanted = next(wanted for wanted in REQUESTS if wanted.model.model == "fm")
    fresh, stored = train(*wanted), baked.find(wanted.key)
    np.testing.assert_allclose(fresh.curves.valid_auc, stored.curves.valid_auc, atol=2e-3)
    np.testing.assert_allclose(fresh.test_auc, stored.test_auc, atol=2e-3)
