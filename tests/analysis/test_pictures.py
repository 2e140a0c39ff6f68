import gc
import weakref
from dataclasses import replace
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pytest

from explorer.analysis import cache as kept
from explorer.analysis.evidence import survey
from explorer.analysis.tables import pair_table
from explorer.data import load
from explorer.data.dataset import Column, encode, split_in_order
from explorer.draw.scene.of_run import scene_of
from explorer.settings import Settings
from explorer.text import Text, UserError
from explorer.topics.family.morph_figure import morph_figure
from explorer.topics.probe import gates, truth
from explorer.topics.probe.intervene import interventions
from explorer.topics.probe.pair_table import opened
from explorer.training.loop import train
from explorer.training.options import read_settings

T = Text()


@cache
def scene(**options):
    settings, problems = read_settings({"seeds": "1"} | {k: str(v) for k, v in options.items()})
    assert not problems
    dataset = load(settings.data)
    return scene_of(T, settings, dataset, train(dataset, settings.model, settings.train))


def viewed(one, **view):
    return replace(one, settings=one.settings.replace(**view))


def pairs(one, **more):
    return truth.pairs(T, one.settings, one.dataset, [one.run], **more)


def words(figure):
    return " ".join(ElementTree.fromstring(figure.svg(with_font=False)).itertext())


def numbers(figure, what):
    return {(row, column): value for name, row, column, value in figure.numbers() if name == what}


def own_table(values=3_000):
    rng = np.random.default_rng(0)
    names = [f"<b>{k}</b> & a long name" for k in range(values)]
    columns = [Column(f"<i>{n}", names, rng.zipf(1.2, 20_000) % values) for n in range(3)]
    clicks, split = rng.random(20_000) < 0.3, split_in_order(np.arange(20_000))
    dataset = encode("upload", columns, clicks, split, private=True)
    settings = Settings().replace(data="upload", fields=3, seeds=1, steps=100)
    return scene_of(T, settings, dataset, train(dataset, settings.model, settings.train))


def test_the_planted_pairs_are_drawn_and_announced():
    figure = pairs(scene(plant="1_4_1.5,2_3_1.2"))
    true = {cell: value for cell, value in numbers(figure, "The truth").items() if value}
    assert true == pytest.approx({("region", "hour"): 1.5, ("age", "topic"): 1.2})
    learned = numbers(figure, "FiBiNet All")
    assert set(sorted(learned, key=learned.get)[-2:]) == set(true)
    assert figure.summary == "FiBiNet All found 2 of 2 true pairs."


def test_nothing_is_announced_where_nothing_is_planted():
    figure = pairs(scene(plant="none", rows=2000))
    assert max(numbers(figure, "FiBiNet All").values()) > 0
    assert figure.summary == "FiBiNet All found no pair."
    assert not numbers(figure, "match")


def test_the_switch_world_says_why_its_other_pairs_are_not_found():
    summary = pairs(scene(data="switch")).summary
    assert "found 2 of 2 true pairs" in summary and T("probe.pairs.threes") in summary


def test_the_truth_counts_and_lists_the_pairs_that_the_tally_counts():
    figure = pairs(scene(data="three-way"))
    words = list(ElementTree.fromstring(figure.svg()).itertext())
    assert "of 1 true pairs" in figure.summary
    assert "show alone: 1 of 28" in "".join(words)
    assert ": 3 more" in "".join(words) and "topic × age" not in words
    assert list(numbers(figure, "pairs that show alone").values()) == [1]
    assert list(numbers(figure, "pairs that need a third field").values()) == [3]


def test_lr_has_no_strength():
    figure = pairs(scene(model="lr"))
    assert set(numbers(figure, "LR").values()) == {0}
    assert T("probe.pairs.none") in words(figure)


def test_a_trained_model_shows_its_pairs_beside_an_untrained_one():
    one = scene()
    figure = truth.pairs(T, one.settings, one.dataset, [one.settings.model, one.run])
    assert numbers(figure, "Test AUC") and not figure.caveat
    assert words(figure).count(T("probe.untrained")) == 1


def test_a_hidden_truth_is_in_neither_the_picture_nor_its_numbers():
    figure = pairs(scene(), reveal_truth=False)
    assert {what for what, *_ in figure.numbers()} == {"FiBiNet All", "Test AUC", "size"}
    assert "%" not in words(figure)
    assert "stroke-dasharray" not in figure.svg(with_font=False)


def test_flights_has_no_cell_for_30_february_and_says_what_it_cannot_forecast():
    figure = opened(scene(data="flights"))
    for name in ("Observed", "Learned by FiBiNet All"):
        assert ("Feb", "28") in numbers(figure, name)
        assert ("Feb", "30") not in numbers(figure, name)
    assert not numbers(figure, "The truth")
    assert "forecasts" in words(figure)


