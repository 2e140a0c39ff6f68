"""stacked.py's layers in NumPy, each with its backward pass written out.

A small model's step is mostly the overhead of its operations, and NumPy's is a fraction of
autograd's. A layer returns its output and a function `back`. Given the loss's gradient for that
output, `back` records the gradients of the layer's weights and returns the gradient for its input.
It may be called only once, since it may overwrite what the forward pass kept.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache
from math import prod
from typing import Any

import numpy as np
import torch
from torch import Tensor

from explorer.layers.stacked import DeepHead, Embedding, LinearTerm, ShallowHead, Stacked, Weights

Array = np.ndarray
Output = tuple[Array, Callable[[Array], Any]]  # and its `back`
FEW_OUTPUTS = 64  # of a dense layer
SMALL_PRODUCT = 10**6  # multiplications, up to which OpenBLAS on AVX-512 copies neither matrix
LEAST_BLOCK = 32  # columns


class Backprop(Stacked):
    """A twin that needs no autograd. Its modules only hold the weights, and `run` computes."""

    def run(self, x: Array, layers: "Layers") -> Output:
        """Logits [seed, batch] for ids [seed or 1, field, batch]."""
        raise NotImplementedError

    def penalise(self, gradients: Weights, progress: float) -> None:
        """Add the gradient of the plain model's `penalty`."""

    @cached_property
    def arrays(self) -> Weights:
        """Views of the parameters, which must stay where they are after the first pass."""
        return {name: p.detach().numpy() for name, p in self.named_parameters()}

    @np.errstate(all="ignore")  # the loop reports a run that diverges
    def forward(self, x: Tensor) -> Tensor:
        return torch.from_numpy(self.run(x.numpy(), Layers(self.arrays))[0])

    @np.errstate(all="ignore")
    def backprop(self, x: Array, slope: Callable[[Array], Array], progress: float) -> Weights:
        """Each parameter's gradient, in order, of the penalty and a loss.

        `slope` turns the logits into the loss's gradient for them.
        """
        layers = Layers(self.arrays)
        logits, back = self.run(x, layers)
        back(slope(logits))
        self.penalise(layers.gradients, progress)
        return {name: layers.gradients[name] for name in self.arrays}


class Layers:
    """One pass through a model's layers, which are named as in its `state_dict`."""

    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self.gradients: Weights = {}

    def embedding(self, name: str, module: Embedding, x: Array) -> Output:
        """[seed or 1, field, batch] -> [seed, field, dim, batch]"""
        table, ids = torch.from_numpy(self.weights[f"{name}.weight"]), module.ids(x)

        def back(de: Array) -> None:
            by_dim = torch.from_numpy(de.swapaxes(1, 2).reshape(ids.shape))
            gradient = torch.zeros_like(table).scatter_add_(2, ids, by_dim)
            self.gradients[f"{name}.weight"] = gradient.numpy()

        # PyTorch gathers and scatters faster than NumPy.
        e = table.gather(2, ids).numpy().reshape(*table.shape[:2], *x.shape[1:])
        return e.swapaxes(1, 2).copy(), back

    def linear_term(self, name: str, module: LinearTerm, x: Array) -> Output:
        """[seed or 1, field, batch] -> [seed, batch]"""
        each, weights_back = self.embedding(f"{name}.weights", module.weights, x)

        def back(dy: Array) -> None:
            self.gradients[f"{name}.bias"] = dy.sum(axis=1, keepdims=True)
            weights_back(dy[:, None, None].repeat(x.shape[1], axis=1))

        return self.weights[f"{name}.bias"] + each.sum(axis=(1, 2)), back

    def dense(self, name: str, x: Array) -> Output:
        """[seed, inputs, batch] -> [seed, outputs, batch]"""
        w, bias = self.weights[f"{name}.weight"], self.weights.get(f"{name}.bias")
        y = product(w, x)
        if bias is not None:
            y += bias

        def back(dy: Array) -> Array:
            # The same product either way, but BLAS is quicker with the long side first.
            turned = len(w[0]) <= FEW_OUTPUTS
            self.gradients[f"{name}.weight"] = (x @ dy.mT).mT if turned else dy @ x.mT
            if bias is not None:
                self.gradients[f"{name}.bias"] = dy @ ones(dy.shape[2], 1, dy.dtype)
            return product(w.mT, dy) if w.shape[1] > 1 else w.mT * dy

        return y, back

    def head(self, name: str, module: DeepHead | ShallowHead, x: Array) -> Output:
        """[seed, ..., batch] -> [seed, batch]"""
        shape, inputs = x.shape, prod(x.shape[1:-1])
        x = x.reshape(shape[0], inputs, shape[-1])
        if isinstance(module, ShallowHead):
            return x.sum(axis=1), lambda dy: dy[:, None].repeat(inputs, axis=1).reshape(shape)
        hidden = []
        for k in range(module.depth):
            x, dense_back = self.dense(f"{name}.layers.{k}", x)
            # ReLU and dropout are one mask, in both directions.
            alive, scale = x > 0, 1.0
            if module.training:
                alive &= module.rng.kept(x.shape, module.dropout)
                scale = 1 / (1 - module.dropout)
            mask = alive * x.dtype.type(scale)
            x *= mask
            hidden.append((dense_back, mask))
        y, output_back = self.dense(f"{name}.output", x)

        def back(dy: Array) -> Array:
            dx = output_back(dy[:, None])
            for dense_back, mask in reversed(hidden):
                dx *= mask
                dx = dense_back(dx)
            return dx.reshape(shape)

        return y[:, 0], back


def product(w: Array, x: Array) -> Array:
    """w @ x for [seed, inputs, batch], in blocks of the batch if that makes each product small."""
    (seeds, outputs, inputs), batch = w.shape, x.shape[2]
    block = 1 << (SMALL_PRODUCT // (outputs * inputs) | 1).bit_length() - 1  # a power of two
    if not LEAST_BLOCK <= block < batch or batch % block:
        return w @ x
    y = np.empty((seeds, outputs, batch), x.dtype)
    blocks = seeds, -1, batch // block, block
    np.matmul(w[:, None], x.reshape(blocks).swapaxes(1, 2), out=y.reshape(blocks).swapaxes(1, 2))
    return y


@lru_cache(maxsize=64)
def ones(rows: int, columns: int, dtype: np.dtype) -> Array:
    """To multiply by these is faster than `sum`."""
    return np.ones((rows, columns), dtype)


class Pick:
    """One field of each pair: [seed, field, ...] -> [seed, pair, ...]"""

    def __init__(self, index: Tensor, fields: int) -> None:
        self.index = index.numpy()
        self.member = (np.arange(fields)[:, None] == self.index).astype(np.float32)  # [field, pair]

    def __call__(self, x: Array) -> Array:
        return x.take(self.index, axis=1)

    def back(self, dy: Array) -> Array:
        """Each field gets the sum over its pairs."""
        seeds, pairs, *rest = dy.shape
        return (self.member @ dy.reshape(seeds, pairs, -1)).reshape(seeds, -1, *rest)
