"""The parts that the models are built from, on tensors [batch, field, dim]."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn

from explorer.layers.randomness import Rng


def pair_indices(fields: int) -> tuple[Tensor, Tensor]:
    """i and j for each of the q = F(F−1)/2 pairs i < j, in the order (0, 1), (0, 2), …"""
    i, j = torch.triu_indices(fields, fields, offset=1)
    return i, j


class Embedding(nn.Module):
    """A vector for each value. One table serves all fields: field i's rows start at offsets[i]."""

    def __init__(self, sizes: Sequence[int], dim: int, rng: Rng, std: float = 0.1) -> None:
        super().__init__()
        self.offsets = torch.tensor([0, *accumulate(sizes[:-1])])
        self.weight = nn.Parameter(rng.normal(dim, sum(sizes), std=std).T.contiguous())

    def forward(self, ids: Tensor) -> Tensor:  # [batch, field] -> [batch, field, dim]
        rows = ids + self.offsets  # then weight[rows], in a faster spelling
        return self.weight.index_select(0, rows.flatten()).unflatten(0, rows.shape)


class LinearTerm(nn.Module):
    """b + Σ w_i: a bias, and one weight for each value."""

    def __init__(self, sizes: Sequence[int], rng: Rng) -> None:
        super().__init__()
        self.weights = Embedding(sizes, 1, rng, std=0.01)
        self.bias = nn.Parameter(torch.zeros(1))

    def forward(self, ids: Tensor) -> Tensor:  # [batch, field] -> [batch]
        return self.bias + self.weights(ids).sum(dim=(1, 2))


class Dense(nn.Module):
    """W x + b, as nn.Linear computes it, with starting weights from `rng`."""

    def __init__(
        self, inputs: int, outputs: int, rng: Rng, bias: bool = True, bias_start: float = 0.0
    ) -> None:
        super().__init__()
        self.weight = nn.Parameter(rng.normal(outputs, inputs, std=inputs**-0.5))
        self.bias = nn.Parameter(torch.full([outputs], float(bias_start))) if bias else None

    def forward(self, x: Tensor) -> Tensor:  # [batch, inputs] -> [batch, outputs]
        return nn.functional.linear(x, self.weight, self.bias)


class HeadTrace(NamedTuple):
    hidden: tuple[Tensor, ...]  # each layer's output, [batch, unit]
    logit: Tensor  # [batch]


class DeepHead(nn.Module):
    """An MLP: hidden layers with ReLU and dropout, then one number."""

    def __init__(self, inputs: int, hidden: Sequence[int], dropout: float, rng: Rng) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Dense(a, b, rng) for a, b in pairwise([inputs, *hidden]))
        self.output = Dense(hidden[-1], 1, rng)
        self.dropout, self.rng = dropout, rng

    def trace(self, x: Tensor) -> HeadTrace:  # x: [batch, inputs]
        hidden = []
        for layer in self.layers:
            x = layer(x).relu()
            hidden.append(x)
            if self.training:
                x = self.rng.dropout(x, self.dropout)
        return HeadTrace(tuple(hidden), self.output(x).squeeze(1))


class ShallowHead(nn.Module):
    """The sum of its inputs. It has no parameters."""

    def trace(self, x: Tensor) -> HeadTrace:
        return HeadTrace((), x.sum(dim=1))
