"""What a setting buys: the sweeps that ship, what is said of them, and where a tap leads."""

import html
import json
import re
from dataclasses import replace

import numpy as np
import pytest

import explorer.cli
from explorer.analysis.comparison import Comparison
from explorer.analysis.sweep import Sweep, findings, sweep_requests
from explorer.app.clicks import values_of
from explorer.app.visitor_settings import VisitorSettings
from explorer.data import load
from explorer.settings import MODES, SYMBOLS, Settings
from explorer.text import LANGUAGES, Text, UserError
from explorer.topics import tab_of, view_of
from explorer.topics.lessons import LESSONS
from explorer.topics.train.examples import EXAMPLES, example_for
from explorer.topics.train.knobs import knobs
from explorer.topics.view import Viewing
from explorer.training.baked import baked_scores
from explorer.training.options import read_link
from explorer.training.request import Request
from tests.draw.measure import faults

T = Text()


def needs(settings):
    return view_of("train", settings).needs(load(settings.data), settings)


def drawn(settings, t=T):
    requests = needs(settings)
    now = Viewing(t, settings, load(settings.data), requests, baked_scores(requests))
    return view_of("train", settings).draw(now)


def example(name):
    return LESSONS[f"buys-{name}"].settings


def test_each_main_setting_has_an_example():
    assert all(map(example_for, ("fields", "rows", *SYMBOLS, *MODES)))


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_is_drawn_from_shipped_scores_whatever_the_visitor_had_set(name):
    visitor, settings = VisitorSettings(), LESSONS[name].settings
    visitor.change(data=settings.data.data, fields=7, dim=9, preset="paper", steps=50, seed=3)
    mine = visitor.settings
    visitor.begin_lesson(name)
    assert [one.key for one in needs(visitor.settings)] == [one.key for one in needs(settings)]
    visitor.come_back()
    assert visitor.settings == mine
    for lang in LANGUAGES:
        figure = drawn(settings, Text(lang))
        wide, narrow = figure.sheet(980).html, figure.sheet(358).html
        assert not faults(wide) and not faults(narrow)
        assert wide.count('data-name="seed"') == 3 * len(needs(settings))


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("dim", r"From d.=.1 to d.=.4, FiBiNet All gains 0\.07.* which may be luck"),
        ("ratio", r"From r.=.1 to r.=.8, FiBiNet All changes by no more than luck"),
        ("slices", r"From m.=.1 to m.=.[24], TFNet shallow gains"),
        ("sharing-helps", r"Sharing helps here. With 2,000 rows, All beats .* may be luck"),
        ("sharing-hurts", r"Sharing hurts here. With 2,000 rows, Interaction beats All"),
    ],
)
def test_the_sentence_is_about_the_setting(name, said):
    assert re.match(said, drawn(example(name)).headline)


@pytest.mark.parametrize(
    ("means", "said"),
    [
        ((0.8, 0.8, 0.8, 0.8), "d=1 to d=8, FM changes by no more than luck"),
        ((0.6, 0.7, 0.8, 0.8), "d=1 to d=4, FM gains 0.200 .* Beyond that"),
        ((0.6, 0.6, 0.7, 0.8), r"d=1 to d=8, FM gains 0.200 \S+ \S+ AUC.$"),
        ((0.6, 0.8, 0.8, 0.7), "d=1 to d=2, FM gains 0.200 .* d=2 to d=8, FM loses 0.100"),
        ((0.8, 0.7, 0.7, 0.6), r"d=1 to d=8, FM loses 0.200 \S+ \S+ AUC.$"),
    ],
)
def test_the_sentence_follows_the_shape_of_the_line(means, said):
    requests = needs(example("dim").replace(lineup=("fm",), sweep_values=(1, 2, 4, 8)))
    runs = [
        replace(run, test_auc=mean + np.array([-0.001, 0, 0.001]))
        for run, mean in zip(baked_scores(requests), means, strict=True)
    ]
    [(sentence, _)] = findings(T, Sweep(Comparison.of(requests[0].dataset, runs), "dim"))
    assert re.match(f"From {said}", sentence.replace("\N{NO-BREAK SPACE}", ""))


