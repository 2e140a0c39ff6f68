"""A model's random numbers: its starting weights, and its dropout."""

import numpy as np
import torch
from torch import Tensor


class Rng:
    """One seed's own generator. PyTorch's global one would let two threads disturb each other."""

    def __init__(self, seed: int) -> None:
        self.generator = np.random.default_rng([seed, 0])

    def normal(self, *shape: int, std: float) -> Tensor:
        return torch.from_numpy(self.generator.standard_normal(shape, np.float32)) * std

    def dropout(self, x: Tensor, rate: float) -> Tensor:
        """Zero a share `rate` of x, and scale the rest up to keep the mean."""
        kept = self.generator.random(x.shape, np.float32) >= rate
        return x * torch.from_numpy(kept * np.float32(1 / (1 - rate)))
