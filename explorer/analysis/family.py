"""One family: FM's dot product becomes FiBiNet's bilinear layer, and then TFNet's slices.

Every stop is computed by the real layer, loaded with the matrices that the stop shows.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from explorer.analysis.pairs import all_pairs
from explorer.data.dataset import Pair
from explorer.models import build
from explorer.models.base import Model
from explorer.models.bilinear import Bilinear
from explorer.models.counts import Formula, evaluate
from explorer.models.layers import Draw
from explorer.models.tensor_layer import TensorLayer
from explorer.settings import ModelSettings
from explorer.training.metrics import as_input


class Stop(NamedTuple):
    name: str  # "dot", "identity", "between", "learned", "slice" or "slices"
    blend: float  # W is (1 − blend)·I + blend·(the learned W)
    matrices: np.ndarray  # [matrix, d, d]; the dot product has none
    output: np.ndarray  # [1] or [d]
    parameters: Formula  # the free numbers in the matrices that serve this pair


class Morph(NamedTuple):
    left: np.ndarray  # e_i, [d]
    right: np.ndarray  # e_j, [d]
    stops: list[Stop]


def morph(
    model: Model,
    settings: ModelSettings,
    row: np.ndarray,
    pair: Pair,
    blends: Sequence[float] = (0.5,),
) -> Morph:
    """For a FiBiNet (its last seed or frame) and the impression whose ids are `row`, [field]."""
    e = model.trace(as_input(row.reshape(-1, 1))).embeddings[-1, :, :, 0].numpy()
    layer = model.bilinear
    assert isinstance(layer, Bilinear)
    w = layer.weight[-1, layer.owner[all_pairs(len(e)).index(pair)]].numpy()
    # What serves one pair in any mode is all that Field-All holds.
    cost = model.formulas(replace(settings, sharing="all")).get("bilinear", "0")
    return Morph(e[pair[0]], e[pair[1]], stops(e[pair[0]], e[pair[1]], w, blends, cost))


@torch.no_grad()
def stops(
    left: np.ndarray,
    right: np.ndarray,
    w: np.ndarray,
    blends: Sequence[float] = (0.5,),
    cost: str = "d²",
) -> list[Stop]:
    """`cost` is the formula for the parameters that FiBiNet spends on this pair."""
    dim, draw, eye = len(w), Draw([0]), np.eye(len(w))
    fm = build([1, 1], ModelSettings("fm", dim), [0])
    _load(fm, "embedding.weight", np.stack([left, right], axis=1))
    trace = fm.trace(as_input(np.zeros((2, 1))))

    def stop(name: str, blend: float, matrices: np.ndarray, out: torch.Tensor, free: str) -> Stop:
        return Stop(name, blend, matrices, out.numpy().ravel(), evaluate(free, {"d": dim}))

    def bilinear(name: str, blend: float, free: str) -> Stop:
        layer, matrices = Bilinear(2, dim, "all", draw), ((1 - blend) * eye + blend * w)[None]
        _load(layer, "weight", matrices)
        return stop(name, blend, matrices, layer.trace(trace.embeddings).pairs, free)

    def sliced(name: str, matrices: np.ndarray, free: str) -> Stop:
        layer = TensorLayer(2, dim, len(matrices), draw)
        _load(layer, "slices", matrices)
        return stop(name, 1.0, matrices, layer.trace(trace.embeddings).ungated, free)

    return [
        stop("dot", 0.0, np.zeros((0, dim, dim)), trace.dots, "0"),
        bilinear("identity", 0.0, "0"),
        *(bilinear("between", blend, cost) for blend in blends),
        bilinear("learned", 1.0, cost),
        sliced("slice", w[None], "d²"),
        sliced("slices", w * eye[:, None, :], "d·d²"),  # slice k keeps only column k of W
    ]


def _load(layer: nn.Module, name: str, weights: np.ndarray) -> None:
    layer.state_dict()[name][0] = torch.tensor(weights)
