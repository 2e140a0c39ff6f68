"""The parts that every model is built from.

Tensors are laid out [seed, ..., batch]. Every parameter has a leading seed axis, so several
independent models train in one pass. The batch comes last, so each vector is a column and a
layer reads `W @ x`.
"""

from collections.abc import Sequence
from itertools import accumulate, combinations, pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn


class Draw:
    """Random numbers from one private generator per seed. No other model can disturb them."""

    def __init__(self, seeds: Sequence[int]) -> None:
        self.generators = [np.random.default_rng([seed, 0]) for seed in seeds]

    def normal(self, *shape: int, std: float) -> nn.Parameter:
        draws = np.stack([g.standard_normal(shape, np.float32) for g in self.generators])
        return nn.Parameter(torch.from_numpy(draws) * std)

    def constant(self, *shape: int, value: float) -> nn.Parameter:
        return nn.Parameter(torch.full((len(self.generators), *shape), value))

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        """Zero a share `rate` of x, and scale the rest up to keep the mean."""
        count = x.shape[1:].numel()
        # Each 64-bit draw is cut into four 16-bit ones, which is three times as fast as `random`.
        bits = np.array([g.bit_generator.random_raw(count // 4 + 1) for g in self.generators])
        kept = bits.view(np.uint16)[:, :count] >= round(rate * 2**16)
        return x * torch.from_numpy(kept * np.float32(1 / (1 - rate))).view_as(x)


def pair_indices(fields: int) -> tuple[Tensor, Tensor]:
    """i and j for each of the q = F(F−1)/2 pairs i < j."""
    i, j = zip(*combinations(range(fields), 2), strict=True)
    return torch.tensor(i), torch.tensor(j)


class Embedding(nn.Module):
    """One table for all fields: field i's ids start at offsets[i]."""

    def __init__(self, sizes: Sequence[int], dim: int, draw: Draw, std: float = 0.1) -> None:
        super().__init__()
        self.offsets = torch.tensor([0, *accumulate(sizes[:-1])])[:, None]  # [field, 1]
        self.weight = draw.normal(dim, sum(sizes), std=std)  # [seed, dim, value]

    def forward(self, x: Tensor) -> Tensor:  # x: [seed or 1, field, batch]
        seeds, dim, _ = self.weight.shape
        ids = (x + self.offsets).flatten(1)[:, None].expand(seeds, dim, -1)
        e = self.weight.gather(2, ids).unflatten(2, x.shape[1:])  # [seed, dim, field, batch]
        return e.transpose(1, 2).contiguous()  # [seed, field, dim, batch]


class LinearTerm(nn.Module):
    """b + Σ w_i: a bias, and one weight for each value."""

    def __init__(self, sizes: Sequence[int], draw: Draw) -> None:
        super().__init__()
        self.weights = Embedding(sizes, 1, draw, std=0.01)
        self.bias = draw.constant(1, value=0.0)

    def forward(self, x: Tensor) -> Tensor:
        return self.bias + self.weights(x).sum(dim=(1, 2))  # [seed, batch]


class Dense(nn.Module):
    """W x + b"""

    def __init__(
        self, inputs: int, outputs: int, draw: Draw, bias: bool = True, bias_start: float = 0.0
    ) -> None:
        super().__init__()
        self.weight = draw.normal(outputs, inputs, std=inputs**-0.5)
        self.bias = draw.constant(outputs, 1, value=bias_start) if bias else None

    def forward(self, *parts: Tensor) -> Tensor:  # [seed, inputs, batch] -> [seed, outputs, batch]
        """x may come in equal parts, which saves joining them: W [x₁, x₂] = W₁ x₁ + W₂ x₂."""
        blocks = self.weight.chunk(len(parts), dim=2) if len(parts) > 1 else [self.weight]
        y: Tensor | None = self.bias
        for w, x in zip(blocks, parts, strict=True):
            y = w.bmm(x) if y is None else y.baddbmm(w, x)
        assert y is not None
        return y


class HeadTrace(NamedTuple):
    hidden: tuple[Tensor, ...]  # each layer's output, [seed, unit, batch]
    logit: Tensor  # [seed, batch]


class DeepHead(nn.Module):
    """Hidden layers with ReLU and dropout, then one number."""

    def __init__(self, inputs: int, hidden: Sequence[int], dropout: float, draw: Draw) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Dense(a, b, draw) for a, b in pairwise([inputs, *hidden]))
        self.output = Dense(hidden[-1], 1, draw)
        self.dropout, self.draw = dropout, draw

    def trace(self, *x: Tensor) -> HeadTrace:  # x: [seed, inputs, batch], whole or in equal parts
        hidden = []
        for layer in self.layers:
            h = layer(*x).relu()
            hidden.append(h)
            x = (self.draw.dropout(h, self.dropout) if self.training else h,)
        return HeadTrace(tuple(hidden), self.output(*x).squeeze(1))

    @staticmethod
    def formula(inputs: str, hidden: Sequence[int]) -> str:
        """Its parameter count: each layer's weights, then its biases."""
        sizes = [inputs, *(f"h{'₁₂₃₄₅₆'[k]}" for k in range(len(hidden)))]
        return " + ".join([*(f"{a}·{b} + {b}" for a, b in pairwise(sizes)), sizes[-1], "1"])


class ShallowHead(nn.Module):
    """The sum of its inputs. It has no parameters."""

    def trace(self, *x: Tensor) -> HeadTrace:
        return HeadTrace((), torch.stack([part.sum(dim=1) for part in x]).sum(dim=0))
