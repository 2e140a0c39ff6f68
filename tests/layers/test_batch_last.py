"""Each part against PyTorch's own operation, at sizes on both sides of FEW."""

import pytest
import torch
from torch.testing import assert_close

from explorer.layers.batch_last import (
    FEW,
    ColumnDense,
    batch_first,
    batch_last,
    matmul,
    pair_dots,
    softmax,
    transposed,
)
from explorer.layers.plain import Dense, pair_indices
from explorer.layers.randomness import Rng

DIM = 4
both_sides = pytest.mark.parametrize("fields", [2, 5, int((FEW / DIM) ** 0.5) + 1])
any_batch = pytest.mark.parametrize("rows", [1, 7])


def assert_alike(ours, theirs, inputs):
    assert_close(ours, theirs)
    slope = Rng(1).normal(*ours.shape, std=1)
    assert_close(*(torch.autograd.grad(y, inputs, slope) for y in (ours, theirs)))


@both_sides
@any_batch
def test_attention(fields, rows):
    q, k, v = (Rng(n).normal(rows, 2, DIM, fields, std=0.5).requires_grad_() for n in range(3))
    attention = softmax(matmul(transposed(batch_last(q)), batch_last(k)), dim=2)
    ours = batch_first(matmul(batch_last(v), transposed(attention)))
    assert_alike(ours, v @ (q.mT @ k).softmax(dim=3).mT, [q, k, v])


@both_sides
@any_batch
def test_pair_dots(fields, rows):
    e, (i, j) = Rng(0).normal(rows, fields, DIM, std=0.5).requires_grad_(), pair_indices(fields)
    assert_alike(pair_dots(e, i, j), (e[:, i] * e[:, j]).sum(dim=2), e)


@pytest.mark.parametrize("bias", [True, False])
def test_a_dense_layer_on_columns(bias):
    ours, theirs = (kind(DIM, 3, Rng(0), bias, 0.5) for kind in (ColumnDense, Dense))
    x = Rng(2).normal(7, 5, DIM, std=1).requires_grad_()
    assert_alike(batch_first(ours(batch_last(x.mT))).mT, theirs(x), x)
