"""One pair through the real bilinear layer, with numbers that the visitor has typed."""

from collections.abc import Callable
from math import isqrt
from typing import NamedTuple

import numpy as np
import torch

from explorer.layers.randomness import Rng
from explorer.models.fibinet.model import Bilinear
from explorer.models.tfnet.model import TensorLayer

READY_MADE: dict[str, Callable[[int], np.ndarray]] = {  # matrices, for any d
    "identity": np.eye,
    "swap": lambda d: np.eye(d)[::-1],
}


class Operands(NamedTuple):
    left: np.ndarray  # e_i
    right: np.ndarray  # e_j
    matrix: np.ndarray  # W

    @staticmethod
    def of(numbers: tuple[float, ...]) -> "Operands":
        """e_i, then e_j, then W by rows: d + d + d² numbers."""
        d = isqrt(len(numbers) + 1) - 1
        left, right, matrix = np.split(np.array(numbers, float), [d, 2 * d])
        return Operands(left, right, matrix.reshape(d, d))

    @property
    def numbers(self) -> tuple[float, ...]:
        return tuple(np.concatenate([part.ravel() for part in self]).tolist())

    def resized(self, d: int) -> "Operands":
        """Cut down, or filled up with ones and with the identity."""
        left, right, matrix, kept = np.ones(d), np.ones(d), np.eye(d), min(d, len(self.left))
        left[:kept], right[:kept] = self.left[:kept], self.right[:kept]
        matrix[:kept, :kept] = self.matrix[:kept, :kept]
        return Operands(left, right, matrix)

    def work(self) -> tuple[np.ndarray, np.ndarray]:
        """e_i W and p_ij. Terms that cancel, as in 0.1 + 0.2 − 0.3, give exactly 0."""
        values, sizes = self._traced(), Operands(*map(np.abs, self))._traced()
        projected, p = np.where(np.abs(values) > 1e-12 * sizes, values, 0)
        return projected, p

    def _traced(self) -> np.ndarray:
        layer = Bilinear(2, len(self.left), "all", Rng(0)).double().requires_grad_(False)
        layer.weight.copy_(torch.tensor(self.matrix))
        trace = layer.trace(self._embeddings)
        return torch.stack([trace.projected.flatten(), trace.pairs.flatten()]).numpy()

    def products(self) -> tuple[np.ndarray, np.ndarray]:
        """e_i e_jᵀ, and (e_i e_jᵀ) ⊙ W: the terms of one TFNet slice."""
        layer = TensorLayer(2, len(self.left), 1, Rng(0)).double().requires_grad_(False)
        layer.slices.copy_(torch.tensor(self.matrix))
        opened = layer.open_pair(self._embeddings, 0)
        return opened.outer[0].numpy(), opened.terms[0, 0].numpy()

    @property
    def _embeddings(self) -> torch.Tensor:
        return torch.tensor(np.stack([self.left, self.right]), dtype=torch.float64)[None]
