"""Each quick way to draw gives what the plain way gives."""

import base64
import io
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
import torch
from PIL import Image

from explorer.analysis.value_tables import Cells
from explorer.data import load
from explorer.draw import theme
from explorer.draw.cells import fill
from explorer.draw.pen import Pen, Rect, written
from explorer.draw.scene.scene import Scene
from explorer.layers.versions import Versions, _tensors, as_ids
from explorer.models import MODELS, build
from explorer.text import Text
from explorer.topics.bilinear.turning import Vectors
from explorer.topics.bilinear.why import Learned
from explorer.topics.rival import Rivals
from explorer.topics.tfnet.values import SliceTables
from explorer.training.options import on
from tests.analysis.test_value_tables import traced_table

AWKWARD = ["<b>&amp;", 'it\'s "so"', "中\\", "a\nb"]


def scene(**values):
    """Three frames, each with weights of its own."""
    settings = on("switch", fields=5, dim=3, pair=(1, 3), **values)
    dataset, rng = load(settings.data), np.random.default_rng(0)
    model = build(dataset.sizes, settings.model)
    weights = {
        name: rng.uniform(0, 0.3, (3, *w.shape)) + w.numpy()
        for name, w in model.state_dict().items()
    }
    return Scene(Text(), settings, dataset, None, Versions(model, weights), [0, 1, 2], ())


@pytest.mark.parametrize("model", [name for name, card in MODELS.items() if not card.file])
def test_all_frames_in_one_pass_are_the_frames_one_by_one(model):
    one = scene(model=model)
    x = one.dataset.test.x[:, :2]
    quick, plain = one.models.at_once(lambda m: m.trace(as_ids(x))), one.models.trace(x)
    assert type(quick) is type(plain)
    torch.testing.assert_close(_tensors(quick), _tensors(plain), atol=1e-4, rtol=1e-4)


def of_whole_model(one, look):
    return pytest.approx(
        traced_table(one.models, Cells.of(one.dataset, one.pair), one.x, look), abs=1e-5
    )


@pytest.mark.parametrize("sharing", ["all", "each", "interaction"])
def test_fibinet_crosses_a_pair_alone_as_it_does_among_all(sharing):
    one = scene(sharing=sharing)
    learned = Learned.of(Rivals(one, one), one.pair)
    assert learned.with_w == of_whole_model(one, lambda t: t.plain.pairs[:, one.place].sum(1))
    after = Vectors.of(one, learned.cells).after[:, :, None].repeat(learned.cells.shape[1], 2)
    assert after == of_whole_model(one, lambda t: t.plain.projected[:, one.place])


def test_tfnet_crosses_a_pair_alone_as_it_does_among_all():
    one = scene(model="tfnet")
    tables, k = SliceTables.of(one), one.place
    assert tables.shares == of_whole_model(
        one, lambda t: t.tensor.control[k] * t.tensor.scores[:, k]
    )
    assert tables.gates == of_whole_model(one, lambda t: t.tensor.adaptive[:, k])


@pytest.mark.parametrize("fills", [["#111111"], ["#111111"] * 2, ["#111111", "#222222"]])
def test_a_stamp_writes_a_rect(fills):
    pen = Pen(frame=0, plays=True)
    pen.stamp(10 / 3, 4)(1.5, 200 / 3, fills)
    pen.rect(Rect(1.5, 200 / 3, 10 / 3, 4), fills)
    assert pen.marks[0] == pen.marks[1]


def test_frames_and_actions_are_json_whatever_they_hold():
    pen, action = Pen(plays=True), dict(zip(AWKWARD, reversed(AWKWARD), strict=True))
    pen.text(0, 0, AWKWARD)
    assert json.loads(ElementTree.fromstring(pen.marks[0]).get("data-frames")) == {"text": AWKWARD}
    assert written(action) == json.dumps(action)


def test_an_image_has_each_cells_colour_and_leaves_out_what_is_missing():
    values, pen = np.random.default_rng(0).normal(size=(2, 13, 17)), Pen(plays=True)
    values[:, 2, 3], scale = np.nan, theme.signed(values)
    fill(pen, Rect(0, 0, 100, 100), values, scale)
    _, *files = re.findall('base64,([^"]+)', pen.marks[0])
    for file, frame in zip(files, values, strict=True):
        expected = np.dstack([scale.palette.rgb[scale.index(frame)], np.full(frame.shape, 255)])
        expected[2, 3] = 0
        assert np.array_equal(Image.open(io.BytesIO(base64.b64decode(file))), expected)
