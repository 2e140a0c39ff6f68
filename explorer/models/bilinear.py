"""FiBiNet's bilinear layer: p_ij = (e_i W) ⊙ e_j, a vector of size d for each pair i < j."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from explorer.models.layers import Draw, pair_indices


def matrix_owners(sharing: str, fields: int) -> tuple[Tensor, int]:
    """Which matrix each pair uses, and how many there are. The modes differ in nothing else."""
    i, _ = pair_indices(fields)
    return {
        "all": (torch.zeros_like(i), 1),
        "each": (i, fields),  # the last field is never on the left, so its matrix never learns
        "interaction": (torch.arange(len(i)), len(i)),
    }[sharing]


class BilinearTrace(NamedTuple):
    projected: Tensor  # e_i W, [seed, pair, dim, batch]
    pairs: Tensor  # p_ij, [seed, pair, dim, batch]


class Bilinear(nn.Module):
    def __init__(self, fields: int, dim: int, sharing: str, draw: Draw, learn: bool = True) -> None:
        super().__init__()
        self.i, self.j = pair_indices(fields)
        self.owner, count = matrix_owners(sharing, fields)
        # Pairs with the same left field and the same matrix share one product e_i W.
        distinct, self.product = (self.i * count + self.owner).unique(return_inverse=True)
        self.left, self.matrix = distinct // count, distinct % count
        # Each matrix is drawn with std 1/√d, so no sharing mode starts at a different scale.
        self.weight: Tensor = draw.normal(count, dim, dim, std=dim**-0.5)  # [seed, matrix, d, d]
        if not learn:  # the paper's ablation
            identity = torch.eye(dim).expand_as(self.weight)
            del self.weight
            self.weight = identity

    def trace(self, e: Tensor) -> BilinearTrace:  # e: [seed, field, dim, batch]
        # e_i W. Our vectors are columns, so it reads Wᵀ e_i.
        products = self.weight.mT.index_select(1, self.matrix) @ e.index_select(1, self.left)
        projected = products.index_select(1, self.product)
        # p_ij = (e_i W) ⊙ e_j
        return BilinearTrace(projected, projected * e.index_select(1, self.j))

    @staticmethod
    def formula(sharing: str) -> str:
        return {"all": "d²", "each": "F·d²", "interaction": "q·d²"}[sharing]
