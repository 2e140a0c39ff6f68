import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference

from explorer.data.auc import auc
from explorer.layers.versions import ROWS_AT_ONCE, Versions
from explorer.models import build
from explorer.settings import ModelSettings
from explorer.training.metrics import aucs, log_loss


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.integers(0, 999), st.integers(2, 300), st.sampled_from([1, 2, 5, 10**6]))
def test_auc_matches_scikit_learn_with_ties(seed, rows, levels):
    rng = np.random.default_rng(seed)
    y = np.array([0, 1, *rng.integers(2, size=rows - 2)], np.float32)
    scores = rng.integers(levels, size=rows).astype(np.float32)
    assert auc(scores, y) == pytest.approx(reference.roc_auc_score(y, scores), abs=1e-12)


def test_each_seed_gets_its_own_auc():
    logits = np.array([[0, 1, 2, 3], [3, 2, 1, 0], [1, 1, 1, 1]])
    assert aucs(logits, np.array([0, 0, 1, 1])).tolist() == [1, 0, 0.5]


def test_log_loss_matches_scikit_learn():
    rng = np.random.default_rng(0)
    logits, y = rng.normal(size=(3, 50)), rng.integers(2, size=50).astype(float)
    expected = [reference.log_loss(y, 1 / (1 + np.exp(-row))) for row in logits]
    np.testing.assert_allclose(log_loss(logits, y), expected)


def test_predicting_in_chunks_gives_the_logits_of_one_pass():
    x = np.random.default_rng(0).integers(4, size=(3, 2 * ROWS_AT_ONCE + 5))
    models = Versions(build([4] * 3, ModelSettings()))
    np.testing.assert_allclose(models.predict(x), models.trace(x).logit, atol=1e-6)
