"""Parts for tensors [..., batch], in which a vector is a column, as the papers write it.

A model's other axes are short, and PyTorch is several times faster along a long last axis.
"""

import torch
from torch import Tensor

from explorer.layers.plain import Dense

FEW = 1_000  # multiplications in a product of two matrices. With more, `@` itself is faster.


def batch_last(x: Tensor) -> Tensor:
    return x.movedim(0, -1).contiguous()


def batch_first(x: Tensor) -> Tensor:
    return x.movedim(-1, 0)


class ColumnDense(Dense):
    def forward(self, x: Tensor) -> Tensor:  # [inputs, ..., batch] -> [outputs, ..., batch]
        w, columns = self.weight, x.flatten(1)
        y = w @ columns if self.bias is None else torch.addmm(self.bias[:, None], w, columns)
        return y.view(len(w), *x.shape[1:])


def transposed(x: Tensor) -> Tensor:
    """Each impression's xᵀ."""
    return x.transpose(-3, -2)


def matmul(a: Tensor, b: Tensor) -> Tensor:
    """Each impression's a @ b: [..., m, k, batch] and [..., k, n, batch] -> [..., m, n, batch]"""
    if a.shape[-3] * a.shape[-2] * b.shape[-2] > FEW:
        return (batch_first(a).contiguous() @ batch_first(b).contiguous()).movedim(0, -1)
    return (a.unsqueeze(-2) * b.unsqueeze(-4)).sum(dim=-3)


def softmax(x: Tensor, dim: int) -> Tensor:
    """x.softmax(dim), without a copy where `matmul` has left the batch first in memory."""
    return x.softmax(dim) if x.is_contiguous() else batch_first(x).softmax(dim + 1).movedim(0, -1)


def pair_dots(e: Tensor, i: Tensor, j: Tensor) -> Tensor:
    """(e @ e.mT)[:, i, j], for [batch, field, dim] -> [batch, pair]"""
    rows, fields, dim = e.shape
    if fields * fields * dim > FEW:
        return (e @ e.mT).flatten(1).gather(1, (i * fields + j).expand(rows, -1))
    e = batch_last(e)
    return (e.index_select(0, i) * e.index_select(0, j)).sum(dim=1).T
