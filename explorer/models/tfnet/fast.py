"""The twin of model.py that trains several seeds in one pass: see layers/backprop.py."""

from collections.abc import Callable, Sequence

import numpy as np
from torch import nn

from explorer.layers.backprop import Array, Backprop, Layers, Output, Pick
from explorer.layers.plain import pair_indices
from explorer.layers.stacked import DeepHead, Embedding, LinearTerm, Rngs, ShallowHead, Weights
from explorer.models.tfnet.model import EMBEDDING_STD, l1_strength
from explorer.settings import ModelSettings

# e_iᵀ T[k] e_j, [seed, pair, slice, batch], and a `back` that gives the gradients of T and of e
Through = tuple[Array, Callable[[Array], tuple[Array, Array]]]


class FastTFNet(Backprop):
    def __init__(self, sizes: Sequence[int], settings: ModelSettings, rng: Rngs) -> None:
        super().__init__()
        fields, dim, m = len(sizes), settings.dim, settings.slices
        deep, mlp = settings.head == "deep", (settings.hidden, settings.dropout, rng)
        self.i, self.j = (Pick(index, fields) for index in pair_indices(fields))
        self.embedding = Embedding(sizes, dim, rng, EMBEDDING_STD)
        self.tensor = nn.ParameterDict()
        self.tensor["slices"] = rng.normal(m, dim, dim, std=dim**-0.5)
        self.tensor["gate_slices"] = rng.normal(m, dim, dim, std=dim**-0.5)
        self.tensor["control"] = rng.constant(len(self.i.index), value=1.0)
        self.head = DeepHead(m, *mlp) if deep else ShallowHead()
        self.deep = DeepHead(fields * dim, *mlp) if deep else None
        self.linear = LinearTerm(sizes, rng)

    def run(self, x: Array, layers: Layers) -> Output:
        e, embedding_back = layers.embedding("embedding", self.embedding, x)
        pooled, tensor_back = self._tensor(e, layers)
        logit, head_back = layers.head("head", self.head, pooled)
        if self.deep is not None:
            deep, deep_back = layers.head("deep", self.deep, e)
            logit += deep
        linear, linear_back = layers.linear_term("linear", self.linear, x)

        def back(dy: Array) -> None:
            de = tensor_back(head_back(dy))
            embedding_back(de if self.deep is None else de + deep_back(dy))
            linear_back(dy)

        return logit + linear, back

    def penalise(self, gradients: Weights, progress: float) -> None:
        gradients["tensor.control"] += l1_strength(progress)

    def constrain(self) -> None:
        control = self.arrays["tensor.control"]
        np.maximum(control, 0, out=control)

    def _tensor(self, e: Array, layers: Layers) -> Output:
        """s_h: [seed, field, dim, batch] -> [seed, m, batch]"""
        w, (seeds, _, dim, batch) = layers.weights, e.shape
        slices = np.concatenate([w["tensor.slices"], w["tensor.gate_slices"]], axis=1)
        control, m = w["tensor.control"], slices.shape[1] // 2
        both, through_back = (self._by_outer if dim * dim <= 4 * m else self._by_table)(slices, e)
        ungated, affinity = both[:, :, :m], both[:, :, m:]
        gate = affinity - affinity.max(axis=2, keepdims=True)
        np.exp(gate, out=gate)
        gate /= gate.sum(axis=2, keepdims=True)
        scores = gate * ungated
        by_pair = scores.reshape(*control.shape, m * batch)

        def back(dy: Array) -> Array:
            layers.gradients["tensor.control"] = (by_pair @ dy.reshape(seeds, -1, 1))[:, :, 0]
            dscores = control[:, :, None, None] * dy[:, None]
            np.multiply(dscores, gate, out=ungated)  # `both` now takes its own gradient
            dscores *= scores
            np.multiply(gate, dscores.sum(axis=2, keepdims=True), out=gate)
            np.subtract(dscores, gate, out=affinity)
            dslices, de = through_back(both)
            layers.gradients["tensor.slices"] = dslices[:, :m]
            layers.gradients["tensor.gate_slices"] = dslices[:, m:]
            return de

        return (control[:, None] @ by_pair).reshape(seeds, m, batch), back

    def _by_outer(self, slices: Array, e: Array) -> Through:
        """sum((e_i e_jᵀ) ⊙ T[k]): one outer product serves every slice."""
        e_i, e_j = self.i(e), self.j(e)
        seeds, pairs, dim, batch = e_i.shape
        outer = (e_i[:, :, :, None] * e_j[:, :, None]).reshape(seeds, pairs, dim * dim, batch)
        flat = slices.reshape(seeds, 1, -1, dim * dim)

        def back(dy: Array) -> tuple[Array, Array]:
            dslices = (dy @ outer.mT).sum(axis=1).reshape(slices.shape)
            douter = np.matmul(flat.mT, dy, out=outer).reshape(seeds, pairs, dim, dim, batch)
            de = self.i.back(np.einsum("spdeb,speb->spdb", douter, e_j))
            de += self.j.back(np.einsum("spdeb,spdb->speb", douter, e_i))
            return dslices, de

        return flat @ outer, back

    def _by_table(self, slices: Array, e: Array) -> Through:
        """The same when d² numbers are too many to hold: E T[k] Eᵀ has each pair at (i, j)."""
        (seeds, fields, dim, batch), count = e.shape, slices.shape[1]
        rows = e.transpose(0, 3, 1, 2).copy()  # E, [seed, batch, field, dim]
        stacked = rows.reshape(seeds, batch * fields, dim)
        wide = slices.swapaxes(1, 2).reshape(seeds, dim, count * dim)
        left = (stacked @ wide).reshape(seeds, batch, fields * count, dim)  # e_iᵀ T[k]
        table = rows @ left.mT  # [seed, batch, j, (i, k)]
        cells = table.reshape(seeds, batch, fields**2, count)
        places = self.j.index * fields + self.i.index

        def back(dy: Array) -> tuple[Array, Array]:
            cells.fill(0)  # the table now takes its own gradient
            cells[:, :, places] = dy.transpose(0, 3, 1, 2)
            dleft = (table.mT @ rows).reshape(seeds, batch * fields, count * dim)
            drows = table @ left + (dleft @ wide.mT).reshape(rows.shape)
            dslices = (stacked.mT @ dleft).reshape(seeds, dim, count, dim).swapaxes(1, 2)
            return dslices, drows.transpose(0, 2, 3, 1)

        return cells.take(places, axis=2).transpose(0, 2, 3, 1).copy(), back
