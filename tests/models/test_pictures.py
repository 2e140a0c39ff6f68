"""The Sharing cards, the matrices and One family show the model that the switches describe."""

import html
import json
import re
from math import prod
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.special import softmax

from explorer.app.clicks import values_of
from explorer.data import load
from explorer.draw.scene.of_run import scene_of
from explorer.draw.scene.pictures import pictures
from explorer.layers.versions import as_ids
from explorer.models.fibinet.settings import SHARING
from explorer.settings import Settings
from explorer.text import Text
from explorer.topics.bilinear.bilinear import matrices, sharing
from explorer.topics.family.morph_figure import morph_figure
from explorer.topics.senet.senet import senet
from explorer.topics.tfnet.gates import gates
from tests.models.test_common import every_mix

SWITCHES = every_mix("bilinear", "senet", "shared_w")


def scene(**values):
    settings = Settings().replace(rows=200, **values)
    return scene_of(Text(), settings, load(settings.data), None)


def printed(figure, name):
    return re.search(f'data-name="{name}">([^<]*)<', figure.sheet().html)[1]


def weights(**values):
    """Counted in the model itself."""
    model = scene(**values).models[0]
    return sum(p.numel() for name, p in model.named_parameters() if "bilinear" in name)


@pytest.mark.parametrize("switches", SWITCHES, ids=str)
def test_each_card_counts_the_weights_of_its_model(switches):
    figure = sharing(scene(**switches))
    for mode in SHARING:
        assert printed(figure, mode) == f"{weights(sharing=mode, **switches):,} weights"
    assert f"{weights(sharing='each', **switches) // 16} in Field-Each" in figure.summary


@pytest.mark.parametrize("switches", SWITCHES, ids=str)
def test_one_family_counts_the_weights_of_its_model(switches):
    figure = morph_figure(scene(**switches), stop=3)
    on_plain_path = switches["bilinear"] is True
    assert printed(figure, "parameters").split()[-1] == str(weights(**switches) * on_plain_path)
    assert ("Learned W" in figure.svg(with_font=False)) == on_plain_path


def test_with_w_on_the_gated_path_only_that_path_is_worked_through():
    one = scene(bilinear="gated", sharing="each", pair=(1, 2))
    figure, model = matrices(one), one.models[0]
    trace = model.trace(as_ids(one.x[:, None]))
    for name, expected in {
        "v_i": trace.senet.reweighted[0, 1],
        "W": model.gated_bilinear.weight[1].flatten(),
        "q_ij": trace.gated[0, one.place],
    }.items():
        drawn = [value for what, *_, value in figure.numbers() if what == name]
        assert drawn == pytest.approx(expected.tolist())


def test_without_w_the_only_matrix_is_the_identity():
    figure = matrices(scene(sharing="interaction", bilinear=False))
    assert "in this set: 1." in figure.summary


@pytest.mark.parametrize(
    ("mode", "fields", "count"), [("each", 29, 29), ("each", 40, 40), ("interaction", 12, 66)]
)
def test_next_matrices_shows_each_matrix_once_and_comes_round(mode, fields, count):
    seen, pair = [], (0, 1)
    while not seen or pair != (0, 1):
        now = scene(sharing=mode, fields=fields, dim=1, pair=pair)
        markup = matrices(now).sheet().html
        first, last = map(int, re.search(r"Matrices (\d+) to (\d+)", markup).groups())
        assert first not in seen
        seen += range(first, last + 1)
        click = re.search('data-set="([^"]*)"[^>]*aria-label="Next matrices"', markup)[1]
        pair = values_of(json.loads(html.unescape(click)), now.settings)["pair"]
    assert seen == list(range(1, count + 1))


def test_an_impression_without_a_click_says_so():
    row = int(scene().dataset.test.y.argmin())
    assert ">not clicked<" in pictures("fibinet").diagram(scene(row=row)).svg(with_font=False)


@pytest.mark.parametrize("dim", [1, 5, 32])
@pytest.mark.parametrize("model", ["fibinet", "tfnet"])
def test_a_sum_that_is_spelled_out_comes_to_its_result(model, dim):
    figure = pictures(model).diagram(scene(model=model, dim=dim, entry=dim - 1))
    texts = ElementTree.fromstring(figure.svg(with_font=False)).findall(
        ".//*[@data-name='working']"
    )
    said = " ".join("".join(text.itertext()) for text in texts).replace("−", "-")
    sums = re.findall(r"[=:] ([-\d.()·+ ]+) = (-?[\d.]+)", said)
    assert len(sums) == 2 and len(sums[0][0].split("+")) == dim
    for terms, result in sums:
        total = sum(prod(map(float, re.findall(r"-?[\d.]+", term))) for term in terms.split("+"))
        assert total == pytest.approx(float(result), abs=0.003)


def test_the_two_gates_arithmetic_runs_down_each_column():
    lines = {}
    for what, _, _, value in gates(scene(model="tfnet", pair=(1, 3))).numbers():
        lines.setdefault(what, []).append(value)
    own = {what: np.array(values) for what, values in lines.items()}
    assert own["g_a"] == pytest.approx(softmax(own["e_iᵀ T₃ e_j"]))
    assert own["s_ij"] == pytest.approx(own["g_a"] * own["e_iᵀ T₂ e_j"])
    assert own["g_c · s_ij"] == pytest.approx(own["g_c"] * own["s_ij"])
    assert own["s_h"] == pytest.approx(own["g_c · s_ij"] + own["+ all the other pairs"], abs=1e-6)


def test_departures_are_the_gates_less_each_fields_mean():
    def heatmap(what, departures):
        lines = senet(scene(), departures).numbers()
        own = [value for name, row, _, value in lines if name == what and "Impression" in row]
        return np.reshape(own, (48, 8))

    plain = heatmap("a", False)
    assert heatmap("gate − its field’s mean", True) == pytest.approx(
        plain - plain.mean(axis=0), abs=1e-6
    )
