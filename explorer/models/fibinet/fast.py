"""The twin of model.py that trains several seeds in one pass: see layers/backprop.py."""

from collections.abc import Sequence
from math import prod

import numpy as np
from torch import nn

from explorer.data.truth import sigmoid
from explorer.layers.backprop import Array, Backprop, Layers, Output, Pick, ones
from explorer.layers.plain import pair_indices
from explorer.layers.stacked import DeepHead, Dense, Embedding, LinearTerm, Rngs, ShallowHead
from explorer.models.fibinet.formulas import gated_w, plain_w, two_layers
from explorer.models.fibinet.model import bottleneck, matrix_owners
from explorer.settings import ModelSettings


class FastFiBiNet(Backprop):
    def __init__(self, sizes: Sequence[int], settings: ModelSettings, rng: Rngs) -> None:
        super().__init__()
        fields, dim = len(sizes), settings.dim
        self.settings = settings
        self.i, self.j = (Pick(index, fields) for index in pair_indices(fields))

        def senet() -> nn.Module:
            k = bottleneck(fields, settings.ratio)
            reduce = Dense(fields, k, rng, settings.senet_bias, settings.senet_start)
            expand = Dense(k, fields, rng, settings.senet_bias)
            return nn.ModuleDict({"reduce": reduce, "expand": expand})

        def bilinear(learn: bool) -> nn.Module | None:
            _, count = matrix_owners(settings.sharing, fields)
            drawn = rng.normal(count, dim, dim, std=dim**-0.5)  # even if unused, as in model.py
            return nn.ParameterDict({"weight": drawn}) if learn else None

        self.embedding = Embedding(sizes, dim, rng)
        self.senet = senet() if settings.senet else None
        self.bilinear = bilinear(plain_w(settings))
        self.gated_bilinear = bilinear(gated_w(settings)) if two_layers(settings) else None
        self.paths = (2 if settings.senet else 1), len(self.i.index), dim  # the shape of [P, Q]
        deep, mlp = settings.head == "deep", (settings.hidden, settings.dropout, rng)
        self.head = DeepHead(prod(self.paths), *mlp) if deep else ShallowHead()
        self.linear = LinearTerm(sizes, rng) if settings.linear else None

    def run(self, x: Array, layers: Layers) -> Output:
        e, embedding_back = layers.embedding("embedding", self.embedding, x)
        crossed, cross_back = self._cross(e, layers)
        logit, head_back = layers.head("head", self.head, crossed)
        if self.linear is not None:
            linear, linear_back = layers.linear_term("linear", self.linear, x)
            logit += linear

        def back(dy: Array) -> None:
            if self.linear is not None:
                linear_back(dy)
            embedding_back(cross_back(head_back(dy)))

        return logit, back

    def _cross(self, e: Array, layers: Layers) -> Output:
        """[P, Q]: [seed, field, dim, batch] -> [seed, path, pair, dim, batch]"""
        crossed = np.empty((len(e), *self.paths, e.shape[3]), e.dtype)
        p, plain_back = self._bilinear("bilinear.weight", e, layers, out=crossed[:, 0])
        if not self.settings.senet:
            return crossed, lambda d: plain_back(d[:, 0])
        a, gates_back = self._gates(e, layers)

        if not two_layers(self.settings):
            # When one W serves both paths, q_ij = a_i a_j p_ij exactly.
            a_i, a_j = self.i(a), self.j(a)
            both = (a_i * a_j)[:, :, None]
            np.multiply(both, p, out=crossed[:, 1])

            def back(d: Array) -> Array:
                dp, dq = d[:, 0], d[:, 1]
                dboth = np.einsum("spdb,spdb->spb", dq, p)
                dq *= both
                dp += dq
                de = plain_back(dp)
                de += gates_back(self.i.back(dboth * a_j) + self.j.back(dboth * a_i))
                return de

        else:
            v = a[:, :, None] * e
            _, gated_back = self._bilinear("gated_bilinear.weight", v, layers, out=crossed[:, 1])

            def back(d: Array) -> Array:
                de, dv = plain_back(d[:, 0]), gated_back(d[:, 1])
                de += gates_back(np.einsum("sfdb,sfdb->sfb", dv, e))
                de += a[:, :, None] * dv
                return de

        return crossed, back

    def _gates(self, e: Array, layers: Layers) -> Output:
        """SENET's a: [seed, field, dim, batch] -> [seed, field, batch]"""
        dim, relu = e.shape[2], self.settings.gate == "relu"
        z = (ones(1, dim, e.dtype) @ e)[:, :, 0] / dim
        hidden, reduce_back = layers.dense("senet.reduce", z)
        a, expand_back = layers.dense("senet.expand", np.maximum(hidden, 0))
        a = np.maximum(a, 0) if relu else sigmoid(a)

        def back(da: Array) -> Array:  # the same for every entry of e_i
            da *= a > 0 if relu else a * (1 - a)
            return reduce_back(expand_back(da) * (hidden > 0))[:, :, None] / dim

        return a, back

    def _bilinear(self, name: str, e: Array, layers: Layers, out: Array) -> Output:
        """p_ij = (e_i W) ⊙ e_j: [seed, field, dim, batch] -> [seed, pair, dim, batch]"""
        # Unless each pair has its own W, a field's pairs share one product e_i W.
        per_pair = self.settings.sharing == "interaction"
        projected, project_back = _project(name, self.i(e) if per_pair else e, layers)
        left, right = projected if per_pair else self.i(projected), self.j(e)

        def back(dp: Array) -> Array:
            dleft, dright = np.multiply(right, dp, out=right), np.multiply(left, dp, out=dp)
            de = self.j.back(dright)
            de += self.i.back(project_back(dleft)) if per_pair else project_back(self.i.back(dleft))
            return de

        return np.multiply(left, right, out=out), back


def _project(name: str, e: Array, layers: Layers) -> Output:
    """e W, for each vector of [seed, vector, dim, batch]. W is [seed, vector or 1, dim, dim]."""
    if (w := layers.weights.get(name)) is None:  # the identity
        return e, lambda dy: dy

    def back(dy: Array) -> Array:
        dw = e @ dy.mT
        layers.gradients[name] = dw if dw.shape == w.shape else dw.sum(axis=1, keepdims=True)
        return w @ dy

    return w.mT @ e, back
