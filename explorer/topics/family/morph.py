"""One family: FM's dot product becomes FiBiNet's bilinear layer, and then TFNet's slices.

Every stop is computed by the real layer, loaded with the matrices that the stop shows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from explorer.data.dataset import Pair, all_pairs
from explorer.layers.formulas import Formula, evaluate
from explorer.layers.randomness import Rng
from explorer.layers.versions import as_ids
from explorer.models.fibinet.formulas import formulas, plain_w
from explorer.models.fibinet.model import Bilinear, FiBiNet
from explorer.models.fm.model import FM
from explorer.models.tfnet.model import TensorLayer
from explorer.settings import ModelSettings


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
    model: FiBiNet,
    settings: ModelSettings,
    row: np.ndarray,
    pair: Pair,
    blends: Sequence[float] = (0.5,),
) -> Morph:
    """For the impression whose ids are `row`, [field]."""
    e, layer = model.embedding(as_ids(row[:, None]))[0].numpy(), model.bilinear
    w = layer.weight[layer.owner[all_pairs(len(e)).index(pair)]].numpy()
    # What serves one pair in any mode is all that Field-All holds.
    cost = formulas(settings.replace(sharing="all"))["bilinear"] if plain_w(settings) else "0"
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
    dim, rng, eye = len(w), Rng(0), np.eye(len(w))
    fm = FM([1, 1], rng, dim=dim)
    _load(fm, "embedding.weight", np.stack([left, right]))
    trace = fm.trace(as_ids(np.zeros((2, 1))))

    def stop(name: str, blend: float, matrices: np.ndarray, out: torch.Tensor, free: str) -> Stop:
        return Stop(name, blend, matrices, out.numpy().ravel(), evaluate(free, {"d": dim}))

    def bilinear(name: str, blend: float, free: str) -> Stop:
        layer, matrices = Bilinear(2, dim, "all", rng), ((1 - blend) * eye + blend * w)[None]
        _load(layer, "weight", matrices)
        return stop(name, blend, matrices, layer.trace(trace.embeddings).pairs, free)

    def sliced(name: str, matrices: np.ndarray, free: str) -> Stop:
        layer = TensorLayer(2, dim, len(matrices), rng)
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
    layer.state_dict()[name][:] = torch.tensor(weights)
