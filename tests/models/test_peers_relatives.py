"""Given the same weights, the relatives' layers give a library's outputs."""

import pytest
import torch
from torch.testing import assert_close

from benchmarks.peers import layer_module
from explorer.models import create
from tests.models.test_peers import needs_peers

pytestmark = [needs_peers, pytest.mark.parametrize("fields", [2, 7])]
DEEPCTR = "deepctr_torch.layers.interaction"


def traced(name, fields, **options):
    """No bias is left at zero."""
    model, generator = create(name, [3] * fields, **options), torch.Generator().manual_seed(0)
    for parameter in model.parameters():
        parameter.data.normal_(std=0.4, generator=generator)
    return model, model.trace(torch.randint(3, (5, fields), generator=generator))


def test_afm(fields):
    ours, trace = traced("afm", fields, dim=5)
    theirs = layer_module(DEEPCTR).AFMLayer(5, attention_factor=8)
    theirs.attention_W.data = ours.attention.hidden.weight.data.T
    theirs.attention_b.data = ours.attention.hidden.bias.data
    theirs.projection_h.data = ours.attention.score.weight.data.T
    theirs.projection_p.data = ours.output.weight.data.T
    assert_close(trace.crossed, theirs(trace.embeddings.split(1, dim=1))[:, 0])


def test_autoint(fields):
    ours, trace = traced("autoint", fields, dim=8)
    x = trace.embeddings
    for layer, own in zip(ours.layers, trace.layers, strict=True):
        theirs = layer_module(DEEPCTR).InteractingLayer(8, head_num=2, use_res=True, scaling=False)
        theirs.W_Query.data, theirs.W_key.data = layer.query.weight.data.T, layer.key.weight.data.T
        theirs.W_Value.data = layer.value.weight.data.T
        theirs.W_Res.data = layer.residual.weight.data.T
        assert_close(own.x, x := theirs(x))


def test_cin(fields):
    ours, trace = traced("xdeepfm", fields, layers=3)
    module = layer_module("fuxictr.pytorch.layers.interactions.compressed_interaction_net")
    theirs = module.CompressedInteractionNet(fields, [8] * 3)
    for layer, own in zip(ours.layers, theirs.cin_layer.values(), strict=True):
        own.weight.data = layer.filters.data.mT.flatten(1)[:, :, None]  # theirs is field by map
        own.bias.data.zero_()
    theirs.fc.weight.data, theirs.fc.bias.data = ours.output.weight.data, torch.zeros(1)
    assert_close(trace.cin, theirs(trace.embeddings)[:, 0])


def test_dcn(fields):
    ours, trace = traced("dcn", fields, layers=3)
    x_0, size = trace.embeddings.flatten(1), 4 * fields
    deepctr = layer_module(DEEPCTR).CrossNet(size, 3, "vector")
    deepctr.kernels.data = torch.stack([layer.w.data[:, None] for layer in ours.layers])
    deepctr.bias.data = torch.stack([layer.b.data[:, None] for layer in ours.layers])
    fuxi = layer_module("fuxictr.pytorch.layers.interactions.cross_net").CrossNet(size, 3)
    for layer, own in zip(ours.layers, fuxi.cross_net, strict=True):
        own.weight.weight.data, own.bias.data = layer.w.data[None], layer.b.data
    assert_close(trace.layers[-1].x, deepctr(x_0))
    assert_close(trace.layers[-1].x, fuxi(x_0))
