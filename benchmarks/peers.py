"""FiBiNet built from FuxiCTR's and DeepCTR-Torch's layers, and a plain loop that trains it.

pip install --no-deps -r benchmarks/requirements.txt
"""

import sys
from collections.abc import Callable
from copy import deepcopy
from functools import cache
from importlib import import_module
from importlib.metadata import distribution
from itertools import accumulate, pairwise
from types import ModuleType
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from explorer.data.auc import auc
from explorer.data.dataset import Dataset
from explorer.training import cost
from explorer.training.checkpoints import checkpoint_steps, kept
from explorer.training.learner import schedule
from explorer.training.metrics import log_loss
from explorer.training.run import Curves, RunKey

ROWS_AT_ONCE = 1024  # when scoring


@cache
def layer_module(name: str) -> ModuleType:
    """Import one file of a library without running any `__init__`: DeepCTR's calls the network."""
    parts = name.split(".")
    for depth in range(1, len(parts)):
        package = ModuleType(".".join(parts[:depth]))
        package.__path__ = [str(distribution(parts[0]).locate_file("/".join(parts[:depth])))]
        sys.modules.setdefault(package.__name__, package)
    return import_module(name)


def fuxictr_senet(fields: int, ratio: int, gate: str) -> nn.Module:
    module = layer_module("fuxictr.pytorch.layers.attentions.squeeze_excitation")
    return module.SqueezeExcitation(fields, ratio, gate)


def fuxictr_bilinear(fields: int, dim: int, sharing: str) -> nn.Module:
    module = layer_module("fuxictr.pytorch.layers.interactions.bilinear_interaction")
    return module.BilinearInteractionV2(fields, dim, f"field_{sharing}")


def deepctr_senet(fields: int, ratio: int, gate: str) -> nn.Module:
    layer = layer_module("deepctr_torch.layers.interaction").SENETLayer(fields, ratio)
    if gate == "sigmoid":  # it has only ReLU gates
        layer.excitation[3] = nn.Sigmoid()
    return layer


def deepctr_bilinear(fields: int, dim: int, sharing: str) -> nn.Module:
    module = layer_module("deepctr_torch.layers.interaction")
    return module.BilinearInteraction(fields, dim, sharing)


class Peer(NamedTuple):
    senet: Callable[[int, int, str], nn.Module]
    bilinear: Callable[[int, int, str], nn.Module]


PEERS = {
    "FuxiCTR": Peer(fuxictr_senet, fuxictr_bilinear),
    "DeepCTR-Torch": Peer(deepctr_senet, deepctr_bilinear),
}


class PeerFiBiNet(nn.Module):
    """The classroom preset with a deep head, drawn at the same scales as ours."""

    def __init__(self, peer: Peer, sizes: tuple[int, ...], key: RunKey) -> None:
        super().__init__()
        fields, dim, settings = len(sizes), key.model.dim, key.model
        self.offsets = torch.tensor([0, *accumulate(sizes[:-1])])
        self.embedding = nn.Embedding(sum(sizes), dim)
        self.senet = peer.senet(fields, settings.ratio, settings.gate)
        for dense in self.senet.excitation[::2]:  # neither library gives these a bias
            dense.bias = nn.Parameter(torch.zeros(dense.out_features))
        self.bilinear = peer.bilinear(fields, dim, settings.sharing)
        self.head = nn.Sequential()
        for a, b in pairwise([fields * (fields - 1) * dim, *settings.hidden]):
            self.head.extend([nn.Linear(a, b), nn.ReLU(), nn.Dropout(settings.dropout)])
        self.head.append(nn.Linear(settings.hidden[-1], 1))
        for name, weight in self.named_parameters():
            if name.endswith("bias"):
                nn.init.zeros_(weight)
            elif weight.requires_grad:
                nn.init.normal_(weight, std=weight.shape[-1] ** -0.5)
        nn.init.normal_(self.embedding.weight, std=0.1)

    def forward(self, x: Tensor) -> Tensor:  # [batch, field] -> [batch]
        e = self.embedding(x + self.offsets)
        crossed = torch.cat([self.bilinear(e), self.bilinear(self.senet(e))], dim=1)
        return self.head(crossed.flatten(1)).squeeze(1)

    @torch.no_grad()
    def predict(self, x: np.ndarray) -> np.ndarray:
        self.eval()
        chunks = torch.from_numpy(x.T.astype(np.int64, "C")).split(ROWS_AT_ONCE)
        return torch.cat([self(chunk) for chunk in chunks]).numpy()


class PeerLearner:
    """One seed in the loop of a PyTorch tutorial."""

    def __init__(self, peer: Peer, dataset: Dataset, key: RunKey, seed: int) -> None:
        torch.manual_seed(seed)
        self.model, self.settings = PeerFiBiNet(peer, dataset.sizes, key), key.train
        self.optimizer = torch.optim.Adam(self.model.parameters())
        self.x = torch.from_numpy(dataset.train.x.T.astype(np.int64, "C"))
        self.y = torch.from_numpy(dataset.train.y)
        passes = key.train.steps * key.train.batch // len(self.y) + 1
        order = torch.cat([torch.randperm(len(self.y)) for _ in range(passes)])
        self.batches = iter(order.split(key.train.batch))

    def step(self, progress: float) -> None:
        rows = next(self.batches)
        self.optimizer.param_groups[0]["lr"] = self.settings.rate * schedule(progress)
        self.optimizer.zero_grad()
        logits = self.model(self.x[rows])
        nn.functional.binary_cross_entropy_with_logits(logits, self.y[rows]).backward()
        self.optimizer.step()


def train_peer(peer: Peer, dataset: Dataset, key: RunKey, seed: int) -> float:
    """One seed's test AUC, with the schedule, the checkpoints and the scoring of our own loop."""
    learner = PeerLearner(peer, dataset, key, seed)
    valid, sample = dataset.valid, dataset.train.sample(cost.sample_rows(dataset))
    model, steps, scores, states = learner.model, checkpoint_steps(key.train.steps), [], []
    for start, stop in pairwise([0, *steps]):
        model.train()
        for step in range(start, stop):
            learner.step(step / key.train.steps)
        logits = model.predict(valid.x)
        losses = log_loss(logits[None], valid.y), log_loss(model.predict(sample.x)[None], sample.y)
        scores.append([auc(logits, valid.y), *np.concatenate(losses)])
        states.append(deepcopy(model.state_dict()))
    curves = Curves(steps, *np.transpose(scores)[:, None])
    model.load_state_dict(states[kept(curves, key.train.checkpoint)[0]])
    return auc(model.predict(dataset.test.x), dataset.test.y)
