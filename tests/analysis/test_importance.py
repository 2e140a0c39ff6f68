from dataclasses import replace

import numpy as np
import pytest

from explorer.analysis.importance import control_gates, field_importance
from explorer.analysis.interventions import auc_change, prediction_change
from explorer.data.dataset import all_pairs
from explorer.layers.base import Edits

BOARD = {"data": "chequerboard", "seeds": 2, "steps": 200}


def test_only_the_fields_that_matter_lose_auc(trained):
    run, dataset = trained(**BOARD)
    lost, true, gates = field_importance(run, dataset)
    assert true.tolist() == [2, 2, 0, 0]
    assert lost[:, :2] == pytest.approx(np.full((2, 2), run.test_auc.mean() - 0.5), abs=0.04)
    assert np.abs(lost[:, 2:]).max() < 0.015
    assert gates.versus_true[1] == pytest.approx(np.corrcoef(gates.mean[1], true)[0, 1])
    assert gates.versus_lost[1] == pytest.approx(np.corrcoef(gates.mean[1], lost[1])[0, 1])


def test_a_gate_that_never_opens_is_dead(trained):
    run, dataset = trained(**BOARD, gate="relu")
    weights = {name: array.copy() for name, array in run.weights.items()}
    weights["senet.expand.weight"][:] = 0
    weights["senet.expand.bias"][:] = [[1, -1, 0.5, 2], [-1, -1, -1, -1]]
    gates = field_importance(replace(run, weights=weights), dataset).gates
    assert gates.mean.tolist() == [[1, 0, 0.5, 2], [0, 0, 0, 0]]
    assert gates.dead.tolist() == [[False, True, False, False], [True] * 4]
    assert np.isnan(gates.versus_lost).tolist() == [False, True]


@pytest.mark.parametrize("options", [{"model": "tfnet"}, {"model": "fibinet++"}, {"senet": "off"}])
def test_other_models_have_no_senet_gates(trained, options):
    run, dataset = trained(**BOARD, **options)
    assert field_importance(run, dataset).gates is None
    if options == {"model": "tfnet"}:
        assert control_gates(run).argmax(axis=1).tolist() == [0, 0]
    else:
        assert control_gates(run) is None


def test_closing_the_planted_pair_ruins_the_model_and_not_the_run(trained):
    run, dataset = trained(**BOARD, model="tfnet", head="shallow")
    kept = {name: array.copy() for name, array in run.weights.items()}
    planted, idle = (Edits(pairs=(all_pairs(4).index(pair),)) for pair in [(0, 1), (2, 3)])
    for edits in planted, Edits(slices=(0, 1, 2, 3)):
        before, after = auc_change(run, dataset.test, edits)
        assert before.min() > 0.85 and after.max() < 0.6
        before, after = prediction_change(run, dataset.test.x[:, 0], edits)
        assert (np.abs(after - 0.5) < np.abs(before - 0.5)).all()
    assert auc_change(run, dataset.test, idle).after == pytest.approx(run.test_auc, abs=0.005)
    assert all(np.array_equal(kept[name], array) for name, array in run.weights.items())


def test_pinning_a_gate_moves_the_prediction(trained):
    run, dataset = trained(**BOARD)
    edits = Edits(gates=((0, 0.0),))
    before, after = prediction_change(run, dataset.test.x[:, 3], edits)
    assert np.log(before / (1 - before)) == pytest.approx(run.test_logits[:, 3], abs=0.01)
    assert np.abs(before - after).min() > 1e-3
