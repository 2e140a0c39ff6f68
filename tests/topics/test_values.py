"""Every table in values is the model's own trace on those values, and its words are true."""

from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import pytest
import torch

from explorer.data import load
from explorer.data.names import Names
from explorer.text import LANGUAGES, Text
from explorer.topics import VIEWS
from explorer.topics.bilinear.views import LESSON as WHY
from explorer.topics.tfnet.views import LESSON as SLICES
from explorer.topics.view import Viewing
from explorer.training import baked
from explorer.training.loop import train
from explorer.training.options import consistent, defaults
from tests.analysis.test_value_tables import uneven
from tests.draw.measure import faults

T = Text()
PAIRS = {"tab": "matrices", "in_values": True, "sharing": "interaction"}
BRIEF = {"steps": 20, "rows": 500}


@cache
def obtain(request):
    of_five = request._replace(train=replace(request.train, seeds=5))
    shipped = baked.find(request.key) or baked.find(of_five.key)
    return shipped.first_seed if shipped else train(*request)


def viewing(values, dataset=None, trained=True, t=T):
    settings = consistent(defaults(values.get("data", "secret-pairs")).replace(**values))
    view = VIEWS["tfnet" if values["tab"] == "values" else "bilinear"][values["tab"]]
    dataset = dataset or load(settings.data)
    requests = view.needs(dataset, settings)
    runs = [obtain(request) if trained else None for request in requests]
    now = Viewing(t, settings, dataset, requests, runs, replay=True)
    return now, view.draw(now)


def table(figure, what):
    found = {(r, c): value for name, r, c, value in figure.numbers() if name == what}
    assert found
    return found


def traced(now, model, pair, drawn):
    """The model's trace with a row for each cell that is drawn, and any ids in the other fields."""
    names = Names(now.dataset, T)
    ids = torch.ones(len(drawn), len(now.dataset.fields), dtype=torch.long)
    for side, i in enumerate(pair):
        ids[:, i] = torch.tensor([names.values(i).index(cell[side]) for cell in drawn])
    return model.trace(ids)


def same(drawn, tensor):
    return list(drawn.values()) == pytest.approx(tensor.tolist(), abs=1e-5)


def words(figure):
    return " ".join(ElementTree.fromstring(figure.svg(with_font=False)).itertext())


@pytest.mark.parametrize("values", [SLICES, {"tab": "values", "pair": (2, 3)}], ids=str)
def test_each_slices_table_is_its_gated_score(values):
    now, figure = viewing(values)
    place, favoured = now.scene.place, table(figure, T("tfnet.values.favoured"))
    tensor = traced(now, now.runs[0].models()[0], now.scene.pair, favoured).tensor
    assert same(favoured, tensor.adaptive[:, place].argmax(dim=1) + 1)
    for k in range(4):
        drawn = table(figure, T("tfnet.slice", k=k + 1))
        assert same(drawn, tensor.control[place] * tensor.scores[:, place, k])


def test_a_models_table_is_what_the_pair_adds_to_its_logit():
    now, figure = viewing(SLICES)
    names = T("tfnet.values.many", m=4), T("tfnet.values.together"), T("tfnet.values.one")
    for name, run in zip(names, (now.runs[0], *now.runs), strict=True):
        drawn, model = table(figure, name), run.models()[0]
        whole = traced(now, model, now.scene.pair, drawn).logit
        model.tensor.control[now.scene.place] = 0
        assert same(drawn, whole - traced(now, model, now.scene.pair, drawn).logit)


def test_one_slice_falls_short_in_the_lesson_and_only_a_shallow_head_adds():
    _, shallow = viewing(SLICES)
    assert table(shallow, T("figure.csv.versus_true"))["4 slices", "1"] > 0.8
    assert words(shallow).count("learned nothing") == 1 and "gives this pair up" in words(shallow)
    assert "gives this pair up" not in words(viewing(SLICES | {"pair": (0, 2)})[1])
    assert "One falls short" in words(shallow) and shallow.svg().count(">+<") == 3
    deep = viewing({"tab": "values"})[1].svg()
    assert ">+<" not in deep and ">=<" not in deep


def test_a_second_slice_helps_in_the_lessons_world_on_seeds_that_it_was_not_chosen_on():
    lesson = defaults(SLICES["data"]).replace(**SLICES, model="tfnet", seed=4_101, seeds=3)
    one, two = (
        train(load(lesson.data), replace(lesson.model, slices=m), lesson.train).test_auc
        for m in (1, 2)
    )
    assert two.min() > one.max() and two.mean() > one.mean() + 0.02


