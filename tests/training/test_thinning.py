from math import log

import numpy as np
import pytest
from sklearn.metrics import log_loss

from explorer.data import load, market
from explorer.data.truth import sigmoid
from explorer.export.saved import open_run, save_run
from explorer.models import MODELS
from explorer.training import thinning
from explorer.training.loop import train
from explorer.training.options import on
from explorer.training.run import RunKey

SMALL = on(market.NAME, rows=20_000, seeds=2, steps=60, non_clicks=0.1)


def trained(**values):
    settings = SMALL.replace(**values)
    return train(load(settings.data), settings.model, settings.train)


def test_every_click_is_kept_with_that_share_of_the_rest_and_the_other_parts_stay():
    whole = load(SMALL.data)
    thin, clicks = thinning.thinned(whole, 0.1), whole.train.y.sum()
    assert thin.train.y.sum() == clicks and thin.test is whole.test and thin.valid is whole.valid
    assert len(thin.train.y) - clicks == pytest.approx((len(whole.train.y) - clicks) / 10, abs=1)
    assert thinning.rows_kept(whole, 0.1) == len(thin.train.y)


@pytest.mark.parametrize("model", [name for name, card in MODELS.items() if not card.file])
def test_every_model_has_a_bias_to_correct_at_its_defaults(model):
    assert thinning.logit_bias(load(SMALL.data), SMALL.model.replace(model=model)).endswith("bias")


@pytest.mark.parametrize("model", ["fibinet", "dcn"])
def test_the_correction_adds_ln_w_to_the_same_model_and_leaves_the_auc(model):
    on, off = trained(model=model), trained(model=model, correct=False)
    x = load(SMALL.data).test.x[:, :500]
    for one, other in ((on.models(), off.models()), (on.replay()[0], off.replay()[0])):
        assert one.predict(x) - other.predict(x) == pytest.approx(log(0.1), abs=0.01)
    assert on.test_auc == pytest.approx(off.test_auc, abs=1e-6)
    assert (off.calibration > 3).all() and on.calibration == pytest.approx(1, abs=0.25)


def test_log_loss_and_calibration_are_those_of_the_kept_weights():
    run, (x, y, _) = trained(correct=False), load(SMALL.data).test
    chances = sigmoid(run.models().predict(x).astype(float))
    assert run.test_log_loss == pytest.approx([log_loss(y, one) for one in chances], abs=1e-6)
    assert run.calibration == pytest.approx(chances.mean(axis=1) / y.mean(), rel=1e-5)


def test_without_thinning_the_correction_names_no_other_run():
    whole = SMALL.replace(non_clicks=1.0)
    tried = whole, whole.replace(correct=False), SMALL, SMALL.replace(correct=False)
    keys = [RunKey.of(load(SMALL.data), one.model, one.train) for one in tried]
    assert keys[0] == keys[1] and len({key.name for key in keys}) == 3


def test_a_thinned_run_on_the_market_is_saved_whole():
    run, dataset = trained(model="fm"), load(SMALL.data)
    saved = open_run(save_run(dataset, run, SMALL))
    assert saved.run.key == run.key and np.array_equal(saved.dataset.bids, dataset.bids)
    assert np.array_equal(saved.run.calibration, run.calibration)


def test_a_model_with_no_bias_learns_the_corrected_chances():
    assert thinning.logit_bias(load(SMALL.data), SMALL.model.replace(head="shallow")) is None
    on, off = (trained(head="shallow", steps=150, correct=correct) for correct in (True, False))
    assert (off.calibration > 3).all() and on.calibration == pytest.approx(1, abs=0.25)


def test_a_model_that_memorises_its_few_rows_is_not_taken_to_have_diverged():
    run = trained(rows=2_000, steps=400, l2=0.0, seeds=1)
    assert run.curves.train_loss[0, -1] < 0.1 and run.curves.valid_loss[0, -1] > 1


def test_the_last_checkpoint_can_be_kept_however_it_overfits():
    long = {"model": "fm", "steps": 300, "l2": 0.0}
    assert trained(**long).best_steps.max() < 300
    assert trained(**long, checkpoint="last").best_steps.tolist() == [300, 300]
