"""Each model against a plain loop over its equations, one impression at a time."""

from itertools import combinations
from operator import attrgetter

import numpy as np
import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st

from explorer.layers.base import Edits
from explorer.models import build
from explorer.models.fibinet.settings import SHARING
from explorer.settings import PRESETS, ModelSettings
from tests.models.test_common import SWITCHES

ROWS = 3
SIZES = st.lists(st.integers(1, 5), min_size=2, max_size=6)
HIDDEN = st.lists(st.integers(1, 5), min_size=1, max_size=3).map(tuple)
SEED = st.integers(0, 999)
quick = settings(max_examples=20, derandomize=True, deadline=None, database=None)


def relu(x):
    return np.maximum(x, 0)


def dense(w, name, x):
    return w[f"{name}.weight"] @ x + w.get(f"{name}.bias", 0)


def lookup(table, sizes, row):
    return [table[sum(sizes[:i]) + value] for i, value in enumerate(row)]


def linear_term(w, sizes, row):
    return w["linear.bias"][0] + np.sum(lookup(w["linear.weights.weight"], sizes, row))


def mlp(w, name, x, s):
    for k in range(len(s.hidden)):
        x = relu(dense(w, f"{name}.layers.{k}", x))
    return dense(w, f"{name}.output", x)[0]


def bilinear(w, name, e, s, learned):
    projected, pairs = [], []
    for n, (i, j) in enumerate(combinations(range(len(e)), 2)):
        which = {"all": 0, "each": i, "interaction": n}[s.sharing]
        projected.append(e[i] @ w[f"{name}.weight"][which] if learned else e[i])
        pairs.append(projected[-1] * e[j])
    return np.array(projected), np.array(pairs)


def by_hand_lr(w, sizes, row, s, edits):
    return {"logit": linear_term(w, sizes, row)}


def by_hand_fm(w, sizes, row, s, edits):
    e = lookup(w["embedding.weight"], sizes, row)
    dots = [0 if n in edits.pairs else a @ b for n, (a, b) in enumerate(combinations(e, 2))]
    return {"embeddings": e, "dots": dots, "logit": linear_term(w, sizes, row) + sum(dots)}


def by_hand_mlp(w, sizes, row, s, edits):
    e = lookup(w["embedding.weight"], sizes, row)
    return {"embeddings": e, "logit": mlp(w, "head", np.concatenate(e), s)}


