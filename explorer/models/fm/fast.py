"""The twin of model.py that trains several seeds in one pass: see layers/backprop.py."""

from collections.abc import Sequence

from explorer.layers.backprop import Array, Backprop, Layers, Output
from explorer.layers.stacked import Embedding, LinearTerm, Rngs
from explorer.settings import ModelSettings


class FastFM(Backprop):
    def __init__(self, sizes: Sequence[int], settings: ModelSettings, rng: Rngs) -> None:
        super().__init__()
        self.embedding = Embedding(sizes, settings.dim, rng)
        self.linear = LinearTerm(sizes, rng)

    def run(self, x: Array, layers: Layers) -> Output:
        e, embedding_back = layers.embedding("embedding", self.embedding, x)
        linear, linear_back = layers.linear_term("linear", self.linear, x)
        # Σ_(i<j) ⟨e_i, e_j⟩ = ½ Σ_i ⟨e_i, the sum of the other fields⟩
        others = e.sum(axis=1, keepdims=True) - e

        def back(dy: Array) -> None:
            embedding_back(others * dy[:, None, None])
            linear_back(dy)

        return linear + (e * others).sum(axis=(1, 2)) / 2, back
