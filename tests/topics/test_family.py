"""The map, the pairs' ceiling and the sidebar's choice of settings."""

import re

import numpy as np
import pytest

from explorer.analysis.comparison import requests_of
from explorer.analysis.pairs_ceiling import best_of_pairs, beyond_pairs, pairs_ceiling
from explorer.course.decks.links import Link
from explorer.data import load
from explorer.data.auc import auc
from explorer.data.truth import Truth, sigmoid
from explorer.draw.scene.pictures import pictures
from explorer.models import MODELS
from explorer.text import LANGUAGES, Text
from explorer.topics import view_of
from explorer.topics.family.baked import scores_on
from explorer.topics.family.lineage import mapped, near_ceiling, outcome, places
from explorer.topics.probe import truth
from explorer.topics.relevance import matters
from explorer.training.baked import baked_runs
from explorer.training.metrics import ceiling
from explorer.training.options import on, read_link
from tests.draw.measure import faults

PAIRS_ONLY = ("lr", "fm", "fwfm")


def runs_on(world, head="deep"):
    return load(on(world).data), scores_on(world, head)


def figure(query, lang="en"):
    return Link.read(f"/family?{query}").figure(Text(lang), [])


def test_every_model_has_a_place_of_its_own_after_its_parent():
    where = places()
    assert set(where) == {name for name, card in MODELS.items() if card.lineage}
    for name, (column, row) in where.items():
        others = [
            place.row for other, place in where.items() if other != name and place.column == column
        ]
        assert min(abs(row - other) for other in others) >= 1
        if parent := mapped()[name].parent:
            assert where[parent] < where[name] or where[parent].column < column


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("model", mapped())
def test_each_card_fits_a_projector_and_a_phone(model, lang):
    drawn = figure(f"data=three-way&model={model}", lang)
    for width in (300, 360, 700, 980):
        assert not faults(drawn.sheet(width).html)
    assert drawn.body.lay(980).height <= 545


def test_the_map_prints_each_runs_mean_and_says_who_has_an_mlp():
    for head in ("deep", "shallow"):
        drawn, (_, runs) = figure(f"data=switch&head={head}"), runs_on("switch", head)
        html = drawn.sheet().html
        with_mlp = [run for run in runs.values() if any(".layers.0." in key for key in run.weights)]
        assert 0 < html.count(">has MLP<") == len(with_mlp) < len(runs)
        for name, run in runs.items():
            assert f'data-name="{name}">{run.test_auc.mean():.2f}<' in html


def test_the_map_ignores_the_settings_that_it_was_not_baked_with():
    assert str(Link.read("/family?data=flights&dim=8&model=afm")) == "/family?model=afm"


def test_a_link_to_probes_one_family_leads_to_this_page():
    assert str(Link.read("/probe?dim=3&stop=3&tab=family")) == "/family?dim=3&tab=morph&stop=3"


@pytest.mark.parametrize("model", mapped())
def test_a_cards_code_is_not_the_embedding_lookup(model):
    stage = re.search(r"stage&quot;: &quot;(\w+)", figure(f"model={model}").sheet().html)[1]
    code = pictures(model).code
    assert code[stage] != code.get("embed")


def test_the_best_sum_of_pairs_gives_every_pair_its_true_click_rates_and_no_more():
    table = np.random.default_rng(0).normal(size=(3, 4, 5))
    best = best_of_pairs(Truth(0.0, {(0, 2, 3): table})).terms[0, 2, 3]
    for axis in range(3):
        assert sigmoid(best).mean(axis) == pytest.approx(sigmoid(table).mean(axis), abs=1e-3)
    assert np.diff(np.diff(np.diff(best, axis=0), axis=1), axis=2) == pytest.approx(0, abs=1e-6)


def test_in_the_three_way_world_only_the_ordinary_pair_is_left_for_pairs():
    world = load(on("three-way").data)
    pair = world.truth.terms[0, 1][world.test.x[0], world.test.x[1]]
    assert pairs_ceiling(world) == pytest.approx(auc(pair, world.test.y), abs=1e-3)
    assert pairs_ceiling(world) < ceiling(world) - 0.1
    assert pairs_ceiling(load(on("secret-pairs").data)) is None


@pytest.mark.parametrize("name", ["switch", "three-way"])
def test_no_model_of_pairs_is_said_to_go_beyond_them(name):
    _, runs = runs_on(name)
    assert not any(runs[model].beyond_pairs.any() for model in PAIRS_ONLY)
    assert runs["dcn-v2"].beyond_pairs.all()


def test_two_stacked_products_reach_the_ceiling_without_an_mlp():
    world, runs = runs_on("three-way", "shallow")
    assert {"xdeepfm", "dcn-v2"} <= set(near_ceiling(world, runs)) - set(PAIRS_ONLY)


def test_one_poor_seed_changes_what_is_said():
    world, runs = runs_on("three-way", "shallow")
    lucky = runs["dcn-v2"]
    mixed = lucky._replace(
        test_auc=np.array([0.5, *lucky.test_auc[1:]]), beyond_pairs=np.arange(5) > 0
    )
    assert outcome(Text(), world, {"dcn-v2": lucky}).endswith("in every seed: DCN-V2.")
    assert outcome(Text(), world, {"dcn-v2": mixed}).endswith("some seeds only: DCN-V2.")


def test_probe_draws_both_ceilings_and_names_only_who_is_beyond_pairs():
    wanted = requests_of(on("three-way", "fm", "dcn-v2", head="shallow"))
    world, runs = wanted[0].dataset, baked_runs(wanted)
    assert [beyond_pairs(run, world).tolist() for run in runs] == [[False] * 5, [True] * 5]
    drawn = truth.pairs(Text(), on("three-way"), world, runs, opens=True)
    assert "DCN-V2 found 1 of 1 true pairs." in drawn.summary
    assert "Learned something beyond pairs: DCN-V2." in drawn.summary
    numbers = {what: value for what, _, _, value in drawn.numbers()}
    assert (numbers["pairs’ ceiling"], numbers["ceiling"]) == (pairs_ceiling(world), ceiling(world))
    assert not faults(drawn.sheet(360).html)


@pytest.mark.parametrize(
    ("page", "query", "expected"),
    [
        ("overview", "", "dim ratio sharing head hidden steps"),
        ("overview", "model=lr", "steps"),
        ("overview", "model=dcn&head=shallow", "dim layers head steps"),
        ("overview", "senet=off", "dim sharing head hidden steps"),
        ("tfnet", "model=lr", "dim slices head hidden steps"),
        ("train", "", "dim ratio slices head hidden steps"),  # the line-up fixes each mode
        ("train", "lineup=fm,autoint", "dim layers steps"),
        ("parameters", "", "dim ratio slices sharing layers head hidden"),
    ],
)
def test_only_the_settings_that_change_a_view_matter_to_it(page, query, expected):
    settings, _ = read_link(query)
    test = matters(view_of(page, settings), lambda: load(settings.data), settings)
    every = "dim ratio slices sharing layers head hidden steps"
    assert " ".join(filter(test, every.split())) == expected


def test_the_switch_that_a_view_needs_is_always_offered():
    for query in ("", "senet=off"):
        settings, _ = read_link(query)
        assert matters(view_of("senet", settings), lambda s=settings: load(s.data), settings)(
            "senet"
        )
