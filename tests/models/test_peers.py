"""Given the same weights, our layers give FuxiCTR's and DeepCTR-Torch's outputs."""

import os
from importlib.metadata import distributions

import pytest
import torch
from torch.testing import assert_close

from benchmarks.peers import PEERS, PeerFiBiNet, layer_module
from explorer.layers.randomness import Rng
from explorer.models import build, create
from explorer.models.fibinet.model import Bilinear, Senet
from explorer.models.fibinet.settings import SHARING
from explorer.settings import ModelSettings, TrainSettings
from explorer.training.run import RunKey

INSTALLED = all(any(distributions(name=name)) for name in ("fuxictr", "deepctr-torch"))
needs_peers = pytest.mark.skipif(
    not INSTALLED and "CI" not in os.environ,
    reason="pip install --no-deps -r benchmarks/requirements.txt",
)
pytestmark = [
    needs_peers,
    pytest.mark.parametrize("library", PEERS),
    pytest.mark.parametrize(("fields", "dim", "ratio"), [(2, 1, 8), (8, 4, 2), (11, 5, 3)]),
]


def embeddings(fields, dim):
    return torch.randn(7, fields, dim, generator=torch.Generator().manual_seed(0))


def copy_dense(ours, theirs):
    theirs.weight.data = ours.weight.data
    if theirs.bias is not None:
        theirs.bias.data = ours.bias.data


def copy_matrices(ours, theirs, library):
    if library == "FuxiCTR":
        theirs.bilinear_W.data = ours.weight.data.view_as(theirs.bilinear_W)
    else:
        for parameter, w in zip(theirs.parameters(), ours.weight.data, strict=True):
            parameter.data = w.T  # nn.Linear holds the transpose


@pytest.mark.parametrize("gate", ["relu", "sigmoid"])
def test_senet(library, fields, dim, ratio, gate):
    ours = Senet(fields, ratio, gate, False, 0.0, Rng(1))
    theirs = PEERS[library].senet(fields, ratio, gate)
    assert theirs.excitation[0].weight.shape == ours.reduce.weight.shape
    copy_dense(ours.reduce, theirs.excitation[0])
    copy_dense(ours.expand, theirs.excitation[2])
    e = embeddings(fields, dim)
    assert ours.trace(e).reweighted.any()
    assert_close(ours.trace(e).reweighted, theirs(e))


@pytest.mark.parametrize("sharing", SHARING)
def test_bilinear(library, fields, dim, ratio, sharing):
    ours = Bilinear(fields, dim, sharing, Rng(0))
    theirs = PEERS[library].bilinear(fields, dim, sharing)
    copy_matrices(ours, theirs, library)
    e = embeddings(fields, dim)
    assert_close(ours.trace(e).pairs, theirs(e))


@pytest.mark.parametrize("sharing", SHARING)
def test_the_speed_benchmark_races_the_same_model(library, fields, dim, ratio, sharing):
    sizes, settings = (3,) * fields, ModelSettings(dim=dim, ratio=ratio, sharing=sharing)
    ours = build(sizes, settings)
    theirs = PeerFiBiNet(PEERS[library], sizes, RunKey("", settings, TrainSettings())).eval()
    ours.embedding.weight.data *= 10
    theirs.embedding.weight.data = ours.embedding.weight.data
    copy_dense(ours.senet.reduce, theirs.senet.excitation[0])
    copy_dense(ours.senet.expand, theirs.senet.excitation[2])
    copy_matrices(ours.bilinear, theirs.bilinear, library)
    copy_dense(ours.head.layers[0], theirs.head[0])
    copy_dense(ours.head.output, theirs.head[-1])
    x = torch.randint(3, (7, fields), generator=torch.Generator().manual_seed(0))
    assert_close(ours(x), theirs(x))


def test_cross_layers(library, fields, dim, ratio):
    model = create("dcn-v2", [3] * fields, dim=dim, layers=3)
    for layer in model.layers:
        layer.dense.bias.data.normal_(generator=torch.Generator().manual_seed(ratio))
    if library == "FuxiCTR":
        module = layer_module("fuxictr.pytorch.layers.interactions.cross_net")

        theirs = module.CrossNetV2(fields * dim, 3)
        for ours, own in zip(model.layers, theirs.cross_layers, strict=True):
            copy_dense(ours.dense, own)
    else:
        module = layer_module("deepctr_torch.layers.interaction")

        theirs = module.CrossNet(fields * dim, 3, "matrix")
        theirs.kernels.data = torch.stack([one.dense.weight.data for one in model.layers])
        theirs.bias.data = torch.stack([one.dense.bias.data[:, None] for one in model.layers])
    trace = model.trace(torch.arange(2 * fields).view(2, fields) % 3)
    assert_close(trace.crossed[-1].flatten(1), theirs(trace.embeddings.flatten(1)))