@pytest.mark.parametrize(
    ("name", "point", "options"),
    [
        ("dim", "FM, d = 2", "--model=fm --dim=2"),
        ("fields", "FM, F = 4", "--model=fm --fields=4"),
        (
            "sharing-hurts",
            "FiBiNet All, 2,000 rows",
            "--data=every-pair-differs --model=fibinet.all --head=shallow --rows=2000",
        ),
    ],
)
def test_a_point_is_what_the_command_trains(name, point, options, capsys):
    with pytest.raises(SystemExit, match="0"):
        explorer.cli.main(["train", *options.split(), "--seeds=3", "--json"])
    printed = json.loads(capsys.readouterr().out)
    numbers = drawn(example(name)).numbers()
    saved = {(row.replace("\N{NO-BREAK SPACE}", " "), column): x for _, row, column, x in numbers}
    seeds = [saved[point, f"seed {k}"] for k in range(3)]
    assert seeds == pytest.approx(printed["runs"][0]["test_auc"], abs=2e-3)
    assert printed["ceiling_auc"] in [x for what, *_, x in numbers if what == "ceiling"]


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_points_open_the_very_runs_that_they_show(name):
    settings, opened = LESSONS[name].settings, set()
    for written in re.findall('data-set="([^"]*)"', drawn(settings).sheet().html):
        if "page" in (action := json.loads(html.unescape(written))):
            asked = settings.replace(**values_of(action, settings))
            opened.add(Request(load(asked.data), asked.model, asked.train).key)
    assert opened == {request.key for request in needs(settings)}


@pytest.mark.parametrize(
    ("query", "tab"),
    [("", "curves"), ("sweep=dim", "knobs"), ("sweep=dim&tab=sizes", "sizes")],
)
def test_a_sweep_opens_on_this_tab_unless_its_link_names_another(query, tab):
    assert tab_of("train", read_link(query)[0]) == tab


def test_the_bare_tab_shows_what_d_buys():
    assert drawn(Settings().replace(tab="knobs")).headline == drawn(example("dim")).headline


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("sweep=dim", "No verdict yet: 0 of 19"),
        ("data=flights&sweep=fields&lineup=lr", "No verdict yet: 0 of 3"),
        ("sweep=slices&lineup=lr,fm", "None of these models has"),
        ("data=textbook&sweep=fields&lineup=lr", "give nothing to compare"),
    ],
)
def test_a_sweep_is_drawn_before_it_is_trained(query, said):
    settings, _ = read_link(query)
    datasets, models, _ = zip(*needs(settings), strict=True)
    nothing = [None] * len(models)
    c = Comparison(datasets[0], [*models], settings.train, nothing, nothing, {}, datasets)
    figure = knobs(T, Sweep(c, settings.view.sweep))
    assert said in figure.headline and not faults(figure.sheet(358).html)


def test_real_data_has_no_rows_to_sweep_and_a_table_only_its_fields():
    settings, _ = read_link("data=flights&sweep=rows&lineup=fm")
    flights = load(settings.data)
    with pytest.raises(UserError, match="fixed number of rows"):
        sweep_requests(flights, settings)
    requests = sweep_requests(flights, settings.replace(data="upload", sweep="fields"))
    assert [len(one.dataset.fields) for one in requests] == [2, 4, 7]


@pytest.mark.parametrize("cost", ["parameters", "multiply-adds", "megabytes"])
def test_the_size_chart_names_each_model(cost):
    figure = drawn(Settings().replace(tab="sizes", against=cost))
    for width in (980, 358):
        sheet = figure.sheet(width).html
        assert not faults(sheet)
        assert sheet.count('data-name="point"') == 7
