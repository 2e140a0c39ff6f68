"""Gradient descent for some seeds of one model, all in one pass."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from explorer import heap
from explorer.data import UPLOAD, market
from explorer.data.dataset import Dataset
from explorer.layers.backprop import Backprop
from explorer.training.cost import Size
from explorer.training.metrics import cross_entropy_slope
from explorer.training.run import RunKey
from explorer.training.trainable import trainable
from explorer.training.unseen import unseen_values

# Small tensors gain nothing from more threads, and the other core keeps the pages responsive.
torch.set_num_threads(1)
threadpool_limits(1, "blas")  # NumPy's
heap.reuse_large_blocks()

LINEAR_SHARE = 0.1  # of the L2 penalty, for a linear term: its weights are logits, not factors
TABLES = {"embedding.weight": 1.0, "linear.weights.weight": LINEAR_SHARE}  # by their names' endings


def schedule(progress: float) -> float:
    """The share of the learning rate in use: all of it at first, then down a cosine to zero."""
    return (1 + math.cos(math.pi * progress)) / 2


class Batches:
    """One seed's row numbers: shuffled passes through the train part, end to end."""

    def __init__(self, rows: int, seed: int) -> None:
        self.rows, self.rng = rows, np.random.default_rng([seed, 1])
        self.ahead = np.empty(0, np.int64)

    def take(self, count: int) -> np.ndarray:
        while len(self.ahead) < count:
            self.ahead = np.concatenate([self.ahead, self.rng.permutation(self.rows)])
        batch, self.ahead = self.ahead[:count], self.ahead[count:]
        return batch


class Learner:
    """Each seed has its own weights, batches and dropout, so none can affect another."""

    def __init__(
        self,
        dataset: Dataset,
        key: RunKey,
        seeds: Sequence[int],
        l2s: Sequence[float] = (),
        offset: float = 0.0,
    ) -> None:
        """`l2s` gives each seed a penalty in place of the key's. For `offset`, see thinning.py."""
        assert key.train.rate and key.train.batch  # RunKey.of fills them in
        self.part, self.rate, self.batch = dataset.train, key.train.rate, key.train.batch
        self.offset = offset
        self.model = trainable(dataset.sizes, key.model, seeds)
        self.batches = [Batches(len(self.part.y), seed) for seed in seeds]
        # A model that keeps averages over the batch must see all of it at once.
        whole = any(True for _ in self.model.buffers())
        self.pieces = 1 if whole else Size.of(dataset, key.model).pieces(self.batch)
        self.parameters: list[torch.Tensor] = [
            p for p in self.model.parameters() if p.requires_grad
        ]
        # The parameters become views of one vector, which Adam updates in one operation. Its
        # length is a multiple of 16, so that the CPU rounds every entry alike wherever it lies.
        self.padding = torch.zeros(-sum(p.numel() for p in self.parameters) % 16)
        self.weights = parameters_to_vector([*self.parameters, self.padding]).detach()
        vector_to_parameters(self.weights, self.parameters)
        # Adam's state. The class torch.optim.Adam would import the compiler: 1 s and 100 MB.
        self.mean, self.square = torch.zeros_like(self.weights), torch.zeros_like(self.weights)
        self.count = torch.zeros(())
        self.l2_terms = list(self._l2_terms(l2s or [key.train.l2 or 0.0] * len(seeds)))
        self.values = sum(dataset.sizes)
        self.unseen = unseen_values(dataset) if dataset.name in (UPLOAD, market.NAME) else []

    def _l2_terms(self, l2s: Sequence[float]) -> Iterator[tuple[slice, float]]:
        """Where each table of ids lies in the vector, and how hard it is pulled towards zero.

        The penalty l2 · ‖e‖² / 2 counts once for the whole train part, so a value with many rows
        outweighs it and a value with few does not.
        """
        for name, table in self.model.named_parameters():
            endings = [ending for ending in TABLES if name.endswith(ending) and table.requires_grad]
            for share in map(TABLES.__getitem__, endings):
                stop = int(table.storage_offset())
                for l2, seeds in groupby(l2s):  # neighbours with one penalty share an operation
                    start, stop = stop, stop + table.numel() // len(l2s) * len([*seeds])
                    if l2:
                        yield slice(start, stop), share * l2 / len(self.part.y)

    def step(self, progress: float) -> None:
        """One batch. `progress` runs from 0 to 1, and the model must be in training mode."""
        rows = np.array([batches.take(self.batch) for batches in self.batches])
        first, *rest = np.array_split(rows, self.pieces, axis=1) if self.pieces > 1 else [rows]
        gradient = self._gradient(first, progress)
        for piece in rest:
            gradient += self._gradient(piece, progress)
        for place, strength in self.l2_terms:
            gradient[place].add_(self.weights[place], alpha=strength)
        self.count.numpy()[()] += 1
        # The kernel of torch.optim.Adam(fused=True), whose wrappers cost more than it does.
        torch._fused_adam_(
            [self.weights], [gradient], [self.mean], [self.square], [], [self.count],
            amsgrad=False, maximize=False, weight_decay=0.0,
            beta1=0.9, beta2=0.999, eps=1e-8, lr=self.rate * schedule(progress),
        )  # fmt: skip
        self.model.constrain()

    def rest(self) -> None:
        """Make the model ready to be scored."""
        self.model.eval()
        for name, table in self.model.state().items():
            if name.endswith(tuple(TABLES)) and table.shape[1] == self.values:
                for field in self.unseen:
                    field.fill(table)

    def _gradient(self, rows: np.ndarray, progress: float) -> torch.Tensor:
        """What these rows [seed, row] add to the gradient of the batch's loss."""
        x = self.part.x.take(rows, axis=1).swapaxes(0, 1).astype(np.int64, "C")
        y, count = self.part.y.take(rows), rows.shape[1]
        if isinstance(self.model, Backprop):
            found = self.model.backprop(
                x, lambda z: cross_entropy_slope(z + self.offset, y) / count, progress
            )
            gradient = np.concatenate([*found.values(), self.padding.numpy()], axis=None)
            if count < self.batch:
                gradient *= count / self.batch
            return torch.from_numpy(gradient)
        logits, share = self.model(torch.from_numpy(x)), np.float32(count / self.batch)
        # The loss itself is never needed, only its slope by each logit.
        slope = (logits.detach() + self.offset).sigmoid_().sub_(torch.from_numpy(y))
        slopes = {logits: slope.mul_(float(share / count))}
        if (penalty := self.model.penalty(progress)) is not None:
            slopes[penalty] = torch.tensor(share)
        gradients = [*self.model.gradients(slopes, self.parameters), self.padding]
        return torch.cat([g.flatten() for g in gradients])
