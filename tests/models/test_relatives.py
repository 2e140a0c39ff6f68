"""FwFM, AFM, DeepFM, xDeepFM, DCN and AutoInt, each against a plain loop over its equations."""

from itertools import combinations

import numpy as np
import pytest
import torch
from scipy.special import softmax

from explorer.models import create

SIZES, IDS = [3, 5, 2, 4, 6], [2, 4, 0, 1, 3]
FIELDS = range(len(SIZES))
PAIRS = list(combinations(FIELDS, 2))
pytestmark = pytest.mark.parametrize("dim", [1, 3])
depths = pytest.mark.parametrize("layers", [1, 3])
heads = pytest.mark.parametrize("head", ["deep", "shallow"])


def made(name, prefix="", **options):
    """Its logit for IDS, its weights, its embeddings and its linear term. No weight is 0 or 1."""
    model, rng = create(name, SIZES, **options).double(), np.random.default_rng(0)
    for parameter in model.parameters():
        parameter.data = torch.tensor(rng.normal(0, 0.6, parameter.shape))
    w = {key.removeprefix(prefix): value.numpy() for key, value in model.state_dict().items()}
    rows = np.cumsum([0, *SIZES[:-1]]) + IDS
    linear = w["linear.weights.weight"][rows].sum() + w["linear.bias"] if "linear.bias" in w else 0
    logit = pytest.approx(model(torch.tensor([IDS])).item())
    return logit, w, w["embedding.weight"][rows], float(np.sum(linear))


def mlp(w, x):
    if "deep.output.bias" not in w:
        return 0
    hidden = np.maximum(w["deep.layers.0.weight"] @ x + w["deep.layers.0.bias"], 0)
    return w["deep.output.weight"][0] @ hidden + w["deep.output.bias"][0]


def test_fwfm(dim):
    logit, w, e, linear = made("fwfm", dim=dim)
    assert logit == linear + sum(w["r"][k] * e[i] @ e[j] for k, (i, j) in enumerate(PAIRS))


def test_fwfm_with_every_weight_at_one_is_fm(dim):
    ids = torch.tensor([IDS])
    torch.testing.assert_close(
        create("fwfm", SIZES, dim=dim)(ids), create("fm", SIZES, dim=dim)(ids)
    )


def test_afm(dim):
    logit, w, e, linear = made("afm", dim=dim)
    weight, b, h = (w[f"attention.{k}"] for k in ("hidden.weight", "hidden.bias", "score.weight"))
    a = softmax([h[0] @ np.maximum(weight @ (e[i] * e[j]) + b, 0) for i, j in PAIRS])
    pooled = sum(a[k] * e[i] * e[j] for k, (i, j) in enumerate(PAIRS))
    assert logit == linear + w["output.weight"][0] @ pooled


def test_deepfm(dim):
    logit, w, e, linear = made("deepfm", "fm.", dim=dim)
    assert logit == linear + sum(e[i] @ e[j] for i, j in PAIRS) + mlp(w, e.ravel())


@depths
@heads
def test_xdeepfm(dim, layers, head):
    logit, w, e, linear = made("xdeepfm", dim=dim, layers=layers, head=head)
    x, pooled = e, []
    for k in range(layers):
        x = [
            sum(own[i, j] * x[i] * e[j] for i in range(len(x)) for j in FIELDS)
            for own in w[f"layers.{k}.filters"]
        ]
        pooled += [one.sum() for one in x]
    assert logit == linear + w["output.weight"][0] @ pooled + mlp(w, e.ravel())


@depths
@heads
def test_dcn(dim, layers, head):
    logit, w, e, _ = made("dcn", dim=dim, layers=layers, head=head)
    x = x_0 = e.ravel()
    for k in range(layers):
        x = np.outer(x_0, x) @ w[f"layers.{k}.w"] + w[f"layers.{k}.b"] + x
    assert logit == w["output.weight"][0] @ x + w.get("output.bias", [0])[0] + mlp(w, x_0)


@depths
def test_autoint(dim, layers):
    logit, w, x, _ = made("autoint", dim=dim, layers=layers)
    for n in range(layers):
        q, k, v, rest = (
            w[f"layers.{n}.{one}.weight"] for one in ("query", "key", "value", "residual")
        )
        after = []
        for i in FIELDS:
            joined = []
            for h in (slice(0, 4), slice(4, 8)):
                alpha = softmax([(q[h] @ x[i]) @ (k[h] @ x[j]) for j in FIELDS])
                joined += [*sum(alpha[j] * v[h] @ x[j] for j in FIELDS)]
            after.append(np.maximum(joined + rest @ x[i], 0))
        x = after
    assert logit == w["output.weight"][0] @ np.ravel(x) + w["output.bias"][0]
