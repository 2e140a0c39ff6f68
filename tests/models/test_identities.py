"""The worked numbers and the identities of docs/maths.md."""

import pytest
import torch
from torch.testing import assert_close

from explorer.layers.randomness import Rng
from explorer.layers.stacked import Rngs
from explorer.models import build
from explorer.models.fibinet.model import Bilinear
from explorer.models.fibinet.settings import SHARING
from explorer.models.tfnet.model import TensorLayer
from explorer.settings import ModelSettings

SIZES, DIM = (4, 5, 3, 4), 3
X = torch.randint(3, (6, len(SIZES)), generator=torch.Generator().manual_seed(0))
WORKED = torch.tensor([[1.0, 2.0], [3.0, -1.0]])[None]
W = torch.randn(DIM, DIM, generator=torch.Generator().manual_seed(1))


def p(e, w):
    layer = Bilinear(e.shape[1], e.shape[2], "all", Rng(0))
    layer.weight.data[:] = torch.as_tensor(w)
    return layer.trace(e).pairs


def tensor_layer(e, slices):
    layer = TensorLayer(e.shape[1], e.shape[2], len(slices), Rng(0))
    layer.slices.data[:] = torch.as_tensor(slices)
    return layer


@pytest.fixture
def fm():
    model = build(SIZES, ModelSettings("fm", dim=DIM))
    model.embedding.weight.data *= 10
    return model.trace(X)


def test_worked_numbers():
    assert p(WORKED, [[1, 2], [3, 4]]).flatten().tolist() == [21, -10]
    assert p(WORKED, [[0, 1], [1, 0]]).flatten().tolist() == [6, -1]
    layer = tensor_layer(WORKED, [[[1, 2], [3, 4]]])
    trace = layer.trace(WORKED)
    assert trace.scores.item() == 11
    # a·u₁v₁, b·u₁v₂, c·u₂v₁, d·u₂v₂
    assert layer.open_pair(WORKED, 0).terms.flatten().tolist() == [3, -2, 18, -8]


def test_the_identity_gives_the_hadamard_product_whose_sum_is_fm(fm):
    e = fm.embeddings
    pairs = p(e, torch.eye(DIM))
    assert_close(pairs[:, 1], e[:, 0] * e[:, 2])
    assert_close(pairs.sum(dim=2), fm.dots)


def test_the_sum_of_p_is_one_ungated_slice(fm):
    e = fm.embeddings
    assert_close(tensor_layer(e, W[None]).trace(e).ungated[:, :, 0], p(e, W).sum(dim=2))


def test_one_identity_slice_gives_fms_pair_term(fm):
    pooled = tensor_layer(fm.embeddings, torch.eye(DIM)[None]).trace(fm.embeddings).pooled
    assert_close(pooled[:, 0], fm.logit - fm.linear)


def test_slices_of_one_column_each_give_field_all(fm):
    e, columns = fm.embeddings, W * torch.eye(DIM)[:, None, :]
    assert_close(tensor_layer(e, columns).trace(e).ungated, p(e, W))


def test_an_open_pairs_terms_sum_to_its_scores():
    model = build(SIZES, ModelSettings("tfnet", dim=DIM))
    trace = model.trace(X)
    terms = model.tensor.open_pair(trace.embeddings, 4).terms
    assert_close(terms.sum(dim=(2, 3)), trace.tensor.scores[:, 4])


def test_gates_are_no_softmax_and_differ_between_impressions():
    gates = build(SIZES, ModelSettings()).trace(X).senet.gates
    assert (gates.sum(dim=1) > 1.25).all()
    assert gates.std(dim=0).min() > 0


def test_field_eachs_last_matrix_never_learns():
    model = build(SIZES, ModelSettings(sharing="each"))
    model(X).sum().backward()
    assert model.bilinear.weight.grad.flatten(1).any(dim=1).tolist() == [True] * 3 + [False]


@pytest.mark.parametrize("sharing", SHARING)
def test_every_sharing_mode_starts_at_the_same_scale(sharing):
    weight = torch.stack([Bilinear(10, 4, sharing, Rng(seed)).weight for seed in range(100)])
    assert weight.std().item() == pytest.approx(0.5, rel=0.05)


@pytest.mark.parametrize("rate", [0.0, 0.2, 0.9])
@pytest.mark.parametrize("stacked", [False, True])
def test_dropout_drops_its_share_keeps_the_mean_and_differs_between_seeds(rate, stacked):
    ones = torch.ones(2, 333, 301)
    alone = torch.stack([Rng(seed).dropout(ones[seed], rate) for seed in (0, 1)])
    kept = Rngs([0, 1]).dropout(ones, rate) if stacked else alone
    assert (kept == 0).float().mean().item() == pytest.approx(rate, abs=0.005)
    assert kept.mean().item() == pytest.approx(1, abs=0.03)
    assert torch.equal(kept[0], kept[1]) == (rate == 0)
