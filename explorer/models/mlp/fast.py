"""The twin of model.py that trains several seeds in one pass: see layers/backprop.py."""

from collections.abc import Sequence

from explorer.layers.backprop import Array, Backprop, Layers, Output
from explorer.layers.stacked import DeepHead, Embedding, Rngs
from explorer.settings import ModelSettings


class FastMLP(Backprop):
    def __init__(self, sizes: Sequence[int], settings: ModelSettings, rng: Rngs) -> None:
        super().__init__()
        self.embedding = Embedding(sizes, settings.dim, rng)
        self.head = DeepHead(len(sizes) * settings.dim, settings.hidden, settings.dropout, rng)

    def run(self, x: Array, layers: Layers) -> Output:
        e, embedding_back = layers.embedding("embedding", self.embedding, x)
        logit, head_back = layers.head("head", self.head, e)
        return logit, lambda dy: embedding_back(head_back(dy))