def test_a_table_is_labelled_rightly_when_it_is_turned():
    one = viewed(scene(data="flights"), pair=(1, 4))  # day × origin: the days run across
    table, names = pair_table(one.run, one.dataset, (1, 4)), one.names
    cell = names.value(4, table.right[2]), names.value(1, table.left[7])
    assert numbers(opened(one), "Observed")[cell] == table.observed[7, 2]


def test_thousands_of_values_are_cut_to_the_commonest_and_stay_text():
    figure = opened(own_table())
    rows, columns = map(set, zip(*numbers(figure, "rows"), strict=True))
    assert (len(rows), len(columns)) in [(18, 31), (31, 18)]
    assert "<b>1</b> & a long name" in rows
    assert "<b>" not in figure.sheet().html
    assert "<i>" not in figure.sheet().html


def test_dead_gates_are_counted_for_each_gate_function():
    sigmoid, relu = scene(), scene(gate="relu")
    figure = gates.gates(T, sigmoid.dataset, [sigmoid.run, relu.run])
    dead = numbers(figure, "ReLU gates: dead")
    means = numbers(figure, "ReLU gates: mean gate")
    assert sum(dead.values()) > 0
    assert all(means[cell] < 0.02 for cell in dead if dead[cell])
    assert f"ReLU gates: {sum(dead.values())} of 8 dead" in figure.summary
    assert "Sigmoid gates: 0 of 8 dead" in figure.summary


def test_gates_need_senet():
    one = scene(senet="off", steps=10)
    with pytest.raises(UserError, match="SENET is off"):
        gates.gates(T, one.dataset, [one.run])


def test_closing_a_planted_pair_costs_auc_and_closing_another_does_not():
    one = scene(plant="1_4_1.5,2_3_1.2")

    def lost(**view):
        auc = numbers(interventions(viewed(one, **view)), "Test AUC")
        assert auc["before", "1"] == one.run.test_auc[0]
        return auc["before", "1"] - auc["after", "1"]

    assert lost(close=((1, 4),)) > 0.05
    assert abs(lost(close=((6, 7),))) < 0.005
    assert lost(silence=(0,)) == lost() == 0  # FiBiNet has no slices


@pytest.mark.parametrize("sharing", ["all", "each", "interaction"])
def test_each_stop_says_truly_how_it_stands_to_the_models_own_output(sharing):
    one = viewed(scene(sharing=sharing, steps=100), pair=(2, 5))
    verdicts = ["different"] * 3 + ["same", "summed", "same"]
    for stop, (verdict, count) in enumerate(zip(verdicts, [0, 0, 16, 16, 16, 64], strict=True)):
        figure = morph_figure(one, stop)
        assert T(f"family.morph.{verdict}").partition("p_ij")[0] in words(figure)
        assert numbers(figure, "parameters") == {("1", "1"): count}
    assert numbers(figure, "output") == pytest.approx(numbers(figure, "p_ij"), abs=1e-6)


@pytest.mark.parametrize(("fields", "dim"), [(2, 1), (40, 32)])
def test_untrained_figures_say_so_and_claim_nothing(fields, dim):
    settings = Settings().replace(fields=fields, dim=dim, rows=200)
    one = scene_of(T, settings, load(settings.data), None)
    for figure in (
        truth.pairs(T, settings, one.dataset, [settings.model]),
        gates.gates(T, one.dataset, []),
        opened(one),
        interventions(one),
    ):
        assert figure.caveat
        given = {"The truth", "true strength", "pairs that interact"}
        given |= {"size", "Impression 34", "a"}
        assert {what for what, *_ in figure.numbers()} <= given
    assert morph_figure(one).caveat


def test_an_analysis_runs_once_for_each_run():
    one, steps = scene(), []
    copy = replace(one.run)
    first = kept.analysed(survey, copy, one.dataset, report=steps.append)
    assert steps == sorted(steps)
    assert steps[-1] == 1
    assert kept.analysed(survey, copy, one.dataset) is first
    assert kept.analysed(survey, replace(one.run), one.dataset) is not first


def test_the_cache_keeps_no_run_alive():
    run = replace(scene().run)
    kept.analysed(survey, run, scene().dataset)
    held = weakref.ref(run)
    del run
    gc.collect()
    assert held() is None


def test_results_on_a_private_table_are_not_shared_and_go_with_it():
    one, shared = own_table(5), set(kept._shared)
    result = kept.analysed(survey, one.run, one.dataset)
    assert set(kept._shared) == shared
    held = [weakref.ref(thing) for thing in (one.dataset, one.run, result.strengths)]
    del one, result
    gc.collect()
    assert [thing() for thing in held] == [None] * 3
