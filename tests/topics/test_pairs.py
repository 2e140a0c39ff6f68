import html
import json
import re

import pytest

from explorer.app.clicks import values_of
from explorer.data import load
from explorer.text import Text
from explorer.topics import VIEWS
from explorer.topics.view import Viewing
from explorer.training.options import read_link

T, VIEW = Text(), VIEWS["probe"]["pairs"]


def compared(settings):
    return [request.model.model for request in VIEW.needs(load(settings.data), settings)]


def untrained(settings):
    dataset = load(settings.data)
    now = Viewing(T, settings, dataset, VIEW.needs(dataset, settings), [None, None], live=True)
    return VIEW.draw(now).sheet(980).html


@pytest.mark.parametrize(
    ("query", "models"),
    [
        ("", ["fibinet", "tfnet"]),
        ("model=tfnet", ["fibinet", "tfnet"]),
        ("model=fm", ["fm", "tfnet"]),
        ("model=tfnet&versus=lr", ["tfnet", "lr"]),
        ("versus=fibinet", ["fibinet", "tfnet"]),
        ("versus=nothing", ["fibinet", "tfnet"]),
    ],
)
def test_a_link_names_the_two_models(query, models):
    assert compared(read_link(query)[0]) == models


def test_opening_a_pair_of_either_model_keeps_the_comparison():
    settings, _ = read_link("model=fm&versus=dcn&fields=2")
    clicks = re.findall('data-set="([^"]*)"', untrained(settings))
    opened = [settings.replace(**values_of(json.loads(html.unescape(c)), settings)) for c in clicks]
    assert {one.model.model for one in opened} == {"fm", "dcn"}
    assert all(set(compared(one)) == {"fm", "dcn"} for one in opened)


def test_the_truth_and_the_control_gates_have_a_place_only_where_they_exist():
    world, real = (untrained(read_link(query)[0]) for query in ("", "data=flights&versus=fm"))
    for words in (T("probe.truth"), "control gates"):
        assert words in world and words not in real