def test_a_paused_replay_shows_both_models_at_that_step():
    step = int(viewing(WHY)[0].runs[0].history_steps[3])
    now, figure = viewing(WHY | {"frame": step})
    for name, run in zip(("With W", "Dot product"), now.runs, strict=True):
        models, steps = run.replay()
        drawn = table(figure, f"page colour × ad colour: {name}")
        assert same(
            drawn, traced(now, models[steps.index(step)], (0, 1), drawn).plain.pairs[:, 0].sum(1)
        )


@pytest.mark.parametrize("pair", [(0, 1), (0, 2), (1, 2)])
def test_why_w_draws_each_models_trace_and_the_rule(pair):
    now, figure = viewing(WHY | {"pair": pair})
    name, place = now.scene.names.pair(pair), now.scene.place
    with_w, dot = (table(figure, f"{name}: {model}") for model in ("With W", "Dot product"))
    trace = traced(now, now.runs[0].models()[0], pair, with_w)
    assert same(with_w, trace.plain.pairs[:, place].sum(dim=1))
    assert same(table(figure, "e_i W"), trace.plain.projected[::12, place].flatten())
    assert same(table(figure, "e_i"), trace.embeddings[::12, pair[0]].flatten())
    assert same(table(figure, "e_j"), trace.embeddings[:12, pair[1]].flatten())
    e = traced(now, now.runs[1].models()[0], pair, dot).embeddings
    assert same(dot, (e[:, pair[0]] * e[:, pair[1]]).sum(dim=1))
    assert same(table(figure, f"{name}: The truth"), now.dataset.truth.terms[pair].ravel())


def test_in_the_lesson_only_w_follows_all_three_rules():
    _, figure = viewing(WHY)
    root = ElementTree.fromstring(figure.svg(with_font=False))
    marks = [one.text for one in root.findall(".//*[@data-name='mark']")]
    assert marks[1::2] == ["right"] * 3 and marks[::2] != ["right"] * 3
    assert "falls short" in words(figure) and "to ● cyan" in words(figure)


def test_a_run_that_is_stuck_on_the_wheel_is_not_held_against_w():
    stuck, free = (viewing(WHY | {"sharing": "all", "seed": seed})[1] for seed in (0, 1))
    assert "got stuck" in " ".join(ElementTree.fromstring(stuck.svg()).itertext())
    assert "Another seed" not in free.sheet().html
    assert not faults(stuck.sheet(358).html) and stuck.body.lay(980).height <= 545


def test_w_gets_no_credit_where_a_dot_product_does_as_well():
    _, figure = viewing({"tab": "why", "data": "chequerboard", "steps": 60})
    assert "gains little or nothing" in words(figure)
    assert "W does worse" in words(viewing({"tab": "why"})[1])


@pytest.mark.parametrize("head", ["deep", "shallow"])
def test_a_pair_in_values_is_its_p_ij(head):
    now, figure = viewing(PAIRS | BRIEF | {"head": head, "pair": (2, 5)})
    drawn = table(figure, "Length of p_ij" if head == "deep" else "Sum of p_ij")
    p = traced(now, now.runs[0].models()[0], (2, 5), drawn).plain.pairs[:, now.scene.place]
    cells = p.norm(dim=1) if head == "deep" else p.sum(dim=1)
    assert same(drawn, cells)
    size = table(figure, T("bilinear.values.size"))["topic × slot", "1"]
    assert size == pytest.approx(cells.square().mean().sqrt().item(), abs=1e-5)


def test_the_planted_pairs_stand_out_among_the_28():
    _, figure = viewing(PAIRS)
    sizes = table(figure, T("bilinear.values.size"))
    ranked = sorted(sizes, key=sizes.get, reverse=True)
    assert {pair for pair, _ in ranked[:3]} == {"device × hour", "topic × age", "device × region"}
    assert sizes[ranked[2]] > 1.5 * sizes[ranked[3]]


@pytest.mark.parametrize("view", [WHY, SLICES, PAIRS], ids=lambda values: values["tab"])
@pytest.mark.parametrize(
    "values",
    [
        {"dim": 1, "slices": 1, "data": "chequerboard", "fields": 2},
        {"dim": 8, "slices": 16, "data": "switch", "fields": 40, "pair": (0, 39)},
        {"data": "flights"},
        {"data": "upload", "fields": 3, "pair": (0, 1)},
    ],
    ids=lambda values: values["data"],
)
def test_it_is_drawn_on_any_data_before_training(view, values):
    dataset = uneven(3000, 1, 5) if values["data"] == "upload" else None
    for lang, width in zip(LANGUAGES, (980, 300), strict=False):
        _, figure = viewing(
            view | {"rows": 500, "pair": (0, 1)} | values, dataset, trained=False, t=Text(lang)
        )
        assert figure.caveat and "AUC" not in words(figure)
        assert faults(figure.sheet(width).html) == []
