from itertools import combinations

import numpy as np
import pytest
import torch

from explorer.data import load
from explorer.layers.base import Edits
from explorer.models import build
from explorer.models.counts import PARTS, count
from explorer.models.fibinet.settings import SHARING
from explorer.settings import DataSettings, ModelSettings, TrainSettings
from explorer.training.loop import train
from explorer.training.metrics import ceiling

SHAPES = pytest.mark.parametrize(
    ("fields", "dim", "ratio"), [(2, 1, 8), (3, 2, 1), (4, 5, 3), (6, 4, 2)]
)


def scrambled(sizes, settings, rng):
    """With no weight left at a value that would hide a mistake."""
    model = build(sizes, settings)
    for name, tensor in model.state_dict().items():
        tensor.copy_(
            torch.from_numpy(rng.uniform(0.2 if "variance" in name else -1, 1, tensor.shape))
        )
    return model


def by_the_equations(w, sizes, row, sharing, closed):
    e = [w["embedding.weight"][sum(sizes[:i]) + value] for i, value in enumerate(row)]
    v = [(one - w["norm.mean"]) / np.sqrt(w["norm.variance"] + 1e-5) for one in e]
    v = [one * w["norm.scale"] + w["norm.shift"] for one in v]
    p = []
    for n, (i, j) in enumerate(combinations(range(len(row)), 2)):
        matrix = w["bilinear.weight"][{"all": 0, "each": i, "interaction": n}[sharing]]
        p.append(0 if n in closed else v[i] @ matrix @ v[j])
    inputs = list(w["compress.weight"] @ p + w["compress.bias"].ravel())
    half = (len(v[0]) + 1) // 2
    z = [f(g) for one in v for g in (one[:half], one[half:]) if len(g) for f in (max, np.mean)]
    a = w["senet_plus.expand.weight"] @ np.maximum(w["senet_plus.reduce.weight"] @ z, 0)
    for one, weights in zip(v, a.reshape(len(v), -1), strict=True):
        u = one + weights * one
        u = (u - u.mean()) / np.sqrt(u.var() + 1e-5)
        inputs += list(u * w["senet_plus.scale"].ravel() + w["senet_plus.shift"].ravel())
    hidden = np.maximum(w["head.layers.0.weight"] @ inputs + w["head.layers.0.bias"].ravel(), 0)
    return (w["head.output.weight"] @ hidden + w["head.output.bias"]).item()


@SHAPES
@pytest.mark.parametrize("sharing", SHARING)
@pytest.mark.parametrize("closed", [(), (0,)])
def test_it_matches_a_loop_over_its_equations(fields, dim, ratio, sharing, closed):
    rng, sizes = np.random.default_rng(0), range(3, 3 + fields)
    model = scrambled(sizes, ModelSettings("fibinet++", dim, ratio, sharing=sharing), rng)
    ids = rng.integers(3, size=(4, fields))
    w = {name: t.double().numpy() for name, t in model.state_dict().items()}
    expected = [by_the_equations(w, sizes, row, sharing, closed) for row in ids]
    logits = model(torch.tensor(ids), Edits(pairs=closed)).tolist()
    assert logits == pytest.approx(expected, rel=1e-3, abs=1e-3)


@SHAPES
@pytest.mark.parametrize("sharing", SHARING)
def test_its_formulas_count_its_parameters(fields, dim, ratio, sharing):
    settings = ModelSettings("fibinet++", dim, ratio, sharing=sharing, hidden=(7, 3))
    part_of = {"norm": "embedding", "compress": "bilinear", "senet_plus": "senet"}
    built = dict.fromkeys(PARTS, 0)
    for name, parameter in build([5] * fields, settings).named_parameters():
        module = name.split(".")[0]
        built[part_of.get(module, module)] += parameter.numel()
    counted = {part: formula.value for part, formula in count(fields, 5 * fields, settings).items()}
    assert counted == {part: number for part, number in built.items() if number}


@pytest.mark.parametrize("dim", [1, 3])
def test_it_learns_and_a_prediction_ignores_the_other_rows(dim):
    dataset = load(DataSettings("chequerboard", fields=3))
    run = train(dataset, ModelSettings("fibinet++", dim), TrainSettings(seeds=2, steps=120))
    assert run.test_auc.min() > ceiling(dataset) - 0.02
    x = dataset.test.x[:, :50]
    together = run.models().predict(x)
    assert together == pytest.approx(run.test_logits[:, :50], abs=0.01)
    assert run.models().predict(x[:, :1]) == pytest.approx(together[:, :1], abs=1e-5)
    assert np.isfinite(run.replay()[0].predict(x)).all()
