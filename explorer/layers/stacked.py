"""The twins of plain.py's parts, which train several seeds in one pass.

Tensors are laid out [seed, ..., batch]. Every parameter has a leading seed axis. The batch comes
last, so each vector is a column and a layer reads `W @ x`.

The modules here hold the weights. A twin runs them through autograd, or through backprop.py.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import prod

import numpy as np
import torch
from torch import Tensor, nn

from explorer.layers.randomness import Rng

Weights = dict[str, np.ndarray]  # by name, with the seed axis first


class Rngs:
    """A Rng for each seed."""

    def __init__(self, seeds: Sequence[int]) -> None:
        self.each = [Rng(seed) for seed in seeds]

    def normal(self, *shape: int, std: float) -> nn.Parameter:
        return nn.Parameter(torch.stack([rng.normal(*shape, std=std) for rng in self.each]))

    def constant(self, *shape: int, value: float) -> nn.Parameter:
        return nn.Parameter(torch.full((len(self.each), *shape), float(value)))

    def kept(self, shape: Sequence[int], rate: float) -> np.ndarray:
        """Which entries of [seed, ...] dropout keeps."""
        count = prod(shape[1:])
        # Each 64-bit draw is cut into four 16-bit ones, which is three times as fast as `random`.
        bits = np.array([d.generator.bit_generator.random_raw(count // 4 + 1) for d in self.each])
        return (bits.view(np.uint16)[:, :count] >= round(rate * 2**16)).reshape(shape)

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        return x * torch.from_numpy(self.kept(x.shape, rate)).to(x.dtype).mul_(1 / (1 - rate))


class Stacked(nn.Module):
    """A model for training: ids [seed or 1, field, batch] in, logits [seed, batch] out."""

    def gradients(self, slopes: dict[Tensor, Tensor], parameters: list[Tensor]) -> Sequence[Tensor]:
        """Of a loss that has these slopes by these outputs."""
        return torch.autograd.grad([*slopes], parameters, [*slopes.values()])

    def penalty(self, progress: float) -> Tensor | None:
        """Summed over the seeds."""
        return None

    def constrain(self) -> None:
        """Called after each step of training."""

    def state(self) -> Weights:
        """The weights as the plain model lays them out. To write into these changes this model."""
        return plain_layout({name: tensor.numpy() for name, tensor in self.state_dict().items()})


def plain_layout(weights: Weights) -> Weights:
    """Views. A stacked table holds its vectors as columns, and a stacked bias is one."""

    def turned(name: str, array: np.ndarray) -> np.ndarray:
        if name.endswith(("embedding.weight", "weights.weight")):
            return array.swapaxes(1, 2)
        if name.endswith(("bias", "scale", "shift")):
            return array.reshape(len(array), prod(array.shape[1:]))
        return array

    return {name: turned(name, array) for name, array in weights.items()}


class Embedding(nn.Module):
    def __init__(self, sizes: Sequence[int], dim: int, rng: Rngs, std: float = 0.1) -> None:
        super().__init__()
        self.offsets = np.array([0, *accumulate(sizes[:-1])])[:, None]  # [field, 1]
        self.weight = rng.normal(dim, sum(sizes), std=std)  # [seed, dim, value]

    def ids(self, x: np.ndarray) -> Tensor:
        """The columns to look up: [seed or 1, field, batch] -> [seed, dim, field × batch]"""
        columns = (x + self.offsets).reshape(len(x), 1, -1)
        return torch.from_numpy(columns).expand(*self.weight.shape[:2], -1)

    def forward(self, x: Tensor) -> Tensor:  # x: [seed or 1, field, batch]
        ids = self.ids(x.numpy())
        e = self.weight.gather(2, ids).unflatten(2, x.shape[1:])  # [seed, dim, field, batch]
        return e.transpose(1, 2).contiguous()  # [seed, field, dim, batch]


class LinearTerm(nn.Module):
    def __init__(self, sizes: Sequence[int], rng: Rngs) -> None:
        super().__init__()
        self.weights = Embedding(sizes, 1, rng, std=0.01)
        self.bias = rng.constant(1, value=0.0)


class Dense(nn.Module):
    def __init__(
        self, inputs: int, outputs: int, rng: Rngs, bias: bool = True, bias_start: float = 0.0
    ) -> None:
        super().__init__()
        self.weight = rng.normal(outputs, inputs, std=inputs**-0.5)
        self.bias = rng.constant(outputs, 1, value=bias_start) if bias else None

    def forward(self, x: Tensor) -> Tensor:  # [seed, inputs, batch] -> [seed, outputs, batch]
        return self.weight.bmm(x) if self.bias is None else self.bias.baddbmm(self.weight, x)


class DeepHead(nn.Module):
    def __init__(self, inputs: int, hidden: Sequence[int], dropout: float, rng: Rngs) -> None:
        super().__init__()
        self.layers = nn.ModuleList(Dense(a, b, rng) for a, b in pairwise([inputs, *hidden]))
        self.output = Dense(hidden[-1], 1, rng)
        self.depth, self.dropout, self.rng = len(hidden), dropout, rng

    def forward(self, x: Tensor) -> Tensor:  # [seed, inputs, batch] -> [seed, batch]
        for layer in self.layers:
            x = layer(x).relu()
            x = self.rng.dropout(x, self.dropout) if self.training else x
        return self.output(x).squeeze(1)


class ShallowHead(nn.Module):
    """The sum of its inputs."""