def by_hand_fibinet(w, sizes, row, s, edits):
    e = lookup(w["embedding.weight"], sizes, row)
    projected, p = bilinear(w, "bilinear", e, s, s.bilinear is True)
    found, paths = {"embeddings": e, "plain.projected": projected, "plain.pairs": p}, [p]
    if s.senet:
        z = np.array([vector.mean() for vector in e])
        hidden = relu(dense(w, "senet.reduce", z))
        assert len(hidden) == max(1, len(e) // s.ratio)
        a = dense(w, "senet.expand", hidden)
        a = relu(a) if s.gate == "relu" else 1 / (1 + np.exp(-a))
        for field, value in edits.gates:
            a[field] = value
        v = [a[i] * e[i] for i in range(len(e))]
        shared = s.shared_w and s.bilinear != "gated"
        _, q = bilinear(w, "bilinear" if shared else "gated_bilinear", v, s, s.bilinear)
        found |= {"senet.squeezed": z, "senet.hidden": hidden, "senet.gates": a}
        found |= {"senet.reweighted": v, "gated": q}
        paths.append(q)
    x = np.concatenate([(n not in edits.pairs) * p for path in paths for n, p in enumerate(path)])
    logit = mlp(w, "head", x, s) if s.head == "deep" else x.sum()
    return found | {"logit": logit + (linear_term(w, sizes, row) if s.linear else 0)}


def by_hand_tfnet(w, sizes, row, s, edits):
    e = lookup(w["embedding.weight"], sizes, row)
    adaptive, ungated, scores, pooled = [], [], [], np.zeros(s.slices)
    for n, (a, b) in enumerate(combinations(e, 2)):
        weights = np.exp([a @ t3 @ b for t3 in w["tensor.gate_slices"]])
        adaptive.append(weights / weights.sum())
        ungated.append([a @ t2 @ b for t2 in w["tensor.slices"]])
        t1 = [g * t2 for g, t2 in zip(adaptive[-1], w["tensor.slices"], strict=True)]
        scores.append([0 if k in edits.slices else a @ t @ b for k, t in enumerate(t1)])
        if n not in edits.pairs:
            pooled += w["tensor.control"][n] * np.array(scores[-1])
    logit = pooled.sum()
    if s.head == "deep":
        logit = mlp(w, "head", pooled, s) + mlp(w, "deep", np.concatenate(e), s)
    return {
        "tensor.adaptive": adaptive,
        "tensor.ungated": ungated,
        "tensor.scores": scores,
        "tensor.pooled": pooled,
        "logit": logit + linear_term(w, sizes, row),
    }


def check(by_hand, sizes, s, seed, edited=False):
    rng = np.random.default_rng(seed)
    model = build(sizes, s, seed)
    for weight in model.state_dict().values():  # no zero bias or unit gate is left to hide a fault
        weight.copy_(torch.from_numpy(rng.uniform(-1, 1, weight.shape)))
    before = {name: weight.numpy().astype(float) for name, weight in model.state_dict().items()}
    x = np.stack([rng.integers(size, size=ROWS) for size in sizes], axis=1)
    edits = Edits()
    if edited:
        pair = int(rng.integers(len(sizes) * (len(sizes) - 1) // 2))
        edits = Edits(((0, 0.0), (len(sizes) - 1, 1.5)), (pair,), (s.slices - 1,))
    trace = model.trace(torch.from_numpy(x), edits)

    for row in range(ROWS):
        for path, expected in by_hand(before, sizes, x[row], s, edits).items():
            got = attrgetter(path)(trace)[row].detach().numpy()
            assert got.shape == np.shape(expected), path
            np.testing.assert_allclose(got, expected, rtol=1e-4, atol=1e-4, err_msg=path)
    for name, weight in model.state_dict().items():
        np.testing.assert_array_equal(weight, before[name])


@pytest.mark.parametrize("head", ["deep", "shallow"])
@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("sharing", SHARING)
@quick
@given(SIZES, st.integers(1, 5), st.integers(1, 8), HIDDEN, SEED, st.booleans())
@example([1, 1], 1, 8, (1,), 0, False)
def test_fibinet(sharing, preset, head, sizes, dim, ratio, hidden, seed, edited):
    values = PRESETS[preset] | {"dim": dim, "ratio": ratio, "hidden": hidden}
    s = ModelSettings(sharing=sharing, head=head, **values)
    check(by_hand_fibinet, sizes, s, seed, edited)


@pytest.mark.parametrize("gate", ["sigmoid", "relu"])
@pytest.mark.parametrize("sharing", SHARING)
def test_fibinet_with_every_combination_of_switches(sharing, gate):
    for seed, switches in enumerate(SWITCHES):
        s = ModelSettings(dim=3, sharing=sharing, gate=gate, **switches)
        check(by_hand_fibinet, [2, 3, 4, 2], s, seed)


@pytest.mark.parametrize("head", ["deep", "shallow"])
@quick
@given(SIZES, st.integers(1, 8), st.integers(1, 5), HIDDEN, SEED, st.booleans())
@example([1, 1], 1, 1, (1,), 0, False)
@example([3, 4, 2, 5], 8, 3, (3,), 0, True)
def test_tfnet(head, sizes, dim, slices, hidden, seed, edited):
    s = ModelSettings("tfnet", dim=dim, slices=slices, head=head, hidden=hidden)
    check(by_hand_tfnet, sizes, s, seed, edited)


@pytest.mark.parametrize(
    ("model", "by_hand"), [("lr", by_hand_lr), ("fm", by_hand_fm), ("mlp", by_hand_mlp)]
)
@quick
@given(SIZES, st.integers(1, 5), HIDDEN, SEED, st.booleans())
@example([1, 1], 1, (1,), 0, False)
def test_baselines(model, by_hand, sizes, dim, hidden, seed, edited):
    check(by_hand, sizes, ModelSettings(model, dim=dim, hidden=hidden), seed, edited)
